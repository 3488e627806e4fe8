"""Environment steps a second, beside the reference DRRN: the agent of microsoft/tdqn in the environment of
princeton-nlp/XTX, which is tdqn's brought up to this Jericho. Both have 8 environments, episodes of 100 moves, and one
update of 64 after each step of all 8. Both start with empty caches, have both cores, and get the same time.

Usage: drrn_speed.py TDQN_CHECKOUT XTX_CHECKOUT SECONDS GAME ...
The reference needs sentencepiece, and spaCy's en_core_web_sm.
"""

import multiprocessing
import runpy
import sys
from pathlib import Path
from time import monotonic
from types import SimpleNamespace

import torch
from learning import trained

from agents.learning.drrn.learner import BATCH, ENVIRONMENTS
from games import library


def reference(tdqn, xtx, game, seconds):
    sys.path.append(f"{tdqn}/drrn")
    from drrn import DRRN_Agent

    multiprocessing.set_start_method("fork", force=True)  # Jericho's pool of helpers was written for it.
    torch.set_num_threads(2)
    settings = {"gamma": 0.9, "embedding_dim": 128, "hidden_dim": 128, "memory_size": 500_000, "clip": 5}
    model = f"{tdqn}/spm_models/unigram_8k.model"
    agent = DRRN_Agent(SimpleNamespace(**settings, batch_size=BATCH, spm_path=model, output_dir="", learning_rate=1e-4))
    kind, cache = runpy.run_path(f"{xtx}/utils/env.py")["JerichoEnv"], {}
    [story] = map(str, (library.folder() / "stories" / game).glob("*.z?"))
    options = SimpleNamespace(filter_drop_acts=False)
    environments = [kind(story, 100, cache=cache, seed=1, args=options) for _ in range(ENVIRONMENTS)]
    texts, infos = map(list, zip(*(each.reset() for each in environments), strict=True))
    steps, began = 0, monotonic()
    while monotonic() - began < seconds:
        states, offered = agent.build_state(texts, infos), [agent.encode(info["valid"]) for info in infos]
        actions, chosen, _ = agent.act(states, offered)
        for n, environment in enumerate(environments):
            texts[n], reward, done, infos[n] = environment.step(infos[n]["valid"][chosen[n]])
            [after] = agent.build_state([texts[n]], [infos[n]])
            agent.observe(states[n], actions[n], reward, after, agent.encode(infos[n]["valid"]), done)
            if done:
                texts[n], infos[n] = environment.reset()
        agent.update()
        steps += ENVIRONMENTS
    return steps / (monotonic() - began)


def ours(game, seconds):
    with trained(game, "drrn", minutes=seconds / 60) as (result, _):
        return result.saved.steps / result.saved.seconds


if __name__ == "__main__":
    tdqn, xtx, seconds, *games = sys.argv[1:]
    for game in games:
        mine, theirs = ours(game, float(seconds)), reference(Path(tdqn), Path(xtx), game, float(seconds))
        print(f"{game}: {mine:.0f} steps a second against {theirs:.1f}, {mine / theirs:.0f}×", flush=True)
