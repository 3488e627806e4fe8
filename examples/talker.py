"""An agent in one file: parlour watch regency --agent examples/talker.py"""

from agents.base import Agent, Odds


class Talker(Agent):
    """Likes an option in proportion to its length."""

    def odds(self, turn, options):
        total = sum(len(option) for option in options)
        return Odds(len(option) / total for option in options)
