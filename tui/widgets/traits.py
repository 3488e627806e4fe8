"""Traits on screen: a move's labels, a running profile, and a person's profile beside the agents'."""

import asyncio
from collections.abc import Mapping, Sequence

from textual.content import Content
from textual.widgets import Static

from agents.matches import Race
from analysis.traits.names import TRAITS
from common.errors import ParlourError
from tui.relay import relayed

HELP = """
    A personality's moves are labelled with the traits that they show, high (+) or low (−): Openness, Conscientiousness,
    Extraversion, Agreeableness, Neuroticism, Psychopathy, Machiavellianism and Narcissism, each by its first three
    letters. The foot of its lane adds them up.
"""
CAUTION = "This describes moves in a game. It is no psychological test."
_NAME, _COLUMN, _HALF_BAR = 19, 6, 8


def tags(shown: Mapping[str, int], counts: bool = False) -> Content:
    """The most marked first."""
    marked = sorted((each for each in shown.items() if each[1]), key=lambda each: -abs(each[1]))
    return Content(" ").join(
        Content.styled(f"{trait[:3].title()}{'+' if n > 0 else '−'}{abs(n) if counts else ''}", _colour(n))
        for trait, n in marked
    )


def _colour(valence: int) -> str:
    return "$text-secondary" if valence < 0 else "$text-warning"


class Profiles(Static):
    """Worked out off the screen's thread, since the classifier may have to be loaded first."""

    def __init__(self, race: Race) -> None:
        super().__init__(Content.styled("Reading your moves…", "$text-muted"))
        self._race = race

    def on_mount(self) -> None:
        self.run_worker(self._fill())

    async def _fill(self) -> None:
        progress = relayed(self, lambda doing: self.update(Content.styled(doing, "$text-muted")))
        try:
            self.update(_table(await asyncio.to_thread(self._race.profiles, progress)))
        except ParlourError as error:
            self.update(Content.styled(str(error), "$text-warning"))


def _table(profiles: Sequence[tuple[str, Mapping[str, int]]]) -> Content:
    (_, mine), *others = profiles
    most = max(3, *map(abs, mine.values()))
    heads = "".join(f"({number})".rjust(_COLUMN) for number in range(1, len(others) + 1))
    lines = [
        Content.assemble(
            ("Traits shown".ljust(_NAME), "bold"), (f"{'low   high':^17}{'you':>{_COLUMN}}{heads}", "$text-muted")
        )
    ]
    for trait in TRAITS:
        bar = "█" * -(-abs(count := mine[trait]) * _HALF_BAR // most)
        low, high = (bar, "") if count < 0 else ("", bar)
        figures = "".join(f"{each[trait]:+}".replace("+0", "0").rjust(_COLUMN) for _, each in profiles)
        parts = (low.rjust(_HALF_BAR), _colour(-1)), ("│", "$text-muted"), (high.ljust(_HALF_BAR), _colour(1))
        lines.append(Content.assemble(trait.ljust(_NAME), *parts, figures))
    key = "   ".join(f"({number}) {name}" for number, (name, _) in enumerate(others, 1))
    notes = [key, "Moves that showed a trait high, less those that showed it low.", CAUTION]
    return Content("\n").join([*lines, *(Content.styled(note, "$text-muted") for note in notes if note)])
