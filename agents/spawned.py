"""Agents that play like the people they were fitted on."""

from collections.abc import Callable, Sequence
from copy import copy

from agents.base import Agent, Odds
from agents.personalities.reader import Reader
from analysis import saved
from analysis.number.styles import Style
from analysis.saved import Analysis, Group
from analysis.text.styles import RankStyle
from common.errors import ParlourError, quoted
from common.progress import Progress, silent
from db.log import Log
from db.names import counted
from games.base import GameInfo, Turn
from games.number.game import NumberGame


class StyleAgent(Agent):
    """Samples each move from a PMF: a number game's, or one that suits any story or choice game."""

    scope = "text games"
    _exact_name = ""

    def __init__(self, style: Style | RankStyle | Callable[[Progress], RankStyle]) -> None:
        """A style that is slow to fit is given as the function that fits it."""
        self._styles = [style]
        """Shared with its copies."""
        self._by_size, self._reader = dict[int, Odds](), Reader()
        self.game, self.labels = (NumberGame.info.name, False) if isinstance(style, Style) else (None, True)

    def named(self, name: str, exact_name: str, title: str, blurb: str) -> None:
        self.name, self._exact_name, self.title, self.blurb = name, exact_name, title, blurb

    @property
    def exact_name(self) -> str:
        return self._exact_name or self.name

    def portable(self) -> Agent:
        self._style(silent)
        return self

    def plays(self, game: GameInfo) -> bool:
        return self.labels != (game.options == "implied")

    def ready_for(self, game: GameInfo) -> Agent:
        super().ready_for(game)
        return self._with(Reader(game.options == "searched"))

    def prepare(self, progress: Progress, eagerly: bool = True) -> None:
        if self.labels:
            self._style(progress)
            self._reader.prepare(progress, eagerly)

    def afresh(self) -> Agent:
        return self._with(self._reader.afresh()) if self.labels else self

    def observe(self, before: Turn, action: str, after: Turn) -> None:
        self._reader.observe(before, action, after)

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        if isinstance(style := self._style(silent), RankStyle):
            shown = self._reader.shown(turn, options)
            return Odds(style.over_options(shown, self._reader.appeal(turn, options)).tolist(), shown)
        if (size := len(options) // 2) not in self._by_size:
            self._by_size[size] = Odds(style.over_questions(size).tolist())
        return self._by_size[size]

    def _style(self, progress: Progress) -> Style | RankStyle:
        if callable(style := self._styles[0]):
            self._styles[0] = style = style(progress)
        return style

    def _with(self, reader: Reader) -> Agent:
        other = copy(self)
        other._reader = reader
        return other


class GroupAgent(StyleAgent):
    def __init__(self, analysis: Analysis, group: Group) -> None:
        super().__init__(group.style)
        title = analysis.title(group)
        self.named(analysis.agent(group), analysis.exact_agent(group), title, f"{title}. {group.sentence}")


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
