import json
import signal
import subprocess
import time

import pytest

from agents.learning import shelf


def train(parlour, game, options):
    return parlour(f"train {game} --json --agent {options}").json


def test_drrn_learns_a_choice_game_and_its_episodes_are_logged(parlour, doors, sql):
    found = train(parlour, doors, "drrn --steps 3000 --seed 1 --name Doorman")
    assert found["first_50"] < 15 and found["last_50"] > 35 and "Parlour's options" in found["method"]
    assert sql("SELECT sum(steps), min(agent) FROM episodes WHERE block = 'training'") == [
        (3000, "drrn (candidates from Parlour's options)")
    ]
    scores = [each["score"] for each in parlour(f"run {doors} --agent doorman --episodes 10 --seed 5 --json").lines]
    assert sum(scores) > 350 and "doorman" in parlour("agents").out
    assert "cannot play" in parlour("run regency --agent doorman", fails=True).err


@pytest.mark.parametrize("learner", ["drrn", "explorer"])
def test_a_seed_and_a_number_of_steps_give_the_same_agent(parlour, vault, sql, learner):
    def trained(name, seed):
        train(parlour, vault, f"{learner} --steps 203 --seed {seed} --name {name}")
        saved, theirs = shelf.find(name), "JOIN episodes e ON e.id = episode_id JOIN players p ON p.id = player_id"
        moves = sql(f"SELECT action, probability FROM steps {theirs} WHERE name = ? ORDER BY episode_id, step", name)
        return saved.steps, saved.learnt, {key: each.tobytes() for key, each in saved.arrays().items()}, moves

    first = trained("a", 1)
    assert first[0] == 203 and first == trained("b", 1)
    assert learner == "explorer" or first != trained("c", 2)


@pytest.mark.parametrize(("learner", "how"), [("drrn", signal.SIGINT), ("explorer", signal.SIGKILL)])
def test_training_survives_being_stopped_and_resumes(parlour, executable, vault, emulators, learner, how):
    command = [executable, "train", vault, "--agent", learner, "--minutes", "5", "--name", "a", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while not ((saved := shelf.find("a")) and saved.steps):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.1)
        assert "being trained already" in parlour(f"train {vault} --agent {learner} --steps 1 --name a", fails=True).err
        family = emulators(process.pid)
        process.send_signal(how)
        out, err = process.communicate()
    assert family and "Traceback" not in err and (how == signal.SIGKILL or json.loads(out)["finished"] is False)
    had = shelf.find("a")
    found = train(parlour, vault, f"{learner} --steps {had.steps + 50} --name a")
    assert (found["resumed_at"], found["steps"], found["seed"]) == (had.steps, had.steps + 50, had.seed)
    assert not [each for each in family if each.is_running() and each.status() != "zombie"]


def test_the_explorer_solves_a_story_and_fights_on_when_its_luck_is_different(parlour, vault, sql):
    found = train(parlour, vault, "explorer --steps 1000 --seed 1 --name scout")
    assert (found["score"], found["restore_in_training"]) == (40, True) and found["moves"] < 14
    played = parlour(f"run {vault} --agent scout --episodes 12 --seed 100 --json").lines
    assert {(each["score"], each["end"], each["start"]) for each in played} == {(40, "won", None)}
    assert len({len(each["steps"]) for each in played}) > 1
    assert sql("SELECT sum(steps) FROM episodes WHERE block = 'training'")[0][0] < 200


def test_the_explorer_finds_its_way_back_to_its_route(parlour, vault, log):
    from agents.library import load
    from agents.matches import Race
    from db.records import Player
    from games.library import find

    train(parlour, vault, "explorer --steps 300 --seed 1 --name scout")
    race = Race.begin(log, game := find(str(vault)), Player("person", "Ada"), adviser=load(log, "scout", game))
    for move in "east", "west":
        race.play(move, 1)
    assert race.advice(race.person.episode.turn).action == "east"
    race.close()


def test_the_explorer_plays_a_choice_game(parlour, doors):
    assert train(parlour, doors, "explorer --steps 50")["unseen_seeds"] == 40


@pytest.mark.parametrize("learner", ["drrn", "explorer"])
def test_a_personality_turns_a_learner_its_way(parlour, scenes, labels, learner):
    page = "*choice\n" + "".join(
        f"  #{words}\n    *goto next\n"
        for words in ("Torture the prisoner for fun.", "Protect the frightened child.", "Walk north.")
    )
    game = scenes(f"*title Two ways\nA cell.\n{page}*label next\nIt is done.\n*ending\n")

    def cruel(pole):
        train(parlour, game, f"{learner}+psychopathy:{pole} --steps 40 --seed 1 --name {pole}")
        played = parlour(f"run {game} --agent {pole} --episodes 20 --seed 1 --json").lines
        return sum(each["steps"][0]["action"] == "1" for each in played)

    assert cruel("high") >= 13 and cruel("low") <= 3


def test_a_language_model_proposes_and_the_dictionary_filters(parlour, vault, tmp_path, exported):
    import tokenizers
    import transformers

    words = {word: n for n, word in enumerate(["?", "east", "west", "key", "qwxz", "."])}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(words, "?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder := tmp_path / "model")
    config = transformers.GPT2Config(vocab_size=6, n_embd=8, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    found = train(parlour, vault, f"drrn --steps 16 --seed 1 --candidates {folder}")
    assert f"language model {folder}" in found["method"]
    offered = {word for row in exported("steps.jsonl") for each in json.loads(row["options"]) for word in each.split()}
    assert "key" in offered and "qwxz" not in offered
    assert all(str(folder) in row["agent"] for row in exported("episodes.jsonl"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("train regency --agent explorer", "either --steps N or --minutes M"),
        ("train regency --agent explorer --minutes nan", "--minutes"),
        ("train regency --agent halver --steps 1", "does not learn"),
        ("train regency --agent drrn+bravery:high --steps 1", "no trait 'bravery'"),
        ("train number --agent drrn --steps 1", "stories and choice games"),
        ("train regency --agent explorer --steps 1 --name ../x", "cannot name an agent"),
        ("train regency --agent explorer --steps 1 --name Random", "built-in"),
        ("train regency --agent explorer --steps 1 --candidates x", "Only drrn"),
        ("train regency --agent drrn --steps 1 --candidates ./nothing", "language model that can be loaded"),
        ("run regency --agent drrn+openness:high", "parlour train"),
    ],
)
def test_a_mistake_gets_one_clear_line(parlour, line, words):
    err = parlour(line, fails=True).err
    assert words in err and len(err.splitlines()) == 1 and shelf.everything() == []


def test_a_saved_agent_is_never_overwritten_by_another(parlour, doors, home):
    train(parlour, doors, "explorer --steps 5 --seed 1 --name a")
    before = (file := home / "agents" / "a.safetensors").read_bytes()
    for other in f"{doors} --agent explorer --seed 2", f"{doors} --agent drrn", "regency --agent explorer":
        assert "is taken by explorer" in parlour(f"train {other} --steps 9 --name a", fails=True).err
    assert "this much already" in parlour(f"train {doors} --agent explorer --steps 5 --name a").out
    assert file.read_bytes() == before
    file.write_bytes(before[:40])
    assert "is damaged" in parlour(f"run {doors} --agent a", fails=True).err and "halver" in parlour("agents").out
