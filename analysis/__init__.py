"""From the log to knowledge: Decision Maps, groups of players, and reports."""
