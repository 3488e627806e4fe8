"""Simulated people in the number game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from db.records import Episode, Player
from db.session import Session
from games.number.game import NumberGame
from games.number.rules import BIGGER, EQUAL, Candidates, Question
from games.seeds import derived, stream


@dataclass(frozen=True)
class PlantedStyle:
    name: str
    centre: float
    """Where in the range cuts fall, from 0 to 1."""
    spread: float | None
    """Their standard deviation, or None for anywhere at all."""
    guessing: float = 0.02
    """The share of moves that ask "is it n?" while many numbers remain."""
    either_side: bool = False
    """Whether cuts fall as often at the mirror image of the centre."""
    late_centre: float | None = None
    """The centre once 100 or fewer numbers remain, if it moves."""


STYLES = (
    PlantedStyle("halver", 0.5, 0.04),
    PlantedStyle("low cutter", 0.2, 0.06),
    PlantedStyle("guesser", 0.5, 0.12, guessing=0.6),
    PlantedStyle("erratic", 0.5, None),
    PlantedStyle("high cutter", 0.8, 0.06),
    PlantedStyle("gambler", 0.07, 0.03, either_side=True),
)


@dataclass(frozen=True)
class Habits:
    """One person's ways, drawn without regard to their style."""

    drift: float
    looseness: float
    impatience: float
    rounding: float
    wildness: float
    counts_off_from: int
    slipping: float
    abandoning: float

    @classmethod
    def draw(cls, random: Random) -> Habits:
        return cls(
            drift=random.gauss(0, 0.02),
            looseness=random.lognormvariate(0, 0.2),
            impatience=random.uniform(0.8, 1.2),
            rounding=random.uniform(0, 0.9),
            wildness=random.choice((0, 0, 0.15, 0.4)),
            counts_off_from=random.choice((2, 2, 3, 4, 5, 6, 8)),
            slipping=random.uniform(0, 0.06),
            abandoning=random.choice((0, 0, 0, 0.25)),
        )


def cohort(styles: Sequence[PlantedStyle], rounds: int, seed: int, study: str) -> Iterator[Episode]:
    """The rounds of one simulated person for each entry of `styles`."""
    people = [Player("simulated", f"sim-{number:03}", study, style.name) for number, style in enumerate(styles, 1)]
    return rounds_of(list(zip(people, styles, strict=True)), rounds, seed)


def rounds_of(people: Sequence[tuple[Player, PlantedStyle]], rounds: int, seed: int) -> Iterator[Episode]:
    game = NumberGame()
    for player, style in people:
        number = int(player.name.removeprefix("sim-"))
        random = stream(seed, f"person {number}")
        habits = Habits.draw(random)
        for index in range(1, rounds + 1):
            session = Session.begin(game, player, derived(seed, f"person {number} round {index}"), round=str(index))
            _play(session, style, habits, random)
            yield session.episode


def _play(session: Session, style: PlantedStyle, habits: Habits, random: Random) -> None:
    episode = session.episode
    patience = random.randint(1, 8) if random.random() < habits.abandoning else session.game.info.step_limit
    while not session.over:
        question = ask(Candidates.of(episode.turn.state), len(episode.moves), style, habits, random)
        session.move(str(question), seconds=round(random.lognormvariate(1.2, 0.5), 2))
        if len(episode.moves) >= patience and not session.over:
            episode.end = "quit"


def ask(left: Candidates, attempt: int, style: PlantedStyle, habits: Habits, random: Random) -> Question:
    size = left.size
    if attempt and random.random() < habits.slipping:
        return Question(BIGGER, random.choice((left.low - random.randint(1, 20), left.high + random.randint(0, 20))))
    if size <= habits.counts_off_from:
        return Question(EQUAL, left.low)
    wild = attempt < 3 and random.random() < habits.wildness
    if random.random() < (0.5 if wild else style.guessing * habits.impatience):
        return Question(EQUAL, left.nth(random.randrange(size)))
    if wild or style.spread is None:
        position = random.random()
    else:
        centre = style.centre if style.late_centre is None or size > 100 else style.late_centre
        position = random.gauss(centre + habits.drift, style.spread * habits.looseness)
        if style.either_side and random.random() < 0.5:
            position = 1 - position
    number = left.nth(min(max(round(position * size), 1), size - 1) - 1)
    if random.random() < habits.rounding:
        unit = next((unit for unit in (100, 50, 10, 5) if size >= 5 * unit), 1)
        if left.low <= (rounded := round(number / unit) * unit) < left.high:
            number = rounded
    return Question(BIGGER, number)
