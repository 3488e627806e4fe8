"""Methods that sort people into groups."""
