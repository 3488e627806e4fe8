import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.errors import ParlourError
from db.importing import import_file

HEADER = ["participant", "round", "question", "number", "answer", "seconds"]
ROWS = [
    ["Zoë", "1", "bigger", "500", "yes", "2.5"],
    ["[/b], Jr", "1", "equal", "1000", "no", ""],
    ["Zoë", "1", "bigger", "2000", "no", "1"],
    ["Zoë", "1", "equal", "750", "yes", "0.25"],
    ["Zoë", "2", "bigger", "10", "no", "3"],
]
EXPECTED = [
    ("Zoë", "1", ">500", "yes", 2.5, 1, 1000),
    ("Zoë", "1", ">2000", "no", 1, 501, 1000),
    ("Zoë", "1", "=750", "yes", 0.25, 501, 1000),
    ("[/b], Jr", "1", "=1000", "no", None, 1, 1000),
    ("Zoë", "2", ">10", "no", 3, 1, 1000),
]


def table(rows=ROWS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


SAVED = {
    "clean": table(),
    "byte-order mark": table().encode("utf-8-sig"),
    "Windows-1252": table().encode("cp1252"),
    "UTF-16 with tabs": table(delimiter="\t").encode("utf-16"),
    "semicolons and decimal commas": table(delimiter=";").replace(".", ","),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "old Mac line ends": table(lineterminator="\r"),
    "title and empty rows": 'Pilot, "March\n,,,\n\n' + table([[""] * 6, *ROWS[:2], [], HEADER, *ROWS[2:], [" "] * 6]),
    "letter case": table(
        [[*r[:2], r[2].upper(), r[3], r[4].title(), r[5]] for r in ROWS], [f" {h.title()}" for h in HEADER]
    ),
    "other columns": table([["x", *row[::-1], ""] for row in ROWS], ["note", *HEADER[::-1], ""]),
    "formatted numbers": table([[r[0], f"{r[1]}.0", r[2], f"{int(r[3]):,}", r[4], r[5] or "NA"] for r in ROWS]),
    "short rows": table([row if row[5] else row[:5] for row in ROWS]),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_data(parlour, exported, file, form):
    parlour("import", file(SAVED[form]))
    keys = "participant", "round", "action", "answer", "seconds", "low", "high"
    assert [tuple(step[key] for key in keys) for step in exported("steps.jsonl")] == EXPECTED
    assert [episode["end"] for episode in exported("episodes.csv")] == ["won", "open", "open"]


def test_another_encoding_can_be_named(parlour, exported, file):
    parlour("import --encoding cp1251", file(table([["Иван", *ROWS[0][1:]]]).encode("cp1251")))
    assert exported("participants.csv")[0]["participant"] == "Иван"


def test_every_fault_is_named_by_its_line_and_nothing_is_written(parlour, sql, file):
    faults = {
        "a,1,bigger,500,yes": None,
        "a,1,bigger,400,no": "from 501 to 1000",
        "b,1,equal,7,no": None,
        "b,1,equal,7,yes": "it is not 7",
        "c,1,equal,7,yes": None,
        "c,1,bigger,3,yes": "already won on line 6",
        "d,1,bigger,1000,yes": "the rules say",
        "e,1,smaller,5,no": "'smaller'",
        "f,1,bigger,5.5,no": "'5.5'",
        "g,1,bigger,1.000,no": "could be 1 or 1000",
        "h,1,bigger,5,maybe": "'maybe'",
        "i,1,bigger,5,no,-2": "'-2'",
        ",1,bigger,5,no": "participant is empty",
        "\x1b[31mj,1,bigger,5,no": "'\\x1b[31mj' holds a control character",
        "k,1,bigger,5,no,2,5": "more cells",
    }
    lines = parlour("import", file("\n".join([",".join(HEADER), *faults])), fails=True).err.splitlines()
    expected = [(number, words) for number, words in enumerate(faults.values(), 2) if words]
    for line, (number, words) in zip(lines[1:], expected, strict=True):
        assert f"line {number}:" in line and words in line
    assert sql("SELECT count(*) FROM players") == [(0,)]


def test_an_unreadable_row_causes_no_false_faults_in_the_rest_of_its_round(parlour, file):
    rows = [["a", "1", "bigger", "x", "no"], ["a", "1", "equal", "5", "yes"]]
    assert "1 fault." in parlour("import", file(table(rows)), fails=True).err


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no column"),
        (table([], HEADER[:4]), "no column 'answer'"),
        (table([]), "no rows"),
        (table([], [*HEADER, "Number"]), "two columns"),
        (b"PK\x03\x04", "Save it as CSV"),
        (table([]) + '"a,1,bigger,5,no\nb,1,bigger,5,no\n', "line 2"),
    ],
)
def test_files_that_are_not_such_a_table(parlour, file, content, words):
    assert words in parlour("import", file(content), fails=True).err


def test_a_file_seen_again_adds_only_its_new_rounds(parlour, sql, file):
    parlour("import", file(table()))
    assert "Skipped 3 rounds" in parlour("import", file(SAVED["UTF-16 with tabs"], "copy.txt")).out
    assert "Imported 1 round" in parlour("import", file(table([*ROWS, ["new", *ROWS[0][1:]]]))).out
    assert sql("SELECT count(*) FROM steps") == [(6,)]


def test_other_moves_under_a_known_round_need_another_study(parlour, sql, file):
    parlour("import", file(table()))
    other = file(table([["Zoë", "1", "bigger", "3", "yes"]]))
    assert "line 2: The study 'imported' already has round 1" in parlour("import", other, fails=True).err
    parlour("import --study second", other)
    assert sql("SELECT study FROM players WHERE name = 'Zoë' ORDER BY 1") == [("imported",), ("second",)]


def test_one_file_in_two_studies_is_counted_once(parlour, file):
    for study in "ab":
        parlour(f"import --study {study}", file(table()))
    result = parlour("analyze number --groups 1 --json").json
    assert (result["participants"], result["left_out"]) == (2, {"from a file that another study holds too": 3})
    assert parlour("analyze number --groups 1 --json --study b").json["participants"] == 2


def test_a_step_column_puts_sorted_rows_back_in_order(parlour, sql, file):
    rows = [["a", 1, "equal", 9, "yes", 10], ["a", 1, "bigger", 5, "yes", 2]]
    parlour("import", file(table(rows, [*HEADER[:5], "step"])))
    assert sql("SELECT action FROM steps ORDER BY step") == [(">5",), ("=9",)]


def test_exported_simulated_people_cannot_come_back_as_real(parlour, tmp_path):
    parlour("simulate number --players 1")
    parlour("export", tmp_path / "out")
    assert "only people's rounds" in parlour("import", tmp_path / "out/steps.csv", fails=True).err


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=60) | st.text('ab1,;"\n\r\0 ', max_size=40).map(str.encode))
def test_rubbish_is_refused_in_words(log, file, rubbish):
    with pytest.raises(ParlourError):
        import_file(log, file(table([]).encode() + rubbish), "study")
