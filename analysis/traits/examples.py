"""Actions in a CSV file, with or without labels."""

import re
from pathlib import Path
from typing import NamedTuple

from analysis.traits.names import TRAITS
from common.errors import ParlourError, quoted

OURS = Path(__file__).with_name("examples.csv")
_VALENCES = {"1": 1, "+1": 1, "high": 1, "-1": -1, "low": -1, "0": 0, "neutral": 0, "": None}


class Example(NamedTuple):
    scene: str
    action: str
    valences: tuple[int | None, ...]
    """In the order of TRAITS. None where it is not known."""
    kind: str = ""
    """In our own data: statement, choice, command, or pair where the scene decides."""


def read_actions(path: Path) -> list[tuple[str, str]]:
    return [(scene, action) for _, (action, scene) in _rows(path, ["observation"])]


def read_examples(path: Path) -> list[Example]:
    """With a column for each trait, or with the columns `trait` and `valence`."""
    examples = []
    for line, (action, scene, kind, trait, valence, *cells) in _rows(
        path, ["observation", "kind", "trait", "valence", *TRAITS]
    ):
        where = f"{path.name}, line {line}"
        if trait and trait.casefold() not in TRAITS:
            raise ParlourError(f"{where}: there is no trait {quoted(trait)}. Choose from: {', '.join(TRAITS)}.")
        if trait:
            cells[TRAITS.index(trait.casefold())] = valence
        spelt = [re.sub(r"(?<=\d)[.,]0+$", "", cell.casefold().replace("−", "-")) for cell in cells]
        if odd := [cell for cell, each in zip(cells, spelt, strict=True) if each not in _VALENCES]:
            raise ParlourError(f"{where}: {quoted(odd[0])} is not a label. Use -1, 0 or 1, or leave the cell empty.")
        if not any(spelt):
            raise ParlourError(f"{where} has no label. Give a column for each trait, or 'trait' and 'valence'.")
        examples.append(Example(scene, action, tuple(_VALENCES[each] for each in spelt), kind))
    return examples


def _rows(path: Path, optional: list[str]) -> list[tuple[int, list[str]]]:
    from db.sheets import read_rows

    rows = []
    for line, cells in read_rows(path, ["action"], optional):
        if isinstance(cells, str) or not cells[0]:
            raise ParlourError(f"{path.name}, line {line}: {cells if isinstance(cells, str) else 'It has no action.'}")
        rows.append((line, cells))
    if not rows:
        raise ParlourError(f"{path.name} holds no actions.")
    return rows
