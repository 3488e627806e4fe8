"""Saved agents, ready to play."""

from agents.learning import shelf
from agents.learning.base import Trained
from agents.learning.drrn.agent import DrrnAgent
from agents.learning.explorer.player import Pathfinder
from agents.learning.shelf import Saved


def agent_of(saved: Saved) -> Trained:
    return DrrnAgent(saved) if saved.recipe.learner == "drrn" else Pathfinder(saved)


def named(name: str) -> Trained | None:
    saved = shelf.find(name.partition("@")[0])
    return agent_of(saved) if saved else None


def everyone() -> list[Trained]:
    return [agent_of(saved) for saved in shelf.everything()]
