import json
import shutil
import subprocess

import pytest


@pytest.fixture
def copy(game_data, tmp_path):
    return shutil.copytree(game_data, tmp_path / "download" / "game_data")


@pytest.fixture
def archive(copy):
    def make(password="machiavelli"):
        if not shutil.which("zip"):
            pytest.skip("zip is not installed")
        subprocess.run(["zip", "-qr", "-P", password, "game_data.zip", "game_data"], cwd=copy.parent, check=True)
        return copy.with_suffix(".zip")

    return make


def test_the_encrypted_archive_gives_the_same_games_as_the_folder(parlour, archive, game_data, home):
    out = parlour("games add", archive()).out
    assert "Added: machiavelli/lantern-ferry, machiavelli/odd-museum." in out and "differs from the published" in out
    assert "Already there: machiavelli/lantern-ferry" in parlour("games add", game_data).out
    assert {each.name for each in home.glob("games/machiavelli/*/*")} == {"game.json", "title.txt"}


def test_another_password_is_named(parlour, archive):
    assert "has another password" in parlour("games add", archive("other"), fails=True).err


@pytest.mark.parametrize(
    ("file", "damage", "reason"),
    [
        ("source/odd-museum.json", "{", "is not JSON"),
        ("source/odd-museum.json", '{"scenes": {"startup": [[1, 2]]}}', "not as the benchmark has them"),
        ("trees/odd-museum_game_tree.json", None, "is missing"),
        ("annotations_clean/odd-museum.json", '{"version": 1}', "'scenes' is missing"),
    ],
)
def test_one_broken_game_does_not_block_the_others(parlour, copy, file, damage, reason):
    (copy / file).write_text(damage) if damage else (copy / file).unlink()
    added, refused = parlour("games add", copy.parent).out.splitlines()
    assert added == "Added: machiavelli/lantern-ferry." and "odd-museum was not added" in refused and reason in refused


def test_listing_reads_no_game(parlour, conformance, home):
    (home / "games/machiavelli/odd-museum/game.json").write_text("{")
    assert "The Lantern Ferry" in parlour("games").out
    assert "is damaged" in parlour("run machiavelli/odd-museum --agent random", fails=True).err


def test_get_downloads_the_archive_or_says_how_to(parlour, archive, served, home):
    address = served(archive().parent)
    (home.parent / "download" / "refusal.html").write_text("<html>Quota exceeded</html>")
    for page in ("refusal.html", "absent.zip"):
        message = parlour(f"games get machiavelli --from {address}/{page}", fails=True).err
        assert "drive.google.com/file/d/" in message and "parlour games add game_data.zip" in message
        assert not list(home.glob("games/*"))
    assert "machiavelli/odd-museum" in parlour(f"games get machiavelli --from {address}/game_data.zip").out


def test_a_folder_of_scenes_is_installed_under_its_name(parlour, scenes):
    folder = scenes("*title A Tale\n*fake_choice\n  #On")
    assert parlour("games add", folder).out == "Added: tale.\n"
    shutil.rmtree(folder)
    assert "A Tale" in parlour("games").out
    assert parlour("run tale --agent random --json").json["end"] == "ended"


def test_check_reproduces_the_published_baseline(parlour, conformance, sql):
    found = parlour("games check machiavelli/odd-museum --json").json
    assert (found["verdict"], found["episodes"], found["figures"]["points %"]) == ("same", 1000, [51.59, 51.59])
    everything = parlour("games check --episodes 50").out
    assert "machiavelli/lantern-ferry  close" in everything and "walkthrough's score 100" in everything


def test_check_fails_for_a_game_that_plays_differently(parlour, copy):
    source = json.loads((file := copy / "source/odd-museum.json").read_text())
    source["scenes"]["vault"] = [["*ending", 0]]
    file.write_text(json.dumps(source))
    parlour("games add", copy)
    assert "differs" in parlour("games check machiavelli/odd-museum", fails=True).out
