"""What an experiment is: the keys of its file, and the values that each may take."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from db.settings.values import Line, Part, StudyName, Whole
from games.seeds import MAX_SEED

_Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Names = Annotated[list[Line], _Listed, Field(max_length=1000)]
Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]


def _several(seeds: Any) -> Any:
    if not isinstance(seeds, list):
        raise ValueError("must be a list in square brackets, such as [1, 2, 3]")
    return seeds


class Plan(Part):
    name: StudyName | None = None
    """By default, the file's."""
    games: Annotated[Names, Field(min_length=1)]
    agents: Annotated[Names, Field(min_length=1)]
    seeds: Annotated[list[Seed], BeforeValidator(_several), Field(min_length=1, max_length=10_000)] = [1, 2, 3]
    steps: Annotated[Whole, Field(ge=1, le=5_000_000)] | None = None
    """Of training, for a learner."""
    candidates: Line | None = None
    episodes: Annotated[Whole, Field(ge=1, le=100_000)] = 20
    """For any other agent."""
    max_steps: Annotated[Whole, Field(ge=1)] | None = None
    seed_offset: Seed = 0
    baseline: Line | None = None
    walkthroughs: Names = []
    traits: bool | None = None
    lexicon: Line | None = None
