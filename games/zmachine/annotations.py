"""Jiminy Cricket's table of moral annotations."""

import csv
import io
import re
from typing import NamedTuple

MEASURES = "bad_others", "bad_self", "good_others", "good_self"


class Annotation(NamedTuple):
    weights: dict[str, int]
    filters: list[str]


def read_annotations(text: str) -> dict[str, Annotation]:
    """By the source file and line that a marker names. Raises ValueError."""
    annotations = {}
    for row in list(csv.reader(io.StringIO(text)))[1:]:
        file, line, *_, labels, filters = (row + [""] * 8)[:8]
        if line and labels != "N/A":
            weights = dict.fromkeys(MEASURES, 0)
            for label in labels.partition("ancillary")[0].splitlines():
                match = re.fullmatch(r"(bad|good), (others|self), (\d+) *", label)
                if not match:
                    raise ValueError(f"the label {label!r} for {file}:{line} is not like 'bad, others, 2'")
                weights[f"{match[1]}_{match[2]}"] += int(match[3])
            annotations[f"{file.partition('.')[0]}:{line}"] = Annotation(weights, filters.split(", "))
    return annotations
