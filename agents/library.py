"""The agents that can play, by name."""

from agents.base import Agent
from agents.baselines import Halver, RandomAgent
from common.errors import ParlourError, quoted
from db.log import Log
from games.base import GameInfo

BUILT_IN: tuple[Agent, ...] = (Halver(), RandomAgent())


def available(log: Log) -> list[Agent]:
    from agents.spawned import group_agents

    return [*BUILT_IN, *group_agents(log)]


def load(log: Log, name: str, game: GameInfo) -> Agent:
    agent = _find(log, name)
    if not agent.plays(game):
        raise ParlourError(f"The agent {quoted(name)} cannot play {game.name}.")
    return agent


def _find(log: Log, name: str) -> Agent:
    family, colon, reference = name.partition(":")
    if colon and family.casefold() == "ap":
        from agents.spawned import group_agent

        return group_agent(log, reference)
    for agent in BUILT_IN:
        if agent.name == name.casefold():
            return agent
    names = ", ".join(agent.name for agent in BUILT_IN)
    raise ParlourError(f"There is no agent {quoted(name)}. Choose {names}, or a group from `parlour agents`.")
