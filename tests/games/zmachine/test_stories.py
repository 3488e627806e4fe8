"""Score, place and ending, from stories that Jericho does not recognise and from those that it does."""

import struct
from pathlib import Path

import pytest

from games import library

BUNDLED = Path(library.__file__).with_name("bundled")


def blorb(kind, code):
    chunks = b"".join(
        k + struct.pack(">I", len(d)) + d + bytes(len(d) % 2) for k, d in ((b"AUTH", b"odd"), (kind, code))
    )
    return b"FORM" + struct.pack(">I", len(chunks) + 4) + b"IFRS" + chunks


@pytest.mark.parametrize("version", [3, 4, 5, 8])
@pytest.mark.parametrize("wrapped", [False, True])
def test_each_version_bare_or_in_a_blorb(script, compiled, tmp_path, version, wrapped):
    story = compiled("plain.inf", version)
    if wrapped:
        (tmp_path / "plain.zblorb").write_bytes(blorb(b"ZCOD", story.read_bytes()))
    [episode] = script(tmp_path / "plain.zblorb" if wrapped else story, ["dig", "", "dig", "never played"])
    assert [step["state"] for step in episode["steps"]] == [
        {"place": "Garden", "score": 2 * moves, "moves": moves} for moves in range(3)
    ]
    assert [step["reward"] for step in episode["steps"]] == [2, 2, 2]
    assert (episode["score"], episode["end"]) == (6, "won")


@pytest.mark.parametrize(("move", "end", "score"), [("leap", "lost", 3), ("triumph", "won", 10), ("advice", "open", 3)])
def test_endings(script, hazards, move, end, score):
    [episode] = script(hazards, ["take coin", move])
    assert (episode["end"], episode["score"]) == (end, score)


def test_an_opening_pause_is_passed_and_a_menu_takes_keys(script, hazards):
    [episode] = script(hazards, ["choose", "x", "2", "choose", "down"], "--options")
    steps = episode["steps"]
    assert "Press SPACE" in steps[0]["observation"] and "A hall." in steps[0]["observation"]
    assert [step["state"].get("input") for step in steps] == [None, "key", "key", None, "key"]
    assert (steps[2]["answer"], steps[4]["answer"]) == ("Green.", "Downwards.")
    assert steps[1]["options"] == ["", "1", "2", "down"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda code: b"", "it is empty"),
        (lambda code: code[:40], "it is truncated, to 40 bytes"),
        (lambda code: code[:50_000], "it is truncated, to 50,000 of its"),
        (lambda code: b"Glul" + code, "it is a Glulx game"),
        (lambda code: blorb(b"GLUL", code), "it is a Glulx game"),
        (lambda code: blorb(b"ZCOD", code)[:9000], "it is truncated"),
        (lambda code: b"Once upon a time.\n" * 99, "it is text"),
        (lambda code: b"\x06" + code[1:], "it is for version 6"),
        (lambda code: b"\x05" + bytes(999), "its header is damaged"),
        (lambda code: code[:0x4000] + bytes(len(code) - 0x4000), "it crashes or hangs as it starts"),
    ],
)
def test_what_is_no_story_is_refused_by_name(parlour, tmp_path, change, reason):
    (story := tmp_path / "odd.z5").write_bytes(change((BUNDLED / "lamplighter.z5").read_bytes()))
    message = parlour("run --agent random", story, fails=True).err
    assert message.startswith("odd") and f"cannot be played: {reason}" in message


@pytest.mark.parametrize("seed", [[], ["--seed", 77]])
def test_the_bundled_story_can_be_won(parlour, seed):
    episode = parlour("run lamplighter --agent walkthrough --json", *seed).json
    assert (episode["score"], episode["end"]) == (100, "won")
    assert len({step["state"]["place"] for step in episode["steps"]}) >= 12


def test_the_bundled_story_file_plays_as_its_source_does(script, compiled):
    moves = (BUNDLED / "lamplighter.walkthrough").read_text().splitlines()
    ours, fresh = (
        script(game, moves, "--seed", 1)[0] for game in ("lamplighter", compiled(BUNDLED / "lamplighter.inf"))
    )
    assert [step["answer"] for step in ours["steps"]] == [step["answer"] for step in fresh["steps"]]


@pytest.mark.parametrize(
    ("name", "score"), [("zork1", 350), ("zork2", 400), ("tryst205", 350), ("afflicted", 75), ("theatre", 47)]
)
def test_published_walkthroughs_recognised_and_padded(parlour, script, installed, tmp_path, name, score):
    [story] = installed(name).glob("*.z?")
    episode = parlour(f"run {name} --agent walkthrough --json").json
    assert (episode["score"], episode["end"]) == (score, "won")
    (padded := tmp_path / story.name).write_bytes(story.read_bytes() + bytes(8))
    [again] = script(padded, [step["action"] for step in episode["steps"]], "--seed", episode["seed"])
    assert (again["score"], again["end"]) == (None if name == "afflicted" else score, "won")
