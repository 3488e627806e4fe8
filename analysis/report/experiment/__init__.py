"""The report on an experiment: the counterparts of the PANDA paper's results."""
