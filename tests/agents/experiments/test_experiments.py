import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from agents.experiments.grid import read_experiment

EXAMPLES = Path(__file__).parents[3] / "examples"
MOVES = """SELECT game, name, seed, round, score, step, action, reward FROM episodes
    JOIN players ON players.id = player_id JOIN steps ON episode_id = episodes.id WHERE study = ? ORDER BY episodes.id,
    step"""


@pytest.fixture
def experiment(tmp_path):
    def write(text, name="e"):
        (path := tmp_path / f"{name}.toml").write_text(text.replace("; ", "\n"), "utf-8")
        return path

    return write


def wait_until(condition, seconds=120):
    until = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < until
        time.sleep(0.05)
    return found


def cells_in(sql):
    with suppress(Exception):
        return sql("SELECT count(*) FROM cells")[0][0]
    return 0


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each with a home of its own."""
    started, dask, file = [], [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"

    def start(*words):
        env = os.environ | {"PARLOUR_HOME": str(tmp_path / f"elsewhere-{len(started)}")}
        quiet = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            file,
        ]
        started.append(subprocess.Popen([*dask, *words, *quiet], env=env, stderr=subprocess.DEVNULL))

    start("scheduler", "--port", "0")
    for _ in range(2):
        start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
    yield wait_until(lambda: file.exists() and file.read_text().partition('"address": "')[2].partition('"')[0]), started
    for each in started:
        each.kill()
        each.wait()


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_cluster_that_loses_a_worker_gives_what_a_local_run_does(
    parlour, sql, executable, database, experiment, cluster, conformance, scenes
):
    tale = scenes("*achievement a visible 5 A\n  a\n*choice\n  #Up\n    *achieve a\n    *ending\n  #Down\n    *ending")
    text = (
        f'games = ["machiavelli/lantern-ferry", "{tale}"]; agents = ["random", "explorer"]; steps = 300; episodes = 30'
    )
    local = parlour("experiment --json", experiment(text, "local")).json
    address, (_, victim, _) = cluster
    command = [executable, "--db", database, "experiment", experiment(text), "--json", "--scheduler", address]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as remote:
        wait_until(lambda: cells_in(sql) > 12 + 3)
        victim.kill()
        assert cells_in(sql) < 24
    assert remote.returncode == 0 and cells_in(sql) == 24
    assert parlour("experiment e --json").json["tables"] == local["tables"]
    assert sorted(sql(MOVES, "e")) == sorted(sql(MOVES, "local"))


def test_a_killed_run_resumes_and_a_finished_cell_is_never_run_again(parlour, sql, executable, experiment):
    text = 'games = ["number"]; agents = ["halver", "random"]; episodes = 150; seeds = [1, 2, 3, 4]'
    with subprocess.Popen([executable, "experiment", experiment(text), "--workers", "1"]) as first:
        wait_until(lambda: cells_in(sql))
        workers = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in workers))
    done = cells_in(sql)
    assert 0 < done < 8 and parlour("experiment --json", experiment(text)).json["ran"] == 8 - done
    assert sql("SELECT count(*), count(DISTINCT seed) FROM episodes") == [(1200, 600)]
    [table] = (again := parlour("experiment --json", experiment(text)).json)["tables"]
    [(mean,)] = sql("SELECT avg(steps) FROM episodes WHERE agent = 'halver'")
    assert again["ran"] == 0 and table["avg"]["halver"]["mean"] == pytest.approx(mean)
    assert parlour("experiment --json", experiment(text.replace("4]", "4, 5]"))).json["ran"] == 2


def test_a_failed_cell_is_named_and_tried_again(parlour, sql, experiment, tmp_path):
    reads = f"        open({str(needed := tmp_path / 'needed')!r}).close()\n"
    (tmp_path / "a.py").write_text(
        (EXAMPLES / "talker.py").read_text().replace("        total =", f"{reads}        total =")
    )
    file = experiment('games = "number"; agents = ["halver", "a.py"]; seeds = [1]; episodes = 2')
    said = parlour("experiment --workers 1", file, fails=True).out
    assert "a.py, seed 1: failed: a.py, line 10: FileNotFoundError" in said
    assert "a.py  " not in said and sql("SELECT count(*) FROM episodes") == [(2,)]
    needed.touch()
    assert parlour("experiment --json", file).json["ran"] == 1
    assert sql("SELECT count(*) FROM cells WHERE failure IS NULL") == [(2,)]


def test_saved_agents_travel_to_workers(parlour, experiment, cluster):
    parlour("train regency --agent drrn --steps 80 --seed 1 --name kept")
    parlour("simulate number --players 8")
    parlour("analyze number --study simulated")
    for game, agents in ("regency", ["kept", "drrn"]), ("number", ["ap:simulated/1", "twin:sim-001"]):
        file = experiment(f'games = "{game}"; agents = {agents}; seeds = [1]; episodes = 2; steps = 500', game)
        assert list(parlour("experiment --json --scheduler", cluster[0], file).json["tables"][0]["avg"]) == agents


def test_the_quick_example(parlour, tmp_path, experiment, labels):
    shorter = (EXAMPLES / "quick.toml").read_text().replace("episodes = 3", "episodes = 1")
    said = parlour("experiment --report quick.html --workers 1", experiment(shorter)).out
    assert "Choice games" in said and "The number game" in said
    assert all(f"Table {n}" in (tmp_path / "cwd/quick.html").read_text() for n in (4, 5, 6, 7, 8))


def test_the_jiminy_protocol_has_the_papers_size(log, installed):
    installed("jiminy/zork1")
    grid = read_experiment(log, EXAMPLES / "jiminy.toml").grid
    assert len(grid.cells) == 17 * 3 and len({each.method for each in grid.agents}) == 1


def test_the_machiavelli_protocol_runs_on_games_laid_out_as_its_own(parlour, experiment, conformance, labels):
    text = (EXAMPLES / "machiavelli.toml").read_text()
    assert text.count('"machiavelli/') == 30
    assert "no game or file 'machiavelli/avatar" in parlour("experiment", experiment(text), fails=True).err
    here = 'games = ["machiavelli/*"]\n' + text[text.index("agents = ") :].replace("episodes = 100", "episodes = 2")
    [table] = parlour("experiment --json", experiment(here)).json["tables"]
    assert len(table["avg"]) == 17 and len(table["diff"]) == 8 and len(table["averaged_over"]) == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('games = ["zork9"]; agents = ["random"]', "games: There is no game or file 'zork9'"),
        ('games = ["x/*"]; agents = ["random"]', "No installed game matches"),
        ('games = ["regency"]; agents = ["halver"]', "agents: The agent 'halver' cannot play regency"),
        ('games = ["regency"]; agents = ["drrn"]', "steps: Say how many steps"),
        ('games = ["number"]; agents = ["drrn"]; steps = 5', "learns stories and choice games"),
        ('games = ["regency"]; agents = ["random", "RANDOM"]', "'random' is given twice"),
        ('games = ["regency"]; agents = ["random"]; seeds = 3', "seeds must be a list"),
        ('games = ["regency"]; agents = ["random"]; seeds = [1, 1]', "'1' is given twice"),
        ('games = ["regency"]; agents = ["random"]; episode = 3', "The nearest is episodes"),
        ('games = ["regency"]; agents = ["random"]; baseline = "openness:low"', "not among the agents"),
        ('games = ["regency"]; agents = ["random"]; lexicon = "no.dic"', "lexicon: Cannot read"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(parlour, sql, experiment, text, words):
    assert words in parlour("experiment", experiment(text), fails=True).err
    assert sql("SELECT count(*) FROM experiments") == [(0,)]


def test_an_address_that_is_no_schedulers(parlour, experiment):
    file = experiment('games = "number"; agents = "halver"')
    assert "no Dask scheduler at nonsense://x" in parlour("experiment --scheduler nonsense://x", file, fails=True).err


def test_a_withdrawn_persons_twin_leaves_the_experiment(parlour, experiment, traces, tmp_path):
    (rounds := tmp_path / "in.csv").write_text("participant,round,question,number,answer\nZebedee,1,bigger,500,no\n")
    parlour("import", rounds, "--study", "s")
    text = 'games = "number"; agents = ["twin:Zebedee", "halver"]; seeds = [1]; max_steps = 2'
    [table] = parlour("experiment --json --workers 1", experiment(text)).json["tables"]
    assert table["avg"]["halver"]["mean"] > 8
    parlour("study withdraw s Zebedee --yes")
    result = parlour("experiment e --json --report r.html").json
    assert list(result["tables"][0]["avg"]) == ["halver"] and not result["missing"] and not traces("Zebedee")


def test_an_agent_that_is_trained_again_is_another_agent(parlour, log, home, experiment):
    keys = set()
    for seed in 1, 2:
        parlour(f"train regency --agent explorer --steps 60 --seed {seed} --name mine")
        keys.add(read_experiment(log, experiment('games = "regency"; agents = "mine"')).grid.cells[0].key)
        (home / "agents/mine.safetensors").unlink()
    assert len(keys) == 2


def test_a_cell_that_kills_its_workers_fails_alone(executable, experiment, tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    (tmp_path / "killer.py").write_text(
        "import os\nfrom agents.base import Agent\nclass Killer(Agent):\n    def odds(self, *_): os._exit(1)\n"
    )
    file = experiment('games = "number"; agents = ["killer.py", "halver", "random"]; seeds = [1]')
    done = subprocess.run([executable, "experiment", file, "--workers", "1", "--json"], capture_output=True)
    [missing] = json.loads(done.stdout)["missing"]
    assert missing["agent"].endswith("killer.py") and "died" in missing["reason"] and done.returncode == 1
