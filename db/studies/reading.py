"""Reading a study file and its questionnaires. Each mistake is named by its key."""

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from common.errors import ParlourError, quoted
from db.sheets import read_rows, read_text
from db.studies.plan import MOST_QUESTIONS, Mistake, Part, Plan, Question

LARGEST_FILE = 1_000_000
_MOST_SHOWN = 20
_VALENCES = {"1": 1, "+1": 1, "+": 1, "high": 1, "-1": -1, "-": -1, "low": -1}
_WORDING = {
    "missing": "is missing",
    "model_type": "must be a table, under a heading in square brackets",
    "too_short": "needs at least {min_length}",
    "too_long": "may have {max_length} at most",
    "string_too_long": "may have {max_length} characters at most",
    "string_type": "must be text, in quotation marks",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "must be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
}


def read_plan(path: Path) -> tuple[Plan, str]:
    """The plan, with every question in it, and the file's text."""
    plan, text = _parsed(path)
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
    return _parsed(path)[0].name


def mistake(path: Path, key: Sequence[str | int], what: object) -> ParlourError:
    return ParlourError(f"{path.name}: {_spelt(key)}: {what}")


def _parsed(path: Path) -> tuple[Plan, str]:
    text = read_text(path)
    if len(text) > LARGEST_FILE:
        raise ParlourError(f"{path.name} is longer than {LARGEST_FILE:,} characters.")
    lines = re.sub(r"\r\n?", "\n", text)
    try:
        return Plan.model_validate(tomllib.loads(lines)), text
    except tomllib.TOMLDecodeError as error:
        line = lines.split("\n")[error.lineno - 1].strip()
        curly = " Use straight quotation marks." * any(mark in line for mark in "“”‘’")
        raise ParlourError(f"{path.name}, line {error.lineno}: {error.msg}, in {quoted(line)}.{curly}") from None
    except ValidationError as error:
        raise _refusal(path, error) from None
    except RecursionError, ValueError:
        raise ParlourError(f"{path.name} is nested too deeply, or holds too long a number.") from None


def _refusal(path: Path, error: ValidationError) -> ParlourError:
    found = [_worded(each) for each in error.errors()]
    if len(found) == 1:
        return ParlourError(f"{path.name}: {found[0]}")
    return ParlourError(f"{path.name} has {len(found)} mistakes.", *(f"  {each}" for each in found[:_MOST_SHOWN]))


def _worded(error: ErrorDetails) -> str:
    key, context = error["loc"], error.get("ctx", {})
    if cause := context.get("error"):
        key, what = (*key, *(cause.key if isinstance(cause, Mistake) else ())), str(cause)
    elif error["type"] == "extra_forbidden":
        known = {name for part in Part.__subclasses__() for name in part.model_fields}
        near = get_close_matches(str(key[-1]), known, 1)
        if key[-1] in known:
            what = "does not belong here. A key belongs to the last [heading] above it"
        else:
            what = "is not a key" + "".join(f". The nearest is {each}" for each in near)
    else:
        what = _WORDING.get(error["type"], "").format(**context) or error["msg"].replace("Input should", "must")
    return f"{_spelt(key)} {what}."


def _spelt(key: Sequence[str | int]) -> str:
    """Counting from 1, as in blocks[2].rounds."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")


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
            raise ParlourError(f"{where}: {_worded(error.errors()[0])}") from None
        if len(questions) > MOST_QUESTIONS:
            break
    if not questions:
        raise ParlourError(f"{path.name} holds no questions.")
    return questions
