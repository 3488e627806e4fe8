"""Agents that learn, their training, and what it saves."""
