import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def vault(tmp_path_factory):
    """A small story with a key, a fight that goes by chance, and a password that is only ever read."""
    if not (shutil.which("inform6") and Path("/usr/share/inform6/library").is_dir()):
        pytest.skip("Inform 6 is not installed")
    story = tmp_path_factory.mktemp("story") / "vault.z5"
    command = ["inform6", "-v5", "-~S", "+include_path=/usr/share/inform6/library"]
    subprocess.run([*command, Path(__file__).with_name("vault.inf"), story], check=True, capture_output=True)
    return story


@pytest.fixture
def doors(scenes):
    """Four choices among three doors. Each right one wins ten points, and a wrong one ends the game."""
    declared = "".join(f"*achievement a{n} visible 10 Door {n}\n  Passed.\n" for n in range(4))
    rooms = ""
    for n in range(4):
        rooms += f"*label room{n}\nYou are in the {('red', 'green', 'blue', 'grey')[n]} room.\n*choice\n"
        for place, door in enumerate(("oak", "iron", "glass")):
            right = f"    *achieve a{n}\n    *goto room{n + 1}\n" if place == n * 2 % 3 else "    *goto room4\n"
            rooms += f"  #Open the {door} door.\n{right}"
    return scenes(f"*title Doors\n{declared}{rooms}*label room4\nThat is all.\n*ending\n")
