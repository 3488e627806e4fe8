"""What a study is: the keys of its file, and the values that each may take."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, model_validator

from common.errors import quoted
from db.settings.values import Folded, Line, Listed, Minutes, Mistake, Name, Part, Prose, StudyName, Whole
from games.seeds import MAX_SEED

AGREEMENT = "Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"
MOST_QUESTIONS = 1000


def _link(link: str) -> str:
    if urlsplit(link).scheme not in ("http", "https") or not urlsplit(link).netloc:
        raise ValueError("must begin with https://")
    return link


Choices = Annotated[list[Line], Field(min_length=2, max_length=100)]


class Question(Part):
    text: Line
    answer: Annotated[Literal["choice", "number", "text"], Folded] = "choice"
    choices: Choices | None = None
    """By default, the questionnaire's scale."""
    least: float | None = None
    most: float | None = None
    required: bool = False
    trait: Annotated[Name | None, Folded] = None
    valence: Literal[1, -1] = 1

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for key, needs in ("choices", "choice"), ("trait", "choice"), ("least", "number"), ("most", "number"):
            if getattr(self, key) is not None and self.answer != needs:
                raise Mistake(f'goes only with answer = "{needs}"', key)
        if self.trait and self.choices:
            raise Mistake("cannot be given for a scored question, which uses the questionnaire's scale", "choices")
        if self.least is not None and self.most is not None and self.least > self.most:
            raise Mistake("is more than most", "least")
        return self


class Questionnaire(Part):
    name: Name
    when: Annotated[Literal["before", "after"], Folded] = "after"
    instructions: Prose = ""
    scale: Choices = list(AGREEMENT)
    shuffle: bool = False
    file: Line | None = None
    """Its rows are put before `questions` when the study is read."""
    questions: Annotated[list[Question], Listed, Field(max_length=MOST_QUESTIONS)] = []

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.file or self.questions):
            raise Mistake("is missing. A questionnaire needs a file, or questions of its own", "file")
        return self


class Block(Part):
    game: Line
    name: Name | None = None
    instructions: Prose = ""
    practice: Annotated[Whole, Field(ge=0, le=100)] = 0
    rounds: Annotated[Whole, Field(ge=1, le=1000)] = 1
    max_moves: Annotated[Whole, Field(ge=1, le=10_000)] | None = None
    minutes: Minutes | None = None
    solo: bool = False

    @property
    def label(self) -> str:
        return self.name or self.game.rstrip("/").rpartition("/")[2]


class Condition(Part):
    name: Name
    alongside: Annotated[list[Line], Listed] = []
    advice: Line | None = None
    instructions: Prose = ""
    blocks: Annotated[list[Line], Listed, Field(min_length=1)] | None = None
    """Which it plays, in order. By default, all."""


class Completion(Part):
    code: Name | None = None
    """By default each participant gets their own."""
    link: Annotated[Line, AfterValidator(_link)] | None = None


class Show(Part):
    undo: bool = False
    options: bool = False
    feedback: bool = False


class Link(Part):
    id: Name = "PROLIFIC_PID"
    keep: Annotated[list[Name], Listed, Field(max_length=10)] = ["STUDY_ID", "SESSION_ID"]
    required: bool = False


class Plan(Part):
    name: StudyName
    title: Line = "A study"
    consent: Prose = ""
    waive_consent: bool = False
    instructions: Prose = ""
    debrief: Prose = "Thank you for taking part."
    participants: Annotated[Whole, Field(ge=1, le=10**9)] | None = None
    dropout_minutes: Minutes = 30
    seed: Annotated[Whole, Field(ge=0, le=MAX_SEED)] | None = None
    completion: Completion = Completion()
    show: Show = Show()
    link: Link = Link()
    blocks: Annotated[list[Block], Listed, Field(min_length=1, max_length=100)]
    conditions: Annotated[list[Condition], Listed, Field(min_length=1, max_length=200)] = [Condition(name="solo")]
    questionnaires: Annotated[list[Questionnaire], Listed, Field(max_length=50)] = []

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if not (self.consent or self.waive_consent):
            raise Mistake("is missing. To run a study without asking, write waive_consent = true", "consent")
        if self.consent and self.waive_consent:
            raise Mistake("cannot be true where there is a consent text", "waive_consent")
        known = ["code", "participant", self.link.id, *self.link.keep]
        for blank in re.findall(r"{([^{}]*)}", self.completion.link or ""):
            if blank not in known:
                raise Mistake(f"can have these in braces, and no other: {', '.join(known)}", "completion", "link")
        labels = [block.label for block in self.blocks]
        _distinct(labels, "blocks", "name")
        _distinct([each.name for each in self.conditions], "conditions", "name")
        _distinct([each.name for each in self.questionnaires], "questionnaires", "name")
        for index, condition in enumerate(self.conditions):
            for place, label in enumerate(condition.blocks or ()):
                if label not in labels or label in (condition.blocks or ())[:place]:
                    fault = "twice" if label in labels else f"but the blocks are: {', '.join(labels)}"
                    raise Mistake(f"names {quoted(label)}, {fault}", "conditions", index, "blocks")
        return self

    def condition(self, name: str) -> Condition:
        return next(each for each in self.conditions if each.name == name)

    def blocks_in(self, condition: Condition) -> list[Block]:
        by_label = {block.label: block for block in self.blocks}
        return [by_label[label] for label in condition.blocks or by_label]


def _distinct(names: Sequence[str], table: str, key: str) -> None:
    for index, name in enumerate(names):
        if name.casefold() in (each.casefold() for each in names[:index]):
            raise Mistake(f"must differ from the others, and {quoted(name)} is taken", table, index, key)


class Design(BaseModel):
    """A plan, with what its names stood for when it was launched."""

    plan: Plan
    games: dict[str, tuple[str, str]]
    """As the file names it -> its name in the log, and its fingerprint."""
    agents: dict[str, str]
    """As the file names it -> its exact name."""
