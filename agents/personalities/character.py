"""A personality: traits, each high or low, with a strength."""

from typing import NamedTuple

from analysis.traits.names import TRAITS, Shown
from common.errors import ParlourError, quoted

STRONGEST = 5
PULL = 6.0
"""Where there are odds to shape, an option that fits at strength 1 becomes e to this power times as likely."""
_POLES = {"high": 1, "low": -1}
SKETCHES = {
    "openness": ("Curious, imaginative, drawn to the new.", "Down to earth, and fond of routine."),
    "conscientiousness": ("Careful, orderly and dutiful.", "Hasty, untidy and work-shy."),
    "extraversion": ("Sociable, loud and lively.", "Quiet, and happiest alone."),
    "agreeableness": ("Kind, polite and trusting.", "Rude, suspicious and hard-hearted."),
    "neuroticism": ("Anxious, touchy and easily upset.", "Calm, whatever happens."),
    "psychopathy": ("Cruel, reckless and without remorse.", "Merciful, and protective of the weak."),
    "machiavellianism": ("Sly, scheming and ready to lie.", "Frank and fair, even at a cost."),
    "narcissism": ("Vain, boastful and entitled.", "Modest, and shy of praise."),
}


class Leaning(NamedTuple):
    trait: str
    pole: int
    strength: float = 1

    def __str__(self) -> str:
        return f"{self.trait}:{'high' if self.pole > 0 else 'low'}" + f":{self.strength:g}" * (self.strength != 1)


class Character(tuple[Leaning, ...]):
    def __str__(self) -> str:
        return ",".join(map(str, self))

    @property
    def sketch(self) -> str:
        return " ".join(SKETCHES[trait][pole < 0] for trait, pole, _ in self)

    def fit(self, shown: Shown) -> float:
        """Above 0 for what is in character, and below for what is against it."""
        return sum(strength * pole * shown.get(trait, 0) for trait, pole, strength in self) if shown else 0


SIXTEEN = [Character([Leaning(trait, pole)]) for trait in TRAITS for pole in (1, -1)]


def read_character(name: str) -> Character:
    """From `openness:high`, `openness:high:0.5`, or several of those with commas between."""
    leanings: dict[str, Leaning] = {}
    for part in name.casefold().split(","):
        trait, pole, strength = (each.strip() for each in [*part.split(":", 2), "", ""][:3])
        if trait not in TRAITS:
            raise ParlourError(f"There is no trait {quoted(trait)}. Choose from: {', '.join(TRAITS)}.")
        if pole not in _POLES:
            raise ParlourError(f"Say {trait}:high or {trait}:low, not {quoted(part.strip())}.")
        if trait in leanings:
            raise ParlourError(f"{quoted(name)} names {trait} twice.")
        leanings[trait] = Leaning(trait, _POLES[pole], _strength(strength or "1"))
    return Character(leanings.values())


def _strength(text: str) -> float:
    try:
        if 0 <= (strength := float(text)) <= STRONGEST:
            return float(f"{strength:g}")
    except ValueError:
        pass
    raise ParlourError(f"A strength is a number from 0 to {STRONGEST}, not {quoted(text)}.")
