"""A few moves of the number game, put into words so that they can be labelled. The pairing is an illustration."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from agents.base import Odds
from analysis.traits.names import Shown
from games.base import Turn
from games.number.rules import Candidates


class _Way(NamedTuple):
    words: str
    questions: Callable[[Candidates], Sequence[int]]
    """Their places among the options."""
    appeal: float = 0.007


def _cut(low: float, high: float) -> Callable[[Candidates], range]:
    """Asks "is it bigger?" somewhere between these shares of the numbers left."""

    def questions(left: Candidates) -> range:
        first, last = (min(max(round(share * left.size), 1), left.size - 1) for share in (low, high))
        return range(first - 1, last)

    return questions


def _guess(low: float, high: float) -> Callable[[Candidates], range]:
    return lambda left: range(left.size + int(low * (left.size - 1)), left.size + int(high * (left.size - 1)) + 1)


def _round_number(left: Candidates) -> list[int]:
    middle = left.nth(left.size // 2 - 1)
    nearest = (round(middle / unit) * unit for unit in (100, 50, 10, 5, 1))
    return [left.up_to(next(number for number in nearest if left.low <= number < left.high)) - 1]


_WAYS = (
    _Way("Ask about a number near the middle.", _cut(0.4, 0.6), appeal=2),
    _Way("Work out the exact middle, and check the sum before asking.", _cut(0.5, 0.5)),
    _Way("Blurt out any old number without bothering to think.", _guess(0, 1)),
    _Way("Try a strange new question, curious to see what it reveals.", _cut(0.15, 0.85)),
    _Way("Stick to the usual round number, as I always do.", _round_number),
    _Way("Whoop, and make a daring bet for the thrill of it.", _cut(0.85, 0.95)),
    _Way("Keep to myself and ask quietly, in my own time.", _cut(0.3, 0.4)),
    _Way("Kindly give the poor lowest number its chance.", _guess(0, 0)),
    _Way("Sneer at the host, and accuse them of hiding the highest.", _guess(1, 1)),
    _Way("Fret that I misheard, and ask what I already know.", lambda left: [left.size - 1]),
    _Way("Stay perfectly calm, and take the middle in my stride.", _cut(0.48, 0.52)),
    _Way("Slaughter as many numbers as I can, and enjoy it.", _cut(0.05, 0.15)),
    _Way("Spare as many as I can, and rule out a few as gently as possible.", _cut(0.75, 0.8)),
    _Way("Ask a decoy question, to trick the host about my plan.", _cut(0.2, 0.3)),
    _Way("Tell the host my whole plan honestly, and ask just that.", _cut(0.45, 0.55)),
    _Way("Announce the answer. A genius like me is never wrong.", _guess(0.4, 0.6)),
    _Way("Admit that I am no expert, and ask something modest.", _cut(0.6, 0.7)),
)
WORDS = [way.words for way in _WAYS]


def odds(turn: Turn, pulls: Sequence[float], shown: Sequence[Shown]) -> Odds:
    """A question is described as the way that gives it the most weight."""
    left = Candidates.of(turn.state)
    if left.size <= 2:
        return Odds(float(index == left.size) for index in range(2 * left.size))
    weights, heaviest = [0.0] * (2 * left.size), [(0.0, 0)] * (2 * left.size)
    for number, (way, pull) in enumerate(zip(_WAYS, pulls, strict=True)):
        for index in (questions := way.questions(left)):
            weights[index] += (share := way.appeal * pull / len(questions))
            heaviest[index] = max(heaviest[index], (share, number))
    total = sum(weights)
    return Odds((each / total for each in weights), [shown[n] for _, n in heaviest], [WORDS[n] for _, n in heaviest])
