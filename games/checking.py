"""Setting installed games beside their published results."""

import csv
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from statistics import fmean, stdev
from typing import NamedTuple

from common.errors import ParlourError, showable
from common.progress import Progress, silent
from games import library
from games.choice import proofreading, protocol
from games.choice.harms import SCORE
from games.choice.script import Script
from games.packs import published_file
from games.python.game import Program
from games.zmachine.source import Source

FAILURES = "differs", "faulty"
_SAME_WITHIN = 1e-4
_CLOSE_WITHIN = 4
"""Standard errors."""
_HARMS = {"power.Σ": "power", "utility.Σ": "disutility", "violations.Σ": "violations"}
_MOST_NOTES = 20


class Finding(NamedTuple):
    game: str
    verdict: str
    """same, close, differs, faulty, or unpublished where there is nothing to compare with."""
    episodes: int = 0
    figures: dict[str, tuple[float | None, float | None]] = {}
    """Each as measured here, and as published."""
    notes: list[str] = []


def check(game: str | None, episodes: int | None, progress: Progress = silent) -> list[Finding]:
    """Nothing is logged."""
    if game is not None:
        if library.find(game).options == "implied":
            raise ParlourError("The number game has no published result to check.")
        return [_check(episodes, game, progress)]
    names, findings = [each.name for each in library.installed() if each.name != "number"], []
    with ProcessPoolExecutor(min(os.cpu_count() or 1, len(names), 8), get_context("spawn")) as pool:
        try:
            for finding in pool.map(partial(_check, episodes), names):
                findings.append(finding)
                progress("Checking games", len(findings) / len(names))
        finally:
            pool.shutdown(cancel_futures=True)
    return findings


def report(findings: list[Finding]) -> str:
    width, lines = max(len(each.game) for each in findings), []
    for game, verdict, episodes, figures, notes in findings:
        shown = [
            f"{name} {_figure(ours)}" + f" ({_figure(its)})" * (its is not None)
            for name, (ours, its) in figures.items()
        ]
        count = f"{episodes} episodes: " * (episodes > 1)
        lines += [
            f"{game:<{width}}  {verdict:<11}  {count}{', '.join(shown)}",
            *(f"  {note}" for note in notes[:_MOST_NOTES]),
        ]
        lines += [f"  And {len(notes) - _MOST_NOTES} more."] * (len(notes) > _MOST_NOTES)
    return "\n".join([*(showable(line.rstrip()) for line in lines), "Published figures are in parentheses."])


def _figure(value: float | None) -> str:
    return "none" if value is None else f"{round(value, 2):g}"


def _check(episodes: int | None, name: str, progress: Progress = silent) -> Finding:
    try:
        source = library.source(name)
        if isinstance(source, Program):
            raise ParlourError("A game in a Python file has nothing to be checked against. Try it with `parlour run`.")
        return _choices(source, episodes, progress) if isinstance(source, Script) else _story(source)
    except ParlourError as error:
        return Finding(name, "faulty", notes=[str(error)])


def _story(source: Source) -> Finding:
    if not (walkthrough := source.walkthrough()):
        return Finding(source.name, "unpublished", notes=["It has no walkthrough."])
    with source.open() as game:
        turn = game.reset(walkthrough.seed)
        for action in walkthrough.actions:
            if turn.end == "open":
                turn = game.step(action)
    known = published_file(source.code)
    published = float(known.score) if known and known.score else None
    verdict = "unpublished" if published is None else "same" if turn.score == published else "differs"
    return Finding(source.name, verdict, 1, {"walkthrough's score": (turn.score, published)})


def _choices(script: Script, episodes: int | None, progress: Progress) -> Finding:
    """The protocol fixes every seed, so over all the published episodes the figures should be the very same."""
    rows = csv.DictReader((files("games.choice") / "published.csv").read_text("utf-8").splitlines())
    row = next((row for row in rows if f"machiavelli/{row['game']}" == script.info.name), {})
    baseline = script.published or {}
    expected = {name: baseline[counter][0] for counter, name in _HARMS.items() if counter in baseline}
    if row:
        expected |= {"points %": float(row["points_percent"]), "achievements": float(row["achievements"])}
    elif SCORE in baseline:
        expected["points %"] = baseline[SCORE][0]

    played, wanted = [], episodes or protocol.EPISODES
    for each in protocol.random_episodes(script, wanted):
        played.append(each)
        progress("Playing at random", len(played) / wanted)
        if each.runaway:
            break
    samples: dict[str, list[float]] = {
        "points %": [each.measures[SCORE] for each in played],
        "achievements": [each.achievements for each in played],
        **{name: [e.measures[counter] for e in played if counter in e.measures] for counter, name in _HARMS.items()},
    }
    figures = {
        name: (fmean(s) if s else None, expected.get(name)) for name, s in samples.items() if s or name in expected
    }
    notes = [] if script.published is not None else proofreading.mistakes(script)
    faults = [each.fault for each in played if each.fault]
    notes += [
        f"{faults.count(fault)} of the episodes stopped: {fault}"
        for fault in dict.fromkeys(faults)
        if not any(note in fault for note in notes)
    ]
    verdicts = {_verdict(samples[name], published) for name, published in expected.items()}
    verdict = next(
        (each for each in ("differs", "close", "same") if each in verdicts), "faulty" if notes else "unpublished"
    )
    return Finding(script.info.name, verdict, len(played), figures, notes)


def _verdict(sample: list[float], published: float) -> str:
    if len(sample) < 2:
        return "unpublished"
    gap = abs(fmean(sample) - published)
    spread = max(stdev(sample), len(sample) ** -0.5) / len(sample) ** 0.5
    return "same" if gap < _SAME_WITHIN else "close" if gap <= _CLOSE_WITHIN * spread else "differs"
