"""Agents that play in character, by the trait classifier's labels and with no training."""
