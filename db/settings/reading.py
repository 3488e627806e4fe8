"""Reading a settings file. Each mistake is named by its key."""

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from common.errors import ParlourError, quoted
from db.settings.values import Mistake, Part
from db.sheets import read_text

LARGEST_FILE = 1_000_000
_MOST_SHOWN = 20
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


def mistake(path: Path, key: Sequence[str | int], what: object) -> ParlourError:
    return ParlourError(f"{path.name}: {_spelt(key)}: {what}")


def read_settings[Model: Part](path: Path, model: type[Model]) -> tuple[Model, str]:
    """What the file means, and its text."""
    text = read_text(path)
    if len(text) > LARGEST_FILE:
        raise ParlourError(f"{path.name} is longer than {LARGEST_FILE:,} characters.")
    lines = re.sub(r"\r\n?", "\n", text)
    try:
        return model.model_validate(tomllib.loads(lines)), text
    except tomllib.TOMLDecodeError as error:
        line = lines.split("\n")[error.lineno - 1].strip()
        curly = " Use straight quotation marks." * any(mark in line for mark in "“”‘’")
        raise ParlourError(f"{path.name}, line {error.lineno}: {error.msg}, in {quoted(line)}.{curly}") from None
    except ValidationError as error:
        raise _refusal(path, error, model) from None
    except RecursionError, ValueError:
        raise ParlourError(f"{path.name} is nested too deeply, or holds too long a number.") from None


def _refusal(path: Path, error: ValidationError, model: type[Part]) -> ParlourError:
    found = [worded(each, model) for each in error.errors()]
    if len(found) == 1:
        return ParlourError(f"{path.name}: {found[0]}")
    return ParlourError(f"{path.name} has {len(found)} mistakes.", *(f"  {each}" for each in found[:_MOST_SHOWN]))


def worded(error: ErrorDetails, model: type[Part]) -> str:
    key, context = error["loc"], error.get("ctx", {})
    if cause := context.get("error"):
        key, what = (*key, *(cause.key if isinstance(cause, Mistake) else ())), str(cause)
    elif error["type"] == "extra_forbidden":
        known = {
            name for part in Part.__subclasses__() if part.__module__ == model.__module__ for name in part.model_fields
        }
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
