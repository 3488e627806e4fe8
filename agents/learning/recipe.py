"""What is to be trained: a learner, any personality, and where its candidate moves come from."""

from typing import NamedTuple

from agents.personalities.character import Character, read_character
from common.errors import ParlourError, quoted

LEARNERS = {
    "drrn": "A Q-network over the text, as in the PANDA paper.",
    "explorer": "Searches by saving and restoring, then plays the best way that it found.",
}
OPTIONS, EXPRESSIVE = "options", "expressive"


class Recipe(NamedTuple):
    learner: str
    character: Character
    candidates: str
    """OPTIONS, EXPRESSIVE, or a language model's hub id or folder."""

    def __str__(self) -> str:
        return f"{self.learner}+{self.character}" if self.character else self.learner

    @property
    def method(self) -> str:
        """What every result must say."""
        if self.learner == "explorer":
            return "search with restore, over Parlour's options"
        known = {OPTIONS: "Parlour's options", EXPRESSIVE: "Parlour's options and gestures"}
        return f"candidates from {known.get(self.candidates) or f'the language model {self.candidates}'}"


def names_a_learner(name: str) -> bool:
    return name.partition("+")[0].strip().casefold() in LEARNERS


def read_recipe(name: str, candidates: str | None = None) -> Recipe:
    """From `drrn` or `drrn+openness:high`. A personality wants gestures, among which to show itself."""
    if not names_a_learner(name):
        raise ParlourError(
            f"{quoted(name)} does not learn. Choose drrn or explorer, or one such as drrn+openness:high."
        )
    learner, plus, traits = name.casefold().partition("+")
    character = read_character(traits) if plus else Character()
    if learner.strip() == "explorer":
        if candidates not in (None, OPTIONS):
            raise ParlourError("Only drrn takes --candidates.")
        return Recipe("explorer", character, OPTIONS)
    return Recipe("drrn", character, candidates or (EXPRESSIVE if character else OPTIONS))
