"""Simulated people: programs with planted styles, and the habits that blur those in real people."""
