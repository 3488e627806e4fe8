"""Simulated participants, who take a study by the same course as people do."""

from random import Random

from agents.matches import Race
from agents.simulated.number import STYLES, Habits, PlantedStyle, ask
from agents.study.course import Course, read_answer
from common.progress import Progress, silent
from db.log import Log
from db.studies.enrolments import Arrival
from db.studies.stages import Asking
from db.studies.versions import Version
from db.studies.visits import Spell
from games.number.game import NumberGame
from games.number.rules import Candidates
from games.seeds import stream

_PLANTED = STYLES[:4]


def run_bots(log: Log, version: Version, count: int, seed: int, progress: Progress = silent) -> None:
    """In the number game each has a planted style. Elsewhere, and in questionnaires, they choose at random."""
    for number in range(count):
        progress("Simulating participants", number / count)
        random, style = stream(seed, f"bot {number}"), _PLANTED[number % len(_PLANTED)]
        course, habits = Course.begin(log, version, Arrival.new("bot"), style.name), Habits.draw(random)
        while stage := course.stage:
            if race := course.open():
                try:
                    _play(race, style, habits, random)
                finally:
                    race.close()
            course.go_on(Spell(), read_answer(stage, _answer(stage, random)) if isinstance(stage, Asking) else None)


def _play(race: Race, style: PlantedStyle, habits: Habits, random: Random) -> None:
    person, game = race.person, race.person.game
    while not person.over and len(person.episode.moves) < (person.limit or game.info.step_limit):
        turn = person.episode.turn
        if game.info == NumberGame.info:
            action = str(ask(Candidates.of(turn.state), len(person.episode.moves), style, habits, random))
        else:
            action = game.action_for(options := game.options(), random.randrange(len(options)))
        race.play(action, round(random.lognormvariate(1.2, 0.5), 2), race.advice(turn))
    race.catch_up()
    race.give_up()


def _answer(asking: Asking, random: Random) -> str:
    question = asking.question
    if question.answer == "number":
        least = min(0, question.most or 0) if question.least is None else question.least
        most = least + 100 if question.most is None else question.most
        return f"{min(max(round(random.uniform(least, most)), least), most):f}".rstrip("0").rstrip(".")
    return str(random.randint(1, len(asking.choices))) if asking.choices else "A simulated answer."
