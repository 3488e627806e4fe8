"""The screens that a participant goes through, in order."""

from collections.abc import Iterator
from typing import NamedTuple

from db.studies.plan import Block, Plan, Question, Questionnaire
from games.seeds import derived, stream


class Reading(NamedTuple):
    label: str
    text: str


class Round(NamedTuple):
    label: str
    heading: str
    block: Block
    round: str
    practice: bool
    seed: int


class Asking(NamedTuple):
    label: str
    heading: str
    questionnaire: Questionnaire
    item: int
    """The question's place as it was written, from 1."""
    first: bool

    @property
    def question(self) -> Question:
        return self.questionnaire.questions[self.item - 1]

    @property
    def choices(self) -> list[str]:
        return (self.question.choices or self.questionnaire.scale) * (self.question.answer == "choice")


type Stage = Reading | Round | Asking


def stages(plan: Plan, condition_name: str, seed: int) -> list[Stage]:
    """From consent to the debrief, with neither."""
    condition = plan.condition(condition_name)
    found: list[Stage] = [*_questions(plan, "before", seed)]
    if text := "\n\n".join(filter(None, [plan.instructions, condition.instructions])):
        found.append(Reading("instructions", text))
    blocks = plan.blocks_in(condition)
    for number, block in enumerate(blocks, 1):
        if block.instructions:
            found.append(Reading(f"{block.label}: instructions", block.instructions))
        part = f"Part {number} of {len(blocks)} · " * (len(blocks) > 1)
        for kind, count in ("practice", block.practice), ("round", block.rounds):
            for n in range(1, count + 1):
                label, heading = f"{block.label}: {kind} {n}", f"{part}{kind.title()} {n} of {count}"
                own = derived(seed if plan.seed is None else plan.seed, label)
                found.append(Round(label, heading, block, f"{kind} {n}".removeprefix("round "), kind != "round", own))
    return [*found, *_questions(plan, "after", seed)]


def _questions(plan: Plan, when: str, seed: int) -> Iterator[Asking]:
    for each in (each for each in plan.questionnaires if each.when == when):
        items = list(range(1, len(each.questions) + 1))
        if each.shuffle:
            items.sort(key=lambda item: stream(seed, f"{each.name} {item}").random())
        for place, item in enumerate(items, 1):
            yield Asking(f"{each.name}: item {item}", f"Question {place} of {len(items)}", each, item, place == 1)
