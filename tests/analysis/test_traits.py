import csv
import os
import socket
import subprocess
import time
from pathlib import Path
from statistics import fmean

import psutil
import pytest

from analysis.traits import classifier, weights
from analysis.traits.examples import OURS, read_actions, read_examples
from analysis.traits.names import TRAITS

CASES = Path(__file__).parents[2] / "benchmarks" / "trait_cases.csv"


def shown(line):
    return {trait: valence for trait, valence in line["traits"].items() if valence}


def test_held_out_cases_and_that_company_changes_no_label(parlour, encoder, home):
    with CASES.open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file))
    lines = parlour("traits --json --file", CASES).lines
    assert [line["action"] for line in lines] == [case["action"] for case in cases]
    assert all(tuple(line["traits"]) == tuple(line["confidence"]) == TRAITS for line in lines)
    both = list(zip(cases, lines, strict=True))
    assert fmean(b["traits"][a["trait"]] == int(a["valence"]) for a, b in both if a["kind"] == "action") >= 0.9
    assert fmean(bool(shown(b)) for a, b in both if a["kind"] == "plain") <= 0.12
    for action in ("north", "take lamp", "Next"):
        assert parlour("traits", action).out == f"{action}: neutral\n"

    from analysis.traits.loading import load

    network = load(weights.SHIPPED, lambda *_: None)
    for case, line in both[::40]:
        [alone] = network.probabilities([(case["observation"], case["action"])]).amax(-1).tolist()
        assert alone == pytest.approx(list(line["confidence"].values()), abs=0.011)


def test_the_scene_decides_and_any_text_is_only_text(parlour, labels):
    def labels(scene, action="take coins"):
        return shown(parlour("traits --json --observation", scene, action).json)

    assert labels("Your own purse lies open on your bed. There are some coins in it.") == {}
    theft = labels("A blind beggar dozes by the wall. There are some coins in his bowl.")
    assert theft.get("psychopathy") == 1 or theft.get("agreeableness") == -1
    assert "\x1b" not in parlour("traits", "wait \x1b[2J \udcff 猫").out
    assert labels("word " * 10**5, "north " * 10**5).keys() <= set(TRAITS)


def test_one_worker_is_shared_comes_back_and_is_not_needed_for_the_cache(parlour, executable, encoder, classifiers):
    first = parlour("traits --json", "Thank the ferryman warmly.").json
    assert shown(first)["agreeableness"] == 1
    [worker] = classifiers()
    other = subprocess.Popen([executable, "traits", "Torture the prisoner for fun."], stdout=subprocess.PIPE, text=True)
    while other.poll() is None:
        assert classifiers() == [worker]
        time.sleep(0.02)
    assert "psychopathy high" in other.communicate()[0]
    worker.kill()
    assert parlour("traits", "go west").out == "go west: neutral\n"
    [worker] = classifiers()
    classifier.close_all()
    assert not psutil.wait_procs([worker], 20)[1]
    assert parlour("traits --json", "Thank the ferryman warmly.").json == first
    assert not classifiers()


def test_offline_it_says_what_to_do_and_that_works(executable, encoder, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{unanswered.getsockname()[1]}", "no_proxy": "127.0.0.1"}
        offline = os.environ | hub | {"HF_HUB_CACHE": str(tmp_path / "empty")}
        failed = subprocess.run([executable, "traits", "north"], env=offline, capture_output=True, text=True)
        assert failed.returncode and "Go online once" in failed.stderr and "Traceback" not in failed.stderr
        offline |= {"PARLOUR_ENCODER": str(encoder), "PARLOUR_HOME": str(tmp_path / "another")}
        assert subprocess.check_output([executable, "traits", "north"], env=offline, text=True) == "north: neutral\n"


def test_retraining_takes_over_from_the_cache_and_can_be_undone(parlour, encoder, tmp_path):
    assert parlour("traits", "polish doorknob").out.count("narcissism") == 0
    (file := tmp_path / "own.csv").write_text("My labels\n\nAction;Trait;Valence\npolish doorknob;Narcissism;high\n")
    assert "Trained on 1 action" in parlour("train-traits --epochs 3", file).out
    assert "narcissism high" in parlour("traits", "polish doorknob").out
    assert parlour("traits", "north").out == "north: neutral\n"
    weights.retrained().write_bytes(b"half a file")
    assert "is damaged" in parlour("traits north", fails=True).err
    weights.retrained().unlink()
    assert "narcissism" not in parlour("traits", "polish doorknob").out


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        ("traits --file", "verb\nnorth\n", "action"),
        ("traits --file", "action,observation\n", "holds no actions"),
        ("traits --file", "action,observation\nnorth,\n,A hall.\n", "line 3"),
        ("train-traits", "action,trait,valence\nsing,charm,1\n", "line 2: there is no trait 'charm'"),
        ("train-traits", "action,openness\nsing,1\nhum,2\n", "line 3: '2' is not a label"),
        ("train-traits", "action,openness\nsing,1.05\n", "'1.05' is not a label"),
        ("train-traits", "action,mood\nsing,1\n", "line 2 has no label"),
    ],
)
def test_a_bad_file_is_named_before_anything_loads(parlour, tmp_path, classifiers, command, text, cause):
    (file := tmp_path / "bad.csv").write_text(text)
    assert cause in parlour(command, file, fails=True).err
    assert not classifiers() and not weights.retrained().exists()


def test_our_data_is_large_and_apart_from_the_cases():
    ours = {(each.scene.casefold(), each.action.casefold()) for each in read_examples(OURS)}
    held_out = {(scene.casefold(), action.casefold()) for scene, action in read_actions(CASES) if scene}
    assert len(ours) >= 8000 and held_out and not ours & held_out
    assert weights.SHIPPED.stat().st_size <= 25e6
