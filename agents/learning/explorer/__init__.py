"""A search for the best way through a game, and a player that follows it."""
