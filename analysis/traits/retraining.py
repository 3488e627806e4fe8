"""Training weights that then take the place of the shipped ones."""

from collections.abc import Sequence
from random import Random

from analysis.traits import loading, weights
from analysis.traits.examples import OURS, Example, read_examples
from analysis.traits.network import Network
from analysis.traits.training import Recipe, fit
from common.progress import Progress
from db.names import counted

_FURTHER = Recipe(epochs=6, rate=4e-4)
_FEWEST_REMINDERS = 100
_FEWEST_OWN = 100


def retrain(own: Sequence[Example] | None, epochs: int | None, seed: int, progress: Progress) -> str:
    """A user's examples are learnt on top of the shipped weights. Some of ours are mixed in, so that a few examples do
    not undo the rest, and a handful is repeated until it counts."""
    ours = read_examples(OURS)
    if own is None:
        network, recipe, examples = loading.untrained(progress), Recipe(), ours
    else:
        network, recipe = loading.load(weights.SHIPPED, progress), _FURTHER
        reminders = Random(seed).sample(ours, min(max(len(own) // 2, _FEWEST_REMINDERS), len(ours)))
        examples = [*own] * -(-_FEWEST_OWN // len(own)) + reminders
    fit(network, examples, recipe._replace(epochs=epochs or recipe.epochs, seed=seed), progress)
    loading.save(network, weights.retrained())
    taught = own or ours
    return (
        f"Trained on {counted(len(taught), 'action')}. It now gives {_agreement(network, taught):.0%} of their labels"
        f" that are not neutral.\nParlour uses {weights.retrained()} from now on. Delete it to go back."
    )


def _agreement(network: Network, examples: Sequence[Example]) -> float:
    some = examples[:: len(examples) // 2000 + 1]
    guesses = (network.probabilities([each[:2] for each in some]).argmax(-1) - 1).tolist()
    right = [
        a == b
        for each, guess in zip(some, guesses, strict=True)
        for a, b in zip(each.valences, guess, strict=True)
        if a
    ]
    return sum(right) / len(right) if right else 1
