"""One participant's course through a study. All that it knows is in the log, so it resumes anywhere."""

import math
import re
import unicodedata
from urllib.parse import quote

from orjson import loads

from agents import library as agent_library
from agents.matches import Race
from common.errors import ParlourError, quoted, showable
from db.log import Log
from db.recording import MovedOn, saving
from db.records import now
from db.studies import enrolments, versions, visits
from db.studies.enrolments import Arrival, Enrolment
from db.studies.stages import Asking, Round, Stage, stages
from db.studies.versions import Version
from db.studies.visits import Answer, Spell
from games import library

LONGEST_ANSWER = 1000


class Course:
    """Every write raises MovedOn if another window has gone ahead, or if the participant has withdrawn."""

    def __init__(self, log: Log, newest: Version, enrolment: Enrolment) -> None:
        self.log, self.enrolment = log, enrolment
        same = enrolment.version == newest.number
        self._design = (newest if same else versions.numbered(log, newest.study, enrolment.version)).design
        self.plan = self._design.plan
        self.stages = stages(self.plan, enrolment.condition, enrolment.seed)
        self.seconds = 0.0
        """How long the present screen had been open when it was last noted."""

    @classmethod
    def find(cls, log: Log, newest: Version, arrival: Arrival) -> Course | None:
        enrolment = enrolments.find(log, arrival.ticket)
        return cls(log, newest, enrolment) if enrolment else None

    @classmethod
    def begin(cls, log: Log, newest: Version, arrival: Arrival, style: str | None = None) -> Course:
        return cls(log, newest, enrolments.enrol(log, newest, arrival, style))

    @property
    def stage(self) -> Stage | None:
        """None at the debrief."""
        return self.stages[self.enrolment.position] if self.enrolment.code is None else None

    def open(self) -> Race | None:
        """Note that the present screen is being shown. A round is in the log from then on."""
        if (stage := self.stage) is None:
            return None
        race = self._race(stage) if isinstance(stage, Round) else None
        fresh = race is not None and race.person.episode.id is None
        new = [race.person.episode, *(lane.episode for lane in race.lanes)] if race and fresh else []
        with saving(self.log, new) as connection:
            self.seconds = visits.arrive(connection, self.enrolment, stage.label)
            if fresh and isinstance(stage, Round) and visits.latest_episode(connection, self.enrolment, stage):
                raise MovedOn("This round has begun in another window.")
        return race

    def note(self, spell: Spell) -> None:
        with self.log.writing() as connection:
            self.seconds = visits.note(connection, self.enrolment, spell)

    def go_on(self, spell: Spell, given: Answer | None = None) -> None:
        """Past the last screen, the completion code is stored by the same commit."""
        stage, position, code = self.stage, self.enrolment.position + 1, None
        if position == len(self.stages):
            code = self.plan.completion.code or enrolments.readable(8).upper()
        with self.log.writing() as connection:
            seconds = visits.note(
                connection, self.enrolment, spell, position=position, code=code, finished=code and now()
            )
            if isinstance(stage, Asking) and given:
                visits.keep_answer(connection, self.enrolment, stage, given, seconds)
        self.enrolment.position, self.enrolment.code = position, code

    def go_back(self, spell: Spell) -> None:
        """To the question before, in the same questionnaire."""
        with self.log.writing() as connection:
            visits.note(connection, self.enrolment, spell, position=self.enrolment.position - 1)
        self.enrolment.position -= 1

    def filled(self, link: str) -> str:
        """With {code}, {participant} and the parameters that they came with put in."""
        known = loads(self.enrolment.parameters) | {
            "code": self.enrolment.code,
            "participant": self.enrolment.player.name,
        }
        return re.sub(r"{([^{}]*)}", lambda match: quote(known.get(match[1], ""), safe=""), link)

    def _race(self, stage: Round) -> Race:
        with self.log.reading() as connection:
            episode_id = visits.latest_episode(connection, self.enrolment, stage)
        race = Race.resume(self.log, episode_id) if episode_id else self._new_race(stage)
        race.person.one_way = not self.plan.show.undo
        for session in race.person, *(lane.session for lane in race.lanes):
            session.limit = stage.block.max_moves
        return race

    def _new_race(self, stage: Round) -> Race:
        name, fingerprint = self._design.games[stage.block.game]
        if (game := library.find(name)).fingerprint != fingerprint:
            raise ParlourError(f"The game {quoted(name)} has changed since this version of the study was launched.")
        condition = self.plan.condition(self.enrolment.condition)
        *rivals, adviser = [
            agent_library.load(self.log, self._design.agents[each], game) if each and not stage.block.solo else None
            for each in (*condition.alongside, condition.advice)
        ]
        where = {"block": stage.block.label, "round": stage.round, "practice": int(stage.practice)}
        player, company = self.enrolment.player, [each for each in rivals if each]
        return Race.begin(self.log, game, player, company, stage.seed, adviser, condition=condition.name, **where)


def read_answer(asking: Asking, typed: str) -> Answer:
    """A choice is given by its place, from 1. Nothing passes the question over."""
    question, typed = asking.question, showable(" ".join(typed.split()))
    if not typed:
        if question.required:
            raise ParlourError("This question needs an answer.")
        return Answer()
    if question.answer == "choice":
        return Answer(asking.choices[int(typed) - 1], int(typed))
    if question.answer == "text":
        return Answer(typed[:LONGEST_ANSWER])
    least = -math.inf if question.least is None else question.least
    most = math.inf if question.most is None else question.most
    plain = unicodedata.normalize("NFKC", typed)
    # With three digits after it, a comma could mark thousands or decimals.
    is_number = re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]{1,15}|,[0-9]{1,2})?", plain)
    if is_number and least <= (value := float(plain.replace(",", "."))) <= most:
        return Answer(typed, value)
    limits = [f"{word} {limit:g}" for word, limit in (("at least", least), ("at most", most)) if math.isfinite(limit)]
    raise ParlourError(", ".join(["Type a number in digits", *limits]) + ".")
