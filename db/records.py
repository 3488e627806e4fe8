"""Players, episodes and moves as they are held in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, NamedTuple

from games.base import NUMBERED, End, Request, State, Turn

Kind = Literal["person", "simulated", "agent"]
Company = Literal["solo", "alongside", "advice"]


def now(less_minutes: float = 0) -> str:
    return (datetime.now(UTC) - timedelta(minutes=less_minutes)).isoformat(timespec="seconds")


class Player(NamedTuple):
    kind: Kind
    name: str
    study: str = ""
    planted_style: str | None = None

    @property
    def label(self) -> str:
        """The name as screens show it."""
        return f"{self.name} (simulated)" if self.kind == "simulated" else self.name


class Move(NamedTuple):
    before: Turn
    action: str
    after: Turn
    seconds: float | None = None
    probability: float | None = None
    options: Sequence[str] | None = None
    notes: dict[str, Any] | None = None

    @property
    def words(self) -> str:
        return words_of(self.action, self.options, self.before.state)

    @property
    def traits(self) -> dict[str, int]:
        """Those that it showed, if a personality made it."""
        return self.notes.get("traits", {}) if self.notes else {}

    @property
    def aside(self) -> Request | None:
        """What it was, if it was a command that did not move the game."""
        return self.notes.get("aside") if self.notes else None


def words_of(action: str, options: Sequence[str] | None, state: State) -> str:
    """The action, or the option that it stands for where it is an option's number."""
    return options[int(action) - 1] if options and NUMBERED in state else action


def aside_note(kind: Request) -> dict[str, Any]:
    return {"aside": kind}


@dataclass(slots=True, kw_only=True)
class Episode:
    """The fields are the columns of `schema.episodes`, which says what each means."""

    player: Player
    game: str
    fingerprint: str
    seed: int | None
    turn: Turn
    """The latest turn."""
    moves: list[Move] = field(default_factory=list)
    end: End = "open"
    parent_id: int | None = None
    parent_step: int | None = None
    condition: str | None = None
    company: Company = "solo"
    match: str | None = None
    lane: int | None = None
    agent: str | None = None
    import_id: int | None = None
    round: str | None = None
    block: str | None = None
    practice: int = 0
    started: str = field(default_factory=now)
    id: int | None = None
    """None until the episode is first saved."""
    saved: int = 0
    """How many of the moves are in the log."""
    closed: bool = False
    """Whether its end is in the log, so that there is nothing more to save."""
    summary: dict[str, Any] | None = None
    """What its game's benchmark reports of it, for whoever has just played it. It is not logged."""
    earlier: Sequence[Move] = ()
    """The moves that led to its starting point, while it is being played."""

    def add(self, move: Move) -> None:
        self.moves.append(move)
        self.turn = move.after
        self.end = move.after.end

    def turn_after(self, moves: int) -> Turn:
        """How things stood once that many moves had been made."""
        if moves:
            return self.moves[moves - 1].after
        return self.moves[0].before if self.moves else self.turn
