"""Reading a study file and its questionnaires."""

import re
from pathlib import Path

from pydantic import ValidationError

from common.errors import ParlourError, quoted
from db.settings.reading import mistake, read_settings, worded
from db.sheets import read_rows
from db.studies.plan import MOST_QUESTIONS, Plan, Question

_VALENCES = {"1": 1, "+1": 1, "+": 1, "high": 1, "-1": -1, "-": -1, "low": -1}


def read_plan(path: Path) -> tuple[Plan, str]:
    """The plan, with every question in it, and the file's text."""
    plan, text = read_settings(path, Plan)
    for index, questionnaire in enumerate(plan.questionnaires):
        if questionnaire.file:
            try:
                questionnaire.questions[:0] = _scored(path.parent / Path(questionnaire.file).expanduser())
            except ParlourError as error:
                raise mistake(path, ("questionnaires", index, "file"), error) from None
            if len(questionnaire.questions) > MOST_QUESTIONS:
                raise mistake(path, ("questionnaires", index), f"It may have {MOST_QUESTIONS:,} questions at most.")
    return plan, text


def name_in(path: Path) -> str:
    return read_settings(path, Plan)[0].name


def _scored(path: Path) -> list[Question]:
    questions = []
    for line, cells in read_rows(path, ("text", "trait", "valence")):
        where = f"{path.name}, line {line}"
        if isinstance(cells, str):
            raise ParlourError(f"{where}: {cells}")
        text, trait, typed = cells
        valence = _VALENCES.get(re.sub(r"[.,]0+$", "", typed.casefold().replace("−", "-").lstrip("'")))
        if bool(trait) != bool(valence) or (typed and not valence):
            needs = "The trait is missing" if valence else f"The valence must be 1 or -1, not {quoted(typed)}"
            raise ParlourError(f"{where}: {needs}.")
        try:
            questions.append(Question.model_validate({"text": text, "trait": trait or None, "valence": valence or 1}))
        except ValidationError as error:
            raise ParlourError(f"{where}: {worded(error.errors()[0], Question)}") from None
        if len(questions) > MOST_QUESTIONS:
            break
    if not questions:
        raise ParlourError(f"{path.name} holds no questions.")
    return questions
