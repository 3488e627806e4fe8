"""Players that are programs, and simulated people."""
