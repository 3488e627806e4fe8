"""An analysis as it is kept in the log: plain data, which screens and agents read without any learning library."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

import numpy as np

from analysis.arrays import Floats
from analysis.decisions import Decisions
from analysis.fidelity import HeldOut
from analysis.groups.choices import MixtureModel
from analysis.groups.paper.features import PaperModel
from analysis.number.styles import Style
from analysis.text.styles import RankStyle
from common.errors import ParlourError, quoted
from db import analyses
from db.cohorts import Selection
from db.log import Log
from db.names import counted
from games.number.game import NumberGame

NUMBER = NumberGame.info
MODELS: dict[str, Any] = {"mixture": MixtureModel, "paper": PaperModel}
"""For each method, what places new players."""


@dataclass(frozen=True)
class Settings:
    selection: Selection = field(default_factory=Selection)
    method: str = "mixture"
    groups: int | None = None
    name: str | None = None
    seed: int = 0
    game: str = NUMBER.name


@dataclass(frozen=True)
class Group:
    number: int
    size: int
    title: str
    sentence: str
    style: Style | RankStyle
    mean_questions: float | None
    stability: float | None
    held_out: HeldOut | None
    ratios: Floats
    """The PMF of its members' ratios, in steps of 0.01."""

    @classmethod
    def of(cls, data: dict[str, Any], game: str) -> Self:
        revived: dict[str, Any] = {
            "style": _arrays(Style if game == NUMBER.name else RankStyle, data["style"]),
            "held_out": data["held_out"] and HeldOut(**data["held_out"]),
            "ratios": np.array(data["ratios"]),
        }
        return cls(**data | revived)

    @property
    def evidence(self) -> str:
        """How far the group and its agent can be trusted, in a sentence or two."""
        said = [] if self.stability is None else [f"Stability {self.stability:.2f}."]
        if self.held_out:
            times = f"{self.held_out.advantage:.2f} times as likely"
            said.append(f"Its agent finds held-out members' moves {times} as one fitted on everybody does.")
        return " ".join(said)


class Placement(NamedTuple):
    group: Group
    probability: float | None


@dataclass(frozen=True)
class Analysis:
    name: str
    method: str
    seed: int
    groups_asked: int | None
    selection: Selection
    counted: dict[str, int]
    """Kind of player -> how many were counted."""
    rounds: int
    left_out: dict[str, int]
    """Reason -> number of rounds."""
    density: Floats
    """The Decision Map, on `decision_map.GRID`."""
    groups: list[Group]
    model: Any
    cautions: list[str]
    findings: dict[str, Any]
    game: str = NUMBER.name
    game_title: str = NUMBER.title
    id: int = 0

    @classmethod
    def of(cls, stored: analyses.Stored) -> Self:
        data = stored.result
        revived: dict[str, Any] = {
            "id": stored.id,
            "selection": Selection(**data["selection"] | {"include": tuple(data["selection"]["include"])}),
            "density": np.array(data["density"]),
            "groups": [Group.of(each, data.get("game", NUMBER.name)) for each in data["groups"]],
            "model": _arrays(MODELS[data["method"]], data["model"]),
        }
        return cls(**data | revived)

    @property
    def settings(self) -> Settings:
        return Settings(self.selection, self.method, self.groups_asked, self.name, self.seed, self.game)

    @property
    def simulated(self) -> bool:
        return "simulated" in self.counted

    @property
    def who(self) -> str:
        nouns = {"person": "person", "simulated": "simulated person", "agent": "agent"}
        return " and ".join(counted(self.counted[kind], noun) for kind, noun in nouns.items() if kind in self.counted)

    def agent(self, group: Group) -> str:
        return f"ap:{self.name}/{group.number}"

    def exact_agent(self, group: Group) -> str:
        """A name for the group's agent that a later analysis of the same name cannot take over."""
        return f"ap:{self.name}@{self.id}/{group.number}"

    def title(self, group: Group) -> str:
        return f"{group.title} (simulated)" if self.simulated else group.title

    def place(self, decisions: Decisions) -> list[Placement]:
        """Each person's nearest group, without refitting."""
        sure = self.model.gives_probabilities
        return [
            Placement(self.groups[row.argmax()], float(row.max()) if sure else None)
            for row in self.model.memberships(decisions)
        ]


def left_out_sentence(left_out: dict[str, int]) -> str:
    reasons = "; ".join(f"{counted(count, 'round')} {reason}" for reason, count in sorted(left_out.items()))
    return f"Left out: {reasons or 'nothing'}."


def load(log: Log, name: str) -> Analysis:
    if stored := analyses.find(log, name):
        return Analysis.of(stored)
    names = ", ".join(analyses.names(log)[:20])
    advice = f"The log has: {names}." if names else "Run `parlour analyze GAME` first."
    raise ParlourError(f"There is no analysis {quoted(name)}. {advice}")


def current(log: Log) -> list[Analysis]:
    """The newest analysis of each name, newest first."""
    return [load(log, name) for name in analyses.names(log)]


def newest(log: Log, game: str | None = None) -> Analysis | None:
    stored = analyses.latest(log, game)
    return stored and Analysis.of(stored)


def numbered(log: Log, analysis_id: int) -> Analysis | None:
    stored = analyses.numbered(log, analysis_id)
    return stored and Analysis.of(stored)


def _arrays(kind: Any, data: dict[str, Any]) -> Any:
    """A dataclass of arrays, from its JSON."""
    return kind(*(np.array(data[each.name]) for each in fields(kind)))
