"""Decisions in stories and choice games: the traits of what was chosen, among what could have been."""
