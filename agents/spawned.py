"""Agents that play like the people they were fitted on."""

from collections.abc import Sequence
from functools import lru_cache

from agents.base import Agent, Odds
from analysis import saved
from analysis.saved import Analysis, Group
from analysis.styles import Style
from common.errors import ParlourError, quoted
from db.log import Log
from db.names import counted
from games.base import Turn


class StyleAgent(Agent):
    """Samples each move from a PMF."""

    game = "number"

    def __init__(self, style: Style) -> None:
        self._odds = lru_cache(maxsize=256)(lambda size: Odds(style.over_questions(size).tolist()))

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        return self._odds(len(options) // 2)


class GroupAgent(StyleAgent):
    def __init__(self, analysis: Analysis, group: Group) -> None:
        super().__init__(group.style)
        self.name = analysis.agent(group)
        self.title = analysis.title(group)
        self.blurb = f"{self.title}. {group.sentence}"
        self._exact_name = analysis.exact_agent(group)

    @property
    def exact_name(self) -> str:
        return self._exact_name


def group_agent(log: Log, reference: str) -> GroupAgent:
    """`reference` is NAME/2."""
    name, _, number = reference.rpartition("/")
    if not name:
        raise ParlourError(f"{quoted('ap:' + reference)} needs an analysis and a group's number, as in ap:NAME/1.")
    analysis = saved.load(log, name)
    for group in analysis.groups:
        if str(group.number) == number:
            return GroupAgent(analysis, group)
    has = counted(len(analysis.groups), "group")
    raise ParlourError(f"The analysis {quoted(name)} has {has}, so there is no group {quoted(number)}.")


def group_agents(log: Log) -> list[GroupAgent]:
    return [GroupAgent(analysis, group) for analysis in saved.current(log) for group in analysis.groups]
