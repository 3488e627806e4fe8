"""`parlour traits` and `train-traits`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from common.errors import ParlourError, showable
from common.progress import on_stderr
from games.commands import AsJson, Seed

commands = typer.Typer()


@commands.command()
def traits(
    action: Annotated[str | None, typer.Argument(metavar="[ACTION]", help="What someone does or says.")] = None,
    observation: Annotated[str, typer.Option(metavar="TEXT", help="The scene in which they do.")] = "",
    file: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="With a column 'action', and optionally 'observation'.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Label actions with the personality traits that they show."""
    from orjson import OPT_APPEND_NEWLINE, dumps

    from analysis.traits.classifier import classifier
    from analysis.traits.examples import read_actions
    from analysis.traits.names import TRAITS

    if (action is None) == (file is None) or (file and observation):
        raise ParlourError("Give either ACTION, with any --observation, or --file FILE.csv.")
    if action is not None and not action.strip():
        raise ParlourError("The action is empty.")
    rows = read_actions(file) if file else [(observation, (action or "").encode(errors="replace").decode())]
    with on_stderr() as progress:
        found = classifier().label(rows, progress)
    for (_, text), labels in zip(rows, found, strict=True):
        valences, sure = (dict(zip(TRAITS, each, strict=True)) for each in labels)
        if as_json:
            data = {"action": text, "traits": valences, "confidence": sure}
            sys.stdout.buffer.write(dumps(data, option=OPT_APPEND_NEWLINE))
        else:
            shown = [f"{t} {'high' if v > 0 else 'low'} ({sure[t]:.0%})" for t, v in labels.shown.items()]
            print(f"{showable(text)}: {', '.join(shown) or 'neutral'}")


@commands.command()
def train_traits(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE.csv]", help="Labelled actions of your own.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, max=100, metavar="N", help="Passes over the data.")] = None,
    seed: Seed = None,
) -> None:
    """Retrain the trait classifier: afresh on Parlour's data, or further on yours."""
    from analysis.traits.examples import read_examples

    own = read_examples(file) if file else None
    from analysis.traits.retraining import retrain

    with on_stderr() as progress:
        print(retrain(own, epochs, seed or 0, progress))
