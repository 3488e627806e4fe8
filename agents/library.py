"""The agents that can play, by name."""

import re

from agents.base import Agent
from agents.baselines import Follower, Halver, RandomAgent
from agents.learning.recipe import names_a_learner
from agents.personalities.agent import Personality
from agents.personalities.character import SIXTEEN, read_character
from analysis.traits.names import TRAITS
from common.errors import ParlourError, quoted
from db.log import Log
from db.records import Player
from games.base import GameInfo

BUILT_IN: tuple[Agent, ...] = (Halver(), RandomAgent(), Follower())


def available(log: Log, player: Player | None = None) -> list[Agent]:
    """Everyone who has played has a twin, so only the given player's is listed."""
    from agents.learning import trained
    from agents.spawned import group_agents
    from agents.twins import Twin

    twins = [Twin(log, player)] if player else []
    return [*trained.everyone(), *BUILT_IN, *map(Personality, SIXTEEN), *twins, *group_agents(log)]


def load(log: Log, name: str, game: GameInfo) -> Agent:
    return _find(log, name).ready_for(game)


def _find(log: Log, name: str) -> Agent:
    family, colon, reference = name.partition(":")
    if colon and family.casefold() == "ap":
        from agents.spawned import group_agent

        return group_agent(log, reference)
    if colon and family.casefold() == "twin":
        from agents.twins import twin

        return twin(log, reference)
    if re.search(r"\.py(@[0-9a-f]{12})?$", name, re.I):
        from agents.python import guest

        return guest(name)
    for agent in BUILT_IN:
        if agent.name == name.casefold():
            return agent
    if names_a_learner(name):
        raise ParlourError(f"{quoted(name)} has to learn first. `parlour train` saves it under a name of its own.")
    if ":" not in name.partition("@")[0]:
        from agents.learning import trained

        if saved := trained.named(name):
            return saved
    if family.strip().casefold() in TRAITS or reference.casefold().startswith(("high", "low")):
        return Personality(read_character(name.partition("@")[0]))
    names = ", ".join(agent.name for agent in BUILT_IN)
    raise ParlourError(
        f"There is no agent {quoted(name)}. Choose {names}, a personality such as openness:high, twin:PARTICIPANT,"
        " a group or trained agent from `parlour agents`, or a Python file."
    )
