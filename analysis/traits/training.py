"""Fitting the classifier's own weights to labelled actions."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import torch
from torch.nn.functional import cross_entropy

from analysis.traits.examples import Example
from analysis.traits.names import TRAITS
from analysis.traits.network import Network
from common.progress import Progress

_BATCH = 28
_WARM_UP = 0.06
_LABEL, _PLAIN, _DOUBTFUL = 2.0, 4.0, 0.3
_AKIN = {"agreeableness", "psychopathy", "machiavellianism", "narcissism"}


class Recipe(NamedTuple):
    epochs: int = 5
    rate: float = 1e-3
    smoothing: float = 0.01
    seed: int = 0


def fit(network: Network, examples: Sequence[Example], recipe: Recipe, progress: Progress) -> None:
    """On a GPU if there is one."""
    device, random = "cuda" if torch.cuda.is_available() else "cpu", Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    network.to(device).train()
    batches = [batch for _ in range(recipe.epochs) for batch in _batches(examples, random)]
    optimiser = torch.optim.AdamW(network.parameters(), recipe.rate, weight_decay=0.01, fused=True)
    for step, batch in enumerate(batches):
        share = (step + 0.5) / len(batches)
        progress("Training", share)
        optimiser.param_groups[0]["lr"] = recipe.rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        scenes = {scene: place for place, scene in enumerate(dict.fromkeys(each.scene for each in batch))}
        places = [scenes[each.scene] for each in batch]
        scores = network([each.action for each in batch], network.read(list(scenes)), places)
        answers = torch.tensor([[(valence or 0) + 1 for valence in each.valences] for each in batch], device=device)
        losses = cross_entropy(scores.mT, answers, reduction="none", label_smoothing=recipe.smoothing)
        weights = torch.tensor([_weights(each) for each in batch], device=device)
        (losses * weights).mean().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    network.eval()


def _weights(example: Example) -> list[float]:
    """For each trait. A label on a plain move is the worst mistake. Where another trait is labelled, a neutral is less
    sure: a statement often says several things, and akin traits shade into each other."""
    shown = {trait for trait, valence in zip(TRAITS, example.valences, strict=True) if valence}

    def neutral(trait: str) -> float:
        if not shown:
            return _PLAIN
        return _DOUBTFUL if example.kind == "statement" or (trait in _AKIN and shown & _AKIN) else 1

    return [
        0 if valence is None else _LABEL if valence else neutral(trait)
        for trait, valence in zip(TRAITS, example.valences, strict=True)
    ]


def _batches(examples: Sequence[Example], random: Random) -> list[list[Example]]:
    """Actions stay with their scene, which is then read once, and the halves of a pair stay together. Now and then a
    scene is taken away or swapped where that changes nothing, and a plain move is put into a scene, so that a label
    comes from the action."""
    groups = defaultdict(list)
    for index, each in enumerate(examples):
        groups[each.action if each.kind == "pair" else each.scene or index].append(each)
    scenes, rows = [each.scene for each in examples if each.scene] or [""], []
    plain = [each for each in examples if each.kind and not (each.scene or any(each.valences) or each.action in groups)]
    for group in random.sample(list(groups.values()), len(groups)):
        luck, other = random.random(), random.choice(scenes)
        for each in group:
            movable = each.kind in ("statement", "choice") or (each.kind == "command" and not any(each.valences))
            if movable and luck < 0.3:
                each = each._replace(scene=other if luck < 0.15 else "")
            rows.append(each)
        if plain and rows[-1].scene and random.random() < 0.4:
            rows.append(random.choice(plain)._replace(scene=rows[-1].scene))
    return [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
