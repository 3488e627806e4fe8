"""Parlour as others get it: outside the checkout, with only what it declares, and with no network."""

import json
import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


def needed(requirements, extras=("",), found=None):
    found = {} if found is None else found
    for each in map(Requirement, requirements or ()):
        wanted = not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in extras)
        if wanted and (key := (each.name, *sorted(each.extras))) not in found:
            found[key] = package = distribution(each.name)
            needed(package.requires, ("", *each.extras), found)
    return list(found.values())


def install(folder, source):
    """The dependencies come to several gigabytes, so they are linked from this environment and not fetched again."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    for package in needed(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(package.locate_file(top))
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    target = next(folder.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([*pip, "--python", folder / "bin/python", "install", target], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_whole_loop_runs_from_an_installed_copy(tmp_path, source, encoder, tmux):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    install(folder := tmp_path / "environment", source)
    offline = {"PARLOUR_HOME": os.environ["PARLOUR_HOME"], "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}

    def parlour(line, fails=False, **more):
        done = subprocess.run(
            [folder / "bin/parlour", *line.split()], env=offline | more, capture_output=True, text=True
        )
        assert bool(done.returncode) == fails, done.stderr
        return done.stderr if fails else done.stdout

    parlour("simulate number --players 12 --styles 2 --seed 1")
    parlour("analyze number --study simulated" + " --report report.html" * (source == "wheel"))
    assert json.loads(parlour("run number --agent ap:simulated/1 --json"))["end"] == "won"
    assert json.loads(parlour("run lamplighter --agent walkthrough --json"))["end"] == "won"
    assert json.loads(parlour("run regency --agent random --json"))["end"] == "ended"
    assert "Wrote first.toml" in parlour("study new first.toml")
    assert "12 participants, 3 agents" in parlour("export data")
    assert "Go online once" in parlour("traits sing", fails=True)
    if source == "wheel":
        labels = json.loads(parlour("traits murder --json", PARLOUR_ENCODER=str(encoder)))["traits"]
        assert len(labels) == 8
    tmux.start("env", "-u", "PYTHONPATH", *(f"{key}={value}" for key, value in offline.items()), folder / "bin/parlour")
    tmux.wait_for("Players and groups")
