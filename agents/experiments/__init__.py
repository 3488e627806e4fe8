"""Grids of games, agents and seeds, run on a cluster."""
