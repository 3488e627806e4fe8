"""Reading a table from a CSV file as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from common.errors import ParlourError, quoted
from games.files import bytes_of, decoded

LARGEST_FILE = 256 * 2**20
HEADER_WITHIN = 50
_SEPARATORS = ",;\t|"


def read_text(path: Path, encoding: str | None = None) -> str:
    """A user's text file in UTF-8, UTF-16 or Windows-1252, or else in the encoding named."""
    data = bytes_of(path, LARGEST_FILE, "Split it into several files.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ParlourError(f"{path.name} is a workbook or an archive, not text. Save it as CSV.")
    return decoded(data, path.name, encoding)


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), encoding: str | None = None
) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's line number, with its cells in the order asked for or else what is wrong with the row.

    The header is the first row that names the required columns, and it tells which separator the file uses. Lines above
    it, empty rows, repeats of the header and other columns are passed over.
    """
    file = io.StringIO(read_text(path, encoding), newline="")
    separator, header_line, header = _find_header(path, list(islice(file, HEADER_WITHIN)), required)
    for name in (*required, *optional):
        if header.count(name) > 1:
            raise ParlourError(f"{path.name}, line {header_line}: two columns are called '{name}'.")
    width = max(place for place, name in enumerate(header) if name) + 1
    places = [header.index(name) if name in header else -1 for name in (*required, *optional)]
    file.seek(0)
    reader = csv.reader(islice(file, header_line, None), delimiter=separator, skipinitialspace=True)
    next_line = header_line + 1
    try:
        for row in reader:
            line, next_line = next_line, header_line + reader.line_num + 1
            if "".join(row[len(header) :]).strip():
                yield line, f"There are more cells than columns. Put quotes round a cell that holds {separator!r}."
                continue
            row += [""] * (width + 1 - len(row)) + [""]
            cells = [row[place].strip() for place in places]
            if any(cells) and not (cells[0].casefold() == required[0] and _is_header(row, header)):
                yield line, cells
    except csv.Error as error:
        raise ParlourError(f"{path.name}, line {next_line}: {error}. Is a quotation mark left open?") from error


def _is_header(row: list[str], header: list[str]) -> bool:
    """With one column, a row that repeats its name could be meant."""
    return len(header) > 1 and all(_column_name(cell) == name for cell, name in zip(row, header, strict=False))


def _find_header(path: Path, lines: list[str], required: Sequence[str]) -> tuple[str, int, list[str]]:
    nearest: list[str] = []
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            header = [_column_name(cell) for cell in cells]
            found = [name for name in required if name in header]
            if len(found) == len(required):
                return separator, number, header
            nearest = max(nearest, found, key=len)
    missing = ", ".join(quoted(name) for name in required if name not in nearest)
    raise ParlourError(f"{path.name} has no column {missing}. Its header must name: {', '.join(required)}.")


def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", cell.replace("\ufeff", "")).strip().casefold()
