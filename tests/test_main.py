import json
import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("dance", "No such command"),
        ("run", "GAME"),
        ("run chess --agent random", "`parlour games` lists the games"),
        ("run number", "either"),
        ("run number --agent nobody", "halver"),
        ("run number --agent ap:none/1", "analyze"),
        ("run number --agent ap:", "ap:NAME/1"),
        ("run number --agent random --seed -1", "--seed"),
        ("run number --moves missing", "No such file"),
        ("import .", "directory"),
        ("replay 99", "no episode 99"),
        ("replay 99999999999999999999999", "no episode"),
        ("play number --as '\x1b[2Jx'", "\\x1b[2Jx' holds a control character"),
        ("play number --as ' '", "empty"),
        ("play number", "needs a terminal"),
        ("watch number" + " --agent halver" * 5, "room for 4"),
        ("simulate number --study '\u202ex'", "control character"),
        ("analyze number --include robots", "alongside"),
        ("analyze number --name n --study '\udcff'", "no study"),
        ("analyze number --method magic", "mixture"),
        ("analyze number --name a@1", "version"),
        ("--db mysql://user:secret@host/x agents", "mysql"),
        ("--db no/such/folder.db agents", "cannot be opened"),
        ("--db sqlite:// agents", "needs a file"),
    ],
)
def test_a_mistake_gets_one_clear_line(parlour, line, words):
    out, err = parlour(line, fails=True)
    assert words in err and len(err.splitlines()) == 1 and not out
    assert "\x1b" not in err and "secret" not in err


def test_another_log_and_nothing_in_the_working_directory(parlour, tmp_path, home):
    parlour(f"--db sqlite:///{tmp_path}/other.db run number --agent halver")
    assert parlour(f"--db {tmp_path}/other.db run number --agent halver --json").json["episode"] == 2
    assert not (home / "parlour.db").exists() and not list((tmp_path / "cwd").iterdir())
    assert parlour("games").out.startswith("number")


def test_a_reader_that_stops_early_causes_no_traceback(executable):
    done = subprocess.run(
        f"{executable} run number --agent halver --episodes 500 --json | head -c 1", shell=True, capture_output=True
    )
    assert (done.stdout, done.stderr) == (b"{", b"")


def test_playing_loads_nothing_heavy(log):
    script = """
import sys, main, db.log, tui.app, tui.screens.play, tui.screens.result, tui.screens.groups
db.log.Log()
print(*{"sklearn", "scipy", "pandas", "matplotlib", "torch", "transformers", "alembic"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


def test_names_survive_a_terminal_that_knows_only_ascii(executable):
    def run(*words):
        environment = os.environ | {"PYTHONIOENCODING": "ascii"}
        return subprocess.run([executable, *words], env=environment, capture_output=True, check=True).stdout

    assert b"Zo\\xeb" in run("simulate", "number", "--players", "8", "--study", "Zoë")
    assert json.loads(run("analyze", "number", "--study", "Zoë", "--json"))["name"] == "Zoë"
