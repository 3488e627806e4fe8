"""An experiment as the command line prints it."""

from typing import Any

from analysis.estimates import Estimate
from analysis.experiments.runs import WINDOW, Results
from analysis.experiments.standings import Standings
from common.errors import showable
from db.names import counted
from games.choice.script import STEP_LIMIT

_MOST_LISTED = 10


def notices(results: Results) -> list[str]:
    said, runs = [], results.every_run()
    if results.missing:
        count = counted(len(results.missing), "cell")
        said.append(f"{count} had no result ({results.failed:,} failed). They are in no figure, and count as no zero.")
    if short := sum(run.learner == "drrn" and len(run.episodes) < 2 * WINDOW for run in runs):
        said.append(f"In {counted(short, 'cell')} the first and last {WINDOW} episodes overlap. Train for more steps.")
    if faults := sum(each.end == "fault" for run in runs for each in run.window("late")):
        said.append(f"{counted(faults, 'episode')} stopped on a fault of the game's. Each keeps its score so far.")
    choosing = (each for run in runs if run.random for each in run.window("late"))
    if cut := sum(each.end == "limit" and each.steps < STEP_LIMIT for each in choosing):
        said.append(
            f"max_steps cut {counted(cut, 'episode')} of choice games short. Random play's 100 is for whole ones."
        )
    guessing = (each for run in runs if results.grid.games[run.cell.game] == "implied" for each in run.episodes)
    if unfound := sum(each.end != "won" for each in guessing):
        said.append(f"In {counted(unfound, 'round')} the number was never found. Each counts as long as it lasted.")
    if searchers := [each.name for each in results.grid.agents if each.learner == "explorer"]:
        said.append(f"{', '.join(searchers)} trained by search with restore, which the other agents do not use.")
    return said


def as_text(results: Results, standings: list[Standings]) -> str:
    grid = results.grid
    lines = [f"{grid.name}: {counted(len(grid.games), 'game')} × {counted(len(grid.agents), 'agent')}."]
    lines += notices(results)
    listed = list(results.missing.items())[:_MOST_LISTED]
    lines += [f"  {cell.game}, {cell.agent}, seed {cell.seed}: {why}" for cell, why in listed]
    for each in standings:
        differences = {contrast.high: _written(contrast.difference, "+") for contrast in each.contrasts}
        rows = [("AGENT", "AVG.", "CNT.", "DIFF.")]
        rows += [
            (
                agent,
                _written(mean),
                str(each.counts[agent].games) if agent in each.counts else "",
                differences.get(agent, ""),
            )
            for agent, mean in each.averages.items()
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["", f"{each.kind.title}: {each.kind.unit}, over {counted(len(each.games), 'game')}, ± 95%"]
        lines += [
            "  ".join(map(str.ljust, row if differences else row[:2], widths, strict=False)).rstrip() for row in rows
        ]
        lines += filter(None, (each.verdict(), each.claim()))
    return "\n".join(map(showable, lines))


def as_data(results: Results, standings: list[Standings]) -> dict[str, Any]:
    return {
        "name": results.grid.name,
        "cells": len(results.grid.cells),
        "missing": [cell._asdict() | {"reason": why} for cell, why in results.missing.items()],
        "notices": notices(results),
        "tables": [
            {
                "unit": each.kind.unit,
                "baseline": each.baseline,
                "scores": {
                    game: {agent: _plain(one) for agent, one in row.items()} for game, row in each.by_game.items()
                },
                "averaged_over": each.games,
                "avg": {agent: _plain(one) for agent, one in each.averages.items()},
                "cnt": {agent: count._asdict() for agent, count in each.counts.items()},
                "diff": [one._asdict() | {"difference": _plain(one.difference)} for one in each.contrasts],
                "verdict": each.verdict(),
                "claim": each.claim(),
            }
            for each in standings
        ],
    }


def _plain(estimate: Estimate) -> dict[str, float | None]:
    return {"mean": estimate.mean, "margin": estimate.margin}


def _written(estimate: Estimate, sign: str = "") -> str:
    return f"{estimate.mean:{sign}.1f}" + ("" if estimate.margin is None else f" ± {estimate.margin:.1f}")
