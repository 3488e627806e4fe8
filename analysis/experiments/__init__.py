"""What an experiment's cells show, read from the log alone."""
