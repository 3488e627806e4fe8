"""Adding and downloading games."""

import os
import zipfile
from functools import partial
from hashlib import sha256
from pathlib import Path

import pytest

from games import downloading, library
from games.packs import PackFile, pack_files

STORY = (Path(library.__file__).with_name("bundled") / "lamplighter.z5").read_bytes()


def names():
    return [each.name for each in library.installed()[len(library.BUILT_IN) :]]


def test_a_folder_adds_what_can_be_played_and_names_what_cannot(parlour, tmp_path):
    (folder := tmp_path / "stories" / "more").mkdir(parents=True)
    (folder / "My Tale.Z5").write_bytes(STORY)
    (folder / "My Tale.walkthrough").write_text("read letter\r\ntake pole\r\n", "utf-16")
    (folder / "cut.z5").write_bytes(STORY[:999])
    (folder / "number.z5").write_bytes(STORY)
    said = parlour("games add", folder.parent).out
    assert "Added: my-tale." in said and "cut.z5 cannot be played" in said and "another game is called number" in said
    assert "Already there: my-tale." in parlour("games add", folder / "My Tale.Z5").out
    assert "my-tale" in parlour("games").out
    episode = parlour("run MY-TALE --agent walkthrough --json").json
    assert (episode["game"], episode["score"], episode["end"]) == ("my-tale", 4, "open")


def test_another_game_of_the_same_name_does_not_replace_the_first(parlour, tmp_path):
    (story := tmp_path / "tale.z5").write_bytes(STORY)
    parlour("games add", story)
    before = library.find("tale")
    story.write_bytes(STORY + b"\0")
    assert "another game is called tale" in parlour("games add", story, fails=True).err
    assert library.find("tale") == before


def test_an_archive_cannot_write_outside_the_library(parlour, tmp_path, home):
    with zipfile.ZipFile(archive := tmp_path / "pack.zip", "w") as pack:
        for member in (
            "../../../up.z5",
            f"{tmp_path}/absolute.z5",
            "a/b/fine.z5",
            "__MACOSX/._fine.z5",
            "../notes.txt",
        ):
            pack.writestr(member, STORY)
    parlour("games add", archive)
    assert names() == ["absolute", "fine", "up"]
    assert all(home / "games" in path.parents for path in tmp_path.parent.glob(f"{tmp_path.name}/**/*.z5"))


@pytest.mark.parametrize(
    ("name", "content", "said"), [("a.zip", b"no", "cannot be unpacked"), ("a.txt", b"hi", "is text")]
)
def test_what_holds_no_story_is_refused(parlour, tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    assert said in parlour("games add", tmp_path / name, fails=True).err
    assert "holds no story" in parlour("games add", os.getcwd(), fails=True).err


def test_a_missing_game_is_pointed_to(parlour):
    assert "`parlour games get jiminy`" in parlour("run jiminy/zork1 --agent random", fails=True).err
    assert "Did you mean lamplighter?" in parlour("run lamplihgter --agent random", fails=True).err


def test_the_packs_are_listed_whole():
    stories = [each.pack for each in pack_files() if each.title]
    assert (stories.count("jericho"), stories.count("jiminy")) == (57, 25)


@pytest.fixture
def mirror(served, tmp_path, monkeypatch):
    (folder := tmp_path / "served").mkdir()
    files = {"one.z5": STORY, "two.z5": STORY + b"\0"}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    listed = [PackFile("jericho", name, sha256(data).hexdigest(), name) for name, data in files.items()]
    monkeypatch.setattr(downloading, "pack_files", lambda: listed)
    return folder, served(folder)


def test_a_download_installs_the_pack_and_says_whose_it_is(parlour, mirror):
    assert "belong to their authors" in parlour("games get jericho --from", mirror[1]).out
    assert names() == ["one", "two"]


@pytest.mark.parametrize(
    ("damage", "said"), [(Path.unlink, "not found"), (partial(Path.write_bytes, data=STORY), "not the published")]
)
def test_a_failed_download_installs_nothing(parlour, mirror, home, damage, said):
    damage(mirror[0] / "two.z5")
    message = parlour("games get jericho --from", mirror[1], fails=True).err
    assert "Cannot download two.z5" in message and said in message
    assert not list(home.glob("games/**/*"))
