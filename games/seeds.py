"""Independent random streams from one seed."""

from collections.abc import Callable
from random import Random, SystemRandom

MAX_SEED = 2**31 - 1


def stream(seed: int, purpose: str) -> Random:
    """A generator that tells nothing of the generator for any other seed or purpose."""
    return Random(f"{seed}/{purpose}")


def derived(seed: int, purpose: str) -> int:
    return stream(seed, purpose).randrange(MAX_SEED)


def protocol_draws(seed: int) -> Callable[[int], int]:
    """One of so many options, as `RandomState(seed).choice` would draw it."""
    from numpy.random import RandomState

    return RandomState(seed).randint


def or_fresh(seed: int | None) -> int:
    """The user's seed, or a new one that is short enough to type again."""
    return SystemRandom().randrange(10**9) if seed is None else seed
