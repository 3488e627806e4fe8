import csv
import json

import pytest

from common.errors import ParlourError
from db.exporting import export

NAMES = ["=1+1", "+x", "-x", "@x", "'x", "Zoë 李", 'a "b", c', "[/b]", "x'); DROP TABLE steps;--"]


def test_no_cell_can_run_and_the_exact_copy_is_exact(parlour, exported, tmp_path):
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        header = ["participant", "round", "question", "number", "answer"]
        csv.writer(file).writerows([header, *([name, 1, "equal", -5, "no"] for name in NAMES)])
    parlour("import", tmp_path / "in.csv")
    assert [row["participant"] for row in exported("participants.jsonl")] == NAMES
    rows = exported("steps.csv")
    assert [row["participant"] for row in rows] == [f"'{name}" for name in NAMES[:5]] + NAMES[5:]
    plain = {key: rows[0][key] for key in ("action", "question", "number", "answer", "low", "high")}
    assert plain == {"action": "'=-5", "question": "equal", "number": "-5", "answer": "no", "low": "1", "high": "1000"}


def test_the_codebook_explains_every_column(parlour, tmp_path):
    parlour("export", tmp_path / "out")
    codebook = (tmp_path / "out/codebook.md").read_text(encoding="utf-8")
    assert "apostrophe" in codebook and "|  |" not in codebook
    for table, section in zip(("participants", "episodes", "steps"), codebook.split("\n## ")[1:], strict=True):
        header = (tmp_path / f"out/{table}.csv").read_text().strip().split(",")
        assert [line.split("`")[1] for line in section.splitlines() if line.startswith("| `")] == header


def test_play_during_an_export_is_not_in_it(log, parlour, tmp_path):
    parlour("run number --agent halver")
    export(log, tmp_path / "out", progress=lambda *_: parlour("run number --agent random"))
    for table in "participants", "episodes", "steps":
        rows = map(json.loads, (tmp_path / f"out/{table}.jsonl").read_text().splitlines())
        assert {row["participant"] for row in rows} == {"halver"}


def test_a_failed_export_leaves_nothing(log, parlour, tmp_path):
    def fail(task, share):
        if "steps" in task:
            raise OSError(28, "No space left on device")

    parlour("run number --agent halver")
    with pytest.raises(ParlourError, match="No space"):
        export(log, tmp_path / "cwd/out", progress=fail)
    assert list((tmp_path / "cwd").iterdir()) == []


def test_nothing_is_overwritten(parlour, tmp_path):
    parlour("export", tmp_path / "out")
    (tmp_path / "out/steps.csv").write_text("edited")
    assert "in use" in parlour("export", tmp_path / "out", fails=True).err
    assert (tmp_path / "out/steps.csv").read_text() == "edited"


def test_one_study_alone(parlour, exported):
    parlour("simulate number --players 2 --study a")
    parlour("simulate number --players 3 --study b")
    assert {(row["study"], row["kind"]) for row in exported("steps.csv", "--study", "b")} == {("b", "simulated")}
    assert "The log has: a, b." in parlour("export out --study c", fails=True).err
