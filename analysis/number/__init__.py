"""The number game's decisions, and the styles that they show."""
