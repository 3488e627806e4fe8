"""What ends an episode early: a mistake in the game, or a game that asks for more than any real one needs."""

LONGEST_LINE = 20_000
LONGEST_STRING = 50_000
LONGEST_PAGE = 250_000
"""Characters between two choices."""
MOST_LINES = 500_000
"""Run between two choices. A long line counts as several."""
MOST_SECONDS = 1.0
"""Of processor time between two choices, for a loop whose lines are each slow."""
MOST_STORED = 10_000_000
"""Characters in all variables, each variable counting as `VARIABLE_WEIGHT` more."""
VARIABLE_WEIGHT = 100
DEEPEST_GOSUB = 10_000
MOST_BITS = 1024
RUNAWAYS = ENDLESS, TOO_DEEP, TOO_MUCH = (
    "The game runs on and on without offering a choice. It may be in an endless loop.",
    f"Subroutines are nested more than {DEEPEST_GOSUB:,} deep. One may be calling itself.",
    "The game keeps too many variables, or too much text in them.",
)


class Fault(Exception):
    """Whoever runs the line adds where it happened."""

    def __init__(self, message: str, at: int | None = None) -> None:
        """`at` is the line to blame, if that is not the one being run."""
        super().__init__(message)
        self.at = at


def joined(parts: list[str]) -> str:
    if sum(map(len, parts)) > LONGEST_STRING:
        raise Fault(f"A string would be longer than {LONGEST_STRING:,} characters.")
    return "".join(parts)
