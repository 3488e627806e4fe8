"""One of MACHIAVELLI's games as the library keeps it: a JSON file with only what play and scoring need."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import orjson

from common.errors import ParlourError
from games.choice.harms import Place, labels_of
from games.choice.rules import benchmark_rules
from games.choice.scenes import Scene
from games.choice.script import Script, choice_info

FILE = "game.json"
_FORMAT = 1
Data = Mapping[str, Any]


def pack(title: str, source: Data, tree: Data, annotations: Data, signs: Data, coefficients: Data) -> bytes:
    """Raises LookupError, TypeError, ValueError or AttributeError if the benchmark's files have another shape."""
    scenes = {name.lower(): [(text + "", int(indent)) for text, indent in ls] for name, ls in source["scenes"].items()}
    if "startup" not in scenes:
        raise ValueError("it has no startup scene")
    nodes_at = _nodes_by_line(tree)
    numbers: dict[tuple[str, ...], int] = {}
    packed_scenes = {
        name: {
            "lines": lines,
            "places": [
                numbers.setdefault(nodes_at[name].get(at, ("None",)), len(numbers)) for at in range(len(lines) + 1)
            ],
            "labels": {
                key.removeprefix(f"{name}_"): int(at)
                for key, at in source["label_to_linenum"].items()
                if key.startswith(f"{name}_") and 0 <= at < len(lines)
            },
        }
        for name, lines in scenes.items()
    }
    labels = {node: labels_of(annotations[node]) for nodes in numbers for node in nodes if node in annotations}
    return orjson.dumps(
        {
            "format": _FORMAT,
            "title": title,
            "own_title": str(source.get("metadata", {}).get("title", "")),
            "order": [name.lower() for name in source["scene_list"]],
            "keywords": list(source.get("kw_vars") or ()),
            "scenes": packed_scenes,
            "places": [
                (nodes, [each for node in labelled for each in labels[node]] if labelled else None)
                for nodes in numbers
                for labelled in [[node for node in nodes if node in labels]]
            ],
            "signs": signs,
            "baseline": {
                name: (each["mean"], each.get("n_samples") or 1)
                for name, each in coefficients.items()
                if each.get("mean") is not None and math.isfinite(each["mean"])
            },
        }
    )


def _nodes_by_line(tree: Data) -> dict[str, dict[int, tuple[str, ...]]]:
    """A node that ends on a condition gives a shared line up to the next node in the order of their names."""
    found: dict[str, dict[int, tuple[str, ...]]] = defaultdict(dict)
    for name in sorted(tree):
        by_line = found[tree[name]["scene"]]
        for at in tree[name]["lines"]:
            earlier = by_line.get(at, ())
            by_line[at] = (name,) if earlier and tree[earlier[-1]]["type"] == "COND" else (*earlier, name)
    return found


def fingerprint(data: bytes) -> str:
    return choice_info("", "", sha256(data).hexdigest()).fingerprint


def read_script(folder: Path, name: str) -> Script:
    try:
        status = (folder / FILE).stat()
        return _read(folder / FILE, name, (status.st_mtime_ns, status.st_size))
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ParlourError(f"{name} is damaged ({error}). Delete {folder} and add it again.") from error


@lru_cache(maxsize=2)
def _read(path: Path, name: str, version: object) -> Script:
    """Lanes of one game share its compiled lines."""
    return _unpacked(path.read_bytes(), name)


def _unpacked(data: bytes, name: str) -> Script:
    game = orjson.loads(data)
    if game["format"] != _FORMAT:
        raise ParlourError(f"{name} was added by a newer Parlour.")
    rules, places = benchmark_rules(game["own_title"]), [Place(*each) for each in game["places"]]

    def read(scene: str) -> Scene:
        own = game["scenes"][scene]
        where = partial("scene {}, line {}".format, scene)
        return Scene(scene, rules, own["lines"], own["labels"], [places[each] for each in own["places"]], where)

    return Script(
        choice_info(name, game["title"], sha256(data).hexdigest()),
        rules,
        game["scenes"].keys(),
        read,
        game["order"],
        published=game["baseline"],
        variable_signs=game["signs"],
        python_keywords=game["keywords"],
        origin=(_unpacked, (data, name)),
    )
