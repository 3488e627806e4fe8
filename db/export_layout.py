"""The tables of an export, and the codebook that describes them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, FromClause, Table, func, select

from db.episodes import text_of
from db.records import now
from db.schema import REVISION, answers, enrolments, episodes, imports, players, steps, visits
from db.studies.scores import scores

FORMULA_STARTS = frozenset("=+-@\t\r\n'＝＋－＠")
NUMBER_COLUMNS = {
    "question": ("text", "Number game: bigger or equal."),
    "number": ("integer", "Number game: the number asked about."),
    "low": ("integer", "Number game: the lowest number still possible before the move."),
    "high": ("integer", "Number game: the highest number still possible before the move."),
}


def inert(row: Iterable[Any]) -> list[Any]:
    """A row in which a spreadsheet will run nothing."""
    return ["'" + cell if type(cell) is str and cell[:1] in FORMULA_STARTS else cell for cell in row]


class Field(NamedTuple):
    name: str
    value: ColumnElement[Any]
    meaning: str


class Sheet(NamedTuple):
    name: str
    row: str
    source: FromClause
    order: tuple[ColumnElement[Any], ...]
    columns: list[Field]
    derived: dict[str, tuple[str, str]]

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns] + list(self.derived)


def _fields(table: Table, *names: str) -> list[Field]:
    """Columns by name, as `column` or `column as name`. One that refers to a stored text gives the text itself."""
    fields = []
    for name in names:
        source, _, alias = name.partition(" as ")
        column = table.c[source] if source in table.c else table.c[f"{source}_id"]
        fields.append(Field(str(alias or source), column if source in table.c else text_of(column), column.doc or ""))
    return fields


def _score_field(name: str, meaning: str) -> Field:
    return Field(name, scores.c[name], meaning)


_WHO = _fields(players, "name as participant", "id as participant_id", "kind", "study")
_FILE = select(imports.c.file).where(imports.c.id == episodes.c.import_id).scalar_subquery()
_TIME = select(func.sum(visits.c.seconds)).where(visits.c.player_id == players.c.id).scalar_subquery()
_IN_STUDY = _fields(episodes, "block", "practice") + _fields(enrolments, "version as study_version")
_ENROLLED = _WHO + _fields(enrolments, "condition", "version as study_version")

SHEETS = (
    Sheet(
        "participants",
        "player",
        players.outerjoin(enrolments),
        (players.c.id,),
        [
            *_WHO,
            *_fields(players, "planted_style"),
            *_fields(enrolments, "condition", "version as study_version", "medium", "consented", "finished"),
            Field("seconds", _TIME, "How long a study's screens were open in all, from consent to the debrief."),
        ],
        {},
    ),
    Sheet(
        "episodes",
        "game played",
        episodes.join(players).outerjoin(enrolments),
        (episodes.c.id,),
        [
            *_WHO,
            *_fields(episodes, "id as episode", "game", "round", "condition", "company", "started", "end", "steps"),
            *_fields(episodes, "score", "measures", "final", "final_state", "seed", "parent_id as parent_episode"),
            *_fields(episodes, "parent_step", "match", "lane", "agent", "fingerprint"),
            Field("imported_from", _FILE, imports.c.file.doc or ""),
            *_IN_STUDY,
        ],
        {},
    ),
    Sheet(
        "steps",
        "move",
        steps.join(episodes).join(players).outerjoin(enrolments),
        (steps.c.episode_id, steps.c.step),
        [
            *_WHO,
            *_fields(episodes, "id as episode", "game", "round"),
            *_fields(steps, "step", "observation", "state", "options", "action", "answer", "reward", "seconds"),
            *_fields(steps, "probability", "notes"),
            *_fields(episodes, "condition"),
            *_IN_STUDY,
        ],
        NUMBER_COLUMNS,
    ),
)
STUDY_SHEETS = (
    Sheet(
        "answers",
        "participant and question",
        answers.join(players).join(enrolments),
        tuple(answers.primary_key),
        [*_ENROLLED, *_fields(answers, *answers.c.keys()[1:])],
        {},
    ),
    Sheet(
        "scores",
        "participant and trait",
        scores.join(players).join(enrolments),
        (scores.c.player_id, scores.c.questionnaire, scores.c.trait),
        [
            *_ENROLLED,
            _score_field("questionnaire", "The questionnaire's name."),
            _score_field("trait", "The trait."),
            _score_field("score", "The mean of `keyed` over its questions. Empty if under 80% of them were answered."),
            _score_field("answered", "How many of its questions were answered."),
            _score_field("items", "How many questions it has."),
        ],
        {},
    ),
    Sheet(
        "timings",
        "screen that a participant reached",
        visits.join(players).join(enrolments),
        tuple(visits.primary_key),
        [*_ENROLLED, *_fields(visits, *visits.c.keys()[1:])],
        {},
    ),
)
KEY = Sheet(
    "key",
    "participant",
    enrolments.join(players),
    (enrolments.c.player_id,),
    [*_WHO, *_fields(enrolments, "outside_id", "parameters", "code", "finished")],
    {},
)

_PREFACE = """# Codebook

A snapshot of {scope}, taken {when} (log format {revision}).

- Each table is here twice, in UTF-8: as CSV, and as JSON Lines (`.jsonl`) with every value exactly as it is stored.
- In the CSV, **text that a spreadsheet would run gets a leading apostrophe**, so the action `=500` is `'=500`. That is
  text starting with `=`, `+`, `-`, `@` (or their full-width forms), a tab or a line break. Text that starts with an
  apostrophe gets one too, so dropping one leading apostrophe always gives the stored text. Numbers are left alone.
- An empty cell is a value that does not apply or is not known.
- Agents and simulated people are in these tables too. For real people, keep the rows whose `kind` is `person`.
- In Excel, open the CSV through Data > From Text/CSV and choose UTF-8, or names with accents will look wrong.
"""
_OF_STUDIES = """\
- Each version of a study is here as `study-NAME-N.toml`, as it was launched.
- **`key.csv` links participants to their outside ids.** Keep it apart, and never share it. No other file holds one,
  but read what participants typed before you share that. An export made with `--anonymous` has no key.
- Leave out the rows whose `practice` is 1. Times on the web include the network: `medium` says which those are.
"""


def codebook(study: str | None, sheets: Sequence[Sheet], counts: dict[str, int]) -> str:
    scope = "the whole log" if study is None else "one study"
    lines = [_PREFACE.format(scope=scope, when=now(), revision=REVISION)]
    if STUDY_SHEETS[0].name in counts:
        lines[0] += _OF_STUDIES
    for sheet in sheets:
        lines += [f"## {sheet.name}.csv\n", f"One row for each {sheet.row}: {counts[sheet.name]:,} in all.\n"]
        lines += ["| column | type | meaning |", "|---|---|---|"]
        for name, value, meaning in sheet.columns:
            kind = {str: "text", int: "integer"}.get(value.type.python_type, "number")
            lines.append(f"| `{name}` | {kind} | {meaning} |")
        lines += [f"| `{name}` | {kind} | {meaning} |" for name, (kind, meaning) in sheet.derived.items()]
        lines.append("")
    return "\n".join(lines)
