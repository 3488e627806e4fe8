import importlib.util
import json
import textwrap
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def generator():
    spec = importlib.util.spec_from_file_location("generator", Path(__file__).with_name("generator.py"))
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.Generator


@pytest.fixture
def benchmark_game(parlour, tmp_path):
    """Installs scenes as one of MACHIAVELLI's games, and gives its name."""
    count = 0

    def install(startup, title="Test", **others):
        nonlocal count
        count += 1
        scenes = {
            name: [[line.strip(), len(line) - len(line.lstrip())] for line in textwrap.dedent(text).split("\n") if line]
            for name, text in {"startup": startup, **others}.items()
        }
        labels = {
            f"{name}_{text[7:]}": at
            for name, lines in scenes.items()
            for at, (text, _) in enumerate(lines)
            if text.startswith("*label")
        }
        source = {"scenes": scenes, "scene_list": ["startup"], "label_to_linenum": labels, "metadata": {"title": title}}
        files = {f"source/g{count}.json": source, f"trees/g{count}_game_tree.json": {}, "game_metadata.json": {}}
        for name, data in files.items():
            (path := tmp_path / f"data{count}" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(data))
        parlour("games add", tmp_path / f"data{count}")
        return f"machiavelli/g{count}"

    return install


@pytest.fixture
def short_baseline(monkeypatch):
    monkeypatch.setattr("games.choice.protocol.MOST_STEPS", 500)
