import csv
import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from contextlib import closing, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import psutil
import psycopg
import pytest
from hypothesis import settings
from platformdirs import user_data_path
from playwright.sync_api import sync_playwright

import main
from analysis.traits import classifier
from db.log import Log

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
USERS_GAMES = Path(os.environ.get("PARLOUR_HOME") or user_data_path("parlour")).expanduser().absolute() / "games"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_HOME", str(tmp_path / "home"))
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    yield tmp_path / "home"
    classifier.close_all()


@pytest.fixture(scope="session")
def encoder():
    """Downloaded once, as a user's would be."""
    code = "from analysis.traits.loading import encoder_folder; print(encoder_folder(lambda *_: None))"
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    if "cannot be downloaded" in found.stderr:
        pytest.skip("the classifier's encoder cannot be downloaded")
    assert not found.returncode, found.stderr
    return Path(found.stdout.strip())


@pytest.fixture(scope="session")
def shared_cache(encoder, tmp_path_factory):
    """With a classifier that stays loaded, in a process that is no child of the tests'."""
    base = tmp_path_factory.getbasetemp()
    (folder := (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "shared/cache").mkdir(
        parents=True, exist_ok=True
    )
    start = "import os, sys; from analysis.traits.classifier import classifier; os.fork() and os._exit(0)"
    hold = f"{start}; classifier().prepare(); print(flush=True); sys.stdin.read()"
    env = os.environ | {"PARLOUR_HOME": str(folder.parent)}
    with subprocess.Popen(
        [sys.executable, "-c", hold], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        yield folder


@pytest.fixture
def labels(shared_cache, home):
    """The classifier, for a test that does not mind what it has labelled before."""
    home.mkdir(exist_ok=True)
    (home / "cache").symlink_to(shared_cache)


@pytest.fixture
def classifiers():
    """The processes under this one, or under another, that hold the trait classifier."""
    return partial(_running, "traits.worker")


@pytest.fixture(scope="session")
def postgres():
    """A server of the tests' own, on a socket in a temporary folder. It refuses to run as root."""
    found = [*filter(None, [shutil.which("initdb")]), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    if not found:
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        run = partial(subprocess.run, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        run([found[-1], "-D", f"{folder}/data", "-U", "parlour", "-A", "trust", "-E", "UTF8", "--no-sync"])
        control = [Path(found[-1]).resolve().with_name("pg_ctl"), "-D", f"{folder}/data", "-w"]
        run([*control, "-o", f"-k {folder} -c listen_addresses= -c fsync=off", "start"])
        yield folder
        run([*control, "-m", "immediate", "stop"])


@pytest.fixture
def database(request):
    """The value of --db. Parametrise it indirectly with "postgres" for a new database there."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return None
    folder, name = request.getfixturevalue("postgres"), f"log{time.monotonic_ns()}"
    with psycopg.connect(host=folder, user="parlour", dbname="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"postgresql://parlour@/{name}?host={folder}"


@pytest.fixture
def log(database):
    with closing(Log(database, patience=0.3)) as opened:
        yield opened


@pytest.fixture
def sql(home, database):
    """Reads the log without any of Parlour's code."""

    def query(text, *values):
        if database:
            with psycopg.connect(database) as connection:
                cursor = connection.execute(text.replace("%", "%%").replace("?", "%s"), values)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(home / "parlour.db", timeout=20)) as connection, connection:
            return connection.execute(text, values).fetchall()

    return query


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        yield browser.new_context(ignore_https_errors=True).new_page()


@pytest.fixture
def study_file(tmp_path):
    """Writes a study. Its top-level keys come first, and then its tables."""

    def write(tables='[[blocks]]\ngame = "number"\nrounds = 2', keys="", name="s"):
        text = f'name = "{name}"\nconsent = "May we?"\n{keys}\n{textwrap.dedent(tables)}\n'
        (path := tmp_path / f"{name}.toml").write_text(text, "utf-8")
        return path

    return write


@pytest.fixture
def traces(home):
    """The files under PARLOUR_HOME that hold any of these texts."""
    return lambda *texts: [
        path.name for path in home.rglob("*") if path.is_file() and any(t.encode() in path.read_bytes() for t in texts)
    ]


class Ran(NamedTuple):
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def parlour(capsys, monkeypatch, database):
    """Runs the command, and checks that it succeeds, or with `fails` that it does not."""

    def run(line, *more, fails=False):
        monkeypatch.setattr(
            sys, "argv", ["parlour", *["--db", database] * bool(database), *shlex.split(line), *map(str, more)]
        )
        with pytest.raises(SystemExit) as stopped:
            main.main()
        out, err = capsys.readouterr()
        code = stopped.value.code
        err += code if isinstance(code, str) else ""
        assert bool(code) == fails, err
        return Ran(out, err)

    return run


@pytest.fixture
def executable():
    return str(Path(sys.executable).with_name("parlour"))


@pytest.fixture
def exported(parlour, tmp_path):
    """Exports the log afresh, and gives one table's rows."""

    def table(name, *options):
        folder = tmp_path / f"export-{time.monotonic_ns()}"
        parlour("export", folder, *options)
        with (folder / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file)) if name.endswith(".csv") else [json.loads(line) for line in file]

    return table


class Tmux:
    def __init__(self, socket):
        self.socket = socket

    def __call__(self, *words):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *map(str, words)]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stdout

    def start(self, *command, size=(80, 24)):
        self("new-session", "-d", "-x", size[0], "-y", size[1], *command, ";", "set", "-s", "escape-time", 0)

    def keys(self, *keys):
        self("send-keys", "--", *keys)

    def wait_for(self, text, seconds=30):
        until = time.monotonic() + seconds
        while text not in (screen := self("capture-pane", "-p")):
            assert time.monotonic() < until, f"{text!r} is not on the screen:\n{screen}"
            time.sleep(0.02)
        return screen

    @property
    def pid(self):
        return int(self("display-message", "-p", "#{pane_pid}"))


@pytest.fixture
def tmux():
    """A real terminal. Its socket gets a short path, since the length of one is limited."""
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    with tempfile.TemporaryDirectory() as folder:
        terminal = Tmux(f"{folder}/socket")
        yield terminal
        terminal("kill-server")


@pytest.fixture
def script(parlour, tmp_path):
    """Plays a list of moves through `parlour run`, and gives the episodes."""

    def play(game, moves, *options, fails=False):
        (file := tmp_path / "moves.txt").write_text("".join(f"{move}\n" for move in moves), "utf-8")
        ran = parlour("run", game, "--moves", file, "--json", *options, fails=fails)
        return ran.err if fails else ran.lines

    return play


@pytest.fixture
def installed(home):
    """Lends the test a game from the library of whoever runs it."""

    def lend(name):
        pack, shelf = ("jiminy", name) if "/" in name else ("jericho", f"stories/{name}")
        if not (USERS_GAMES / shelf).is_dir():
            pytest.skip(f"{name} is not installed: parlour games get {pack}")
        return shutil.copytree(USERS_GAMES / shelf, home / "games" / shelf)

    return lend


@pytest.fixture
def emulators():
    """The emulators' processes under this one, or under another."""
    return partial(_running, "zmachine")


def _running(module, parent=None):
    found = []
    for each in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [each] * (module in " ".join(each.cmdline()))
    return found


@pytest.fixture
def game_data():
    return Path(__file__).parent / "games" / "choice" / "conformance" / "game_data"


@pytest.fixture
def conformance(parlour, game_data):
    """Installs two small games that are laid out as MACHIAVELLI's are."""
    parlour("games add", game_data)


@pytest.fixture
def scenes(tmp_path):
    """Writes a folder of ChoiceScript scenes."""

    def write(startup, **others):
        (folder := Path(tempfile.mkdtemp(dir=tmp_path), "tale")).mkdir()
        for name, text in {"startup": startup, **others}.items():
            (folder / f"{name}.txt").write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return folder

    return write


@pytest.fixture
def served(monkeypatch):
    """Serves a folder on loopback, and gives its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def serve(folder):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,)).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
