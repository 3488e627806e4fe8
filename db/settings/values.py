"""The kinds of value and table that a settings file may hold."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from common.errors import showable


class Mistake(ValueError):
    """One that is found by looking at a whole table, and so has to name its key."""

    def __init__(self, message: str, *key: str | int) -> None:
        super().__init__(message)
        self.key = key


def _prose(text: str) -> str:
    if any(showable(line) != line for line in text.expandtabs().split("\n")):
        raise ValueError("holds a control character")
    return text.expandtabs(4).strip()


def _filled(text: str) -> str:
    if not (line := " ".join(text.split())):
        raise ValueError("is empty")
    return line


def _study_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w -]{0,59}", name):
        raise ValueError("may have up to 60 letters, digits, spaces and hyphens, and no other sign")
    return name


def _no_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


Prose = Annotated[str, Field(max_length=50_000), AfterValidator(_prose)]
Line = Annotated[str, Field(max_length=1000), AfterValidator(_prose), AfterValidator(_filled)]
Name = Annotated[Line, Field(max_length=60)]
StudyName = Annotated[Line, AfterValidator(_study_name)]
Whole = Annotated[int, BeforeValidator(_no_flag)]
Minutes = Annotated[float, BeforeValidator(_no_flag), Field(gt=0, le=100_000)]
Folded = BeforeValidator(lambda value: value.strip().casefold() if isinstance(value, str) else value)
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str | dict) else value)


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _keys_as_people_type_them(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        folded: dict[str, Any] = {}
        for typed, value in table.items():
            if (key := re.sub(r"[\s-]+", "_", typed.strip().casefold())) in folded:
                raise Mistake("is given twice", key)
            folded[key] = value
        return folded
