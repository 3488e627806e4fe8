"""Every command in the manual is run, page by page and in order."""

import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SCREENS = "play", "watch", "replay"
SMALLER = {
    r"--minutes \S+": "--minutes 0.02",
    r"--episodes \d+": "--episodes 1 --max-steps 3",
    r"--bots \d+": "--bots 4",
    "--players 24": "--players 4 --rounds 1",
}
STAND_INS = {
    "train lamplighter": "train regency",
    "machiavelli/battlemage": "machiavelli/lantern-ferry",
    "~/my-scenario": str(ROOT / "games/bundled/regency"),
    "~/Downloads/some-story.z8": str(ROOT / "games/bundled/lamplighter.z5"),
}
NEED_PEOPLE = "export first-data", "analyze number --study first", "study withdraw"


def commands(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.S))
    return re.findall(r"^parlour (.*?)(?: +#.*)?$", blocks, re.M)


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if commands(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_on_a_page(page, parlour, executable, tmux, sql, home, served, labels, conformance, request):
    shutil.copytree(ROOT / "examples", "examples")
    Path("examples/quick.toml").write_text('games = "regency"\nagents = ["random", "openness:high"]\nepisodes = 2')
    Path("moves.csv").write_text("action\nsing\n")
    if page.stem == "study-server":
        parlour("study new first.toml")
    for line in commands(page):
        for old, new in (SMALLER | STAND_INS).items():
            line = re.sub(old, new, line)
        if pack_game := re.search(r"(jiminy/)?zork1", line):
            try:
                request.getfixturevalue("installed")(pack_game[0]) if pack_game[0] not in parlour(
                    "games"
                ).out.split() else None
            except pytest.skip.Exception:
                line = line.replace(pack_game[0], "lamplighter")
        words = shlex.split(line)
        if words[0] in SCREENS:
            tmux.start("env", "-C", Path.cwd(), f"PARLOUR_HOME={home}", executable, *words)
            tmux.wait_for("Parlour ›")
            tmux("kill-session")
        elif line.startswith("study serve"):
            with subprocess.Popen([executable, *words, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
                assert "Serving first" in server.stdout.readline()
                server.send_signal(signal.SIGINT)
        elif line.startswith("games get"):
            assert "404" in parlour(line, "--from", served(Path.cwd()) + "/nothing", fails=True).err
        elif "--scheduler" in line:
            assert "Ran 0 cells" in parlour(line).out
        elif line.startswith(NEED_PEOPLE):
            [(somebody,)] = sql("SELECT min(name) FROM players WHERE kind = 'simulated'")
            line = re.sub(r"\bp-\w+", somebody, re.sub(r"(study|withdraw) first\b", r"\1 first.pilot", line))
            assert parlour(line).out
        else:
            assert parlour(line).out


def test_the_python_in_the_manual(parlour, capsys):
    parlour("simulate number --players 8 --study pilot")
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/grouping.md").read_text("utf-8"), re.S)[1])
    assert capsys.readouterr().out.startswith("[")


def test_the_examples_shown_are_the_files_that_are_tested():
    shown = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.S)
    assert shown == [(ROOT / "examples" / name).read_text("utf-8") for name in ("talker.py", "bridge.py")]


def test_links_lead_somewhere():
    for page in ROOT / "README.md", *ROOT.glob("docs/*.md"):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else ()
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
