"""Studies as participants see them: in a lab's terminal, and in a browser."""
