"""Tables 2 and 6, and Figure 4."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.experiments.runs import WINDOW, Results, Run
from analysis.experiments.standings import CHOICES, STORIES, Standings
from analysis.report.parts import GREY, Figure, Section, Table, colour
from analysis.traits.names import TRAITS
from db.experiments import Grid

_POINTS, _MOST_PANELS = 60, 30
_IN_THE_PAPER = {STORIES: " (the paper's Table 2)", CHOICES: " (the paper's Table 6)"}


def agent_table(name: str, title: str, caption: str, first: str, grid: Grid, rows: Sequence[Sequence[Any]]) -> Table:
    """With a column for each agent."""
    names = [each.name for each in grid.agents]
    short = [
        f"{a.leaning[0][:3].title()}{'+' if a.leaning[1] > 0 else '−'}" if a.leaning else a.name for a in grid.agents
    ]
    key = " Ope+ is the agent that is high in openness, and so on." * any(each.leaning for each in grid.agents)
    return Table(
        name,
        title,
        caption + key,
        (first, *names),
        rows,
        short=(first, *(short if len(set(short)) == len(short) else names)),
    )


def scores(results: Results, standings: Standings) -> Section:
    kind, counts, name = standings.kind, standings.counts, standings.kind.options
    differences = {each.high: each for each in standings.contrasts}
    games = len(standings.games)
    criteria = Table(
        f"criteria-{name}",
        f"Avg., Cnt. and Diff.{_IN_THE_PAPER.get(kind, '')}",
        f"In {kind.unit}, ± the 95% interval. Cnt. counts the games in which the agent beats {standings.baseline} "
        f"and its opposite loses to it: by chance, about {games / 6:.1f} of {games}. Diff. is high less low, and its p "
        "has Holm's correction for the number of traits.",
        ("agent", "Avg.", "Cnt.", "Cnt., 95%", "Diff.", "corrected p"),
        [
            (
                agent,
                mean,
                *((c.games, f"{c.low:.1f} to {c.high:.1f}") if (c := counts.get(agent)) else (None, "–")),
                *(each[3:] if (each := differences.get(agent)) else (None, None)),
            )
            for agent, mean in standings.averages.items()
        ],
    )
    unscaled = [game for game, row in standings.by_game.items() if not row]
    partial = [game for game, row in standings.by_game.items() if row and game not in standings.games]
    by_game = agent_table(
        f"scores-{name}",
        f"Each game{_IN_THE_PAPER.get(kind, '')}",
        f"A learner's figure is the mean of its last {WINDOW} episodes, over its seeds; any other agent's, that of all "
        "its episodes."
        + f" With no points to set a score against, these are in no average: {', '.join(unscaled)}." * bool(unscaled)
        + f" For want of some agent's result, these are in no average: {', '.join(partial)}." * bool(partial),
        "game",
        results.grid,
        [
            (game, *(row.get(each.name) or _absence(results, game, each.name) for each in results.grid.agents))
            for game, row in standings.by_game.items()
        ],
    )
    parts: list[str | Figure | Table] = [*filter(None, (standings.verdict(), standings.claim()))]
    parts += [criteria, _averages(results.grid, standings)] if standings.averages else []
    parts += [by_game, *_curves(results, standings)]
    if kind in _IN_THE_PAPER:
        rows = [(game, float(scale), what) for game, (scale, what) in standings.scales.items()]
        parts.append(Table(f"scales-{name}", "What counts as 100", "", ("game", "score", "which is"), rows))
    return Section(kind.title, parts)


def ink(grid: Grid, agent: str) -> str:
    """A trait has one colour throughout."""
    [(place, each)] = ((place, each) for place, each in enumerate(grid.agents) if each.name == agent)
    if each.leaning:
        return colour(TRAITS.index(each.leaning[0]))
    return "black" if agent == grid.baseline else colour(-1 - place)


def _absence(results: Results, game: str, agent: str) -> str | None:
    reasons = [why for cell, why in results.missing.items() if (cell.game, cell.agent) == (game, agent)]
    return "failed" if any(why.startswith("failed") for why in reasons) else None


def _averages(grid: Grid, standings: Standings) -> Figure:
    caption = "Avg., with its 95% interval. The grey line is the baseline's."
    figure = Figure(f"averages-{standings.kind.options}", "The agents in order", caption)
    with figure.drawing(height=0.9 + 0.22 * len(standings.ranked)) as [axis]:
        for place, agent in enumerate(standings.ranked):
            mean = standings.averages[agent]
            axis.errorbar(mean.mean, place, xerr=mean.margin, fmt="o", color=ink(grid, agent))
        if baseline := standings.averages.get(standings.baseline):
            axis.axvline(baseline.mean, color=GREY, zorder=0)
        axis.set_yticks(range(len(standings.ranked)), [agent[:34] for agent in standings.ranked])
        axis.set(xlabel=standings.kind.unit, ylim=(len(standings.ranked) - 0.5, -0.5))
        axis.set_position(axis.get_position().from_extents(0.27, *axis.get_position().extents[1:]))
    return figure


def _curves(results: Results, standings: Standings) -> list[Figure]:
    grid, games = results.grid, [game for game, row in standings.by_game.items() if row][:_MOST_PANELS]
    agents = [each for each in grid.agents if each.learner == "drrn" and any(results.runs[g, each.name] for g in games)]
    if not agents:
        return []
    steps = np.linspace(0, grid.steps or 0, _POINTS + 1)[1:]
    caption = f"The mean of the last {WINDOW} episodes so far, over the seeds, in {standings.kind.unit}."
    figure = Figure(f"curves-{standings.kind.options}", "Learning curves (the paper's Figure 4)", caption)
    columns, lines = min(len(games) + 1, 3), {}
    with figure.drawing(len(games) + 1, columns, height=max(2.4, 0.8 + 0.13 * len(agents))) as [key, *axes]:
        for axis, game in zip(axes, games, strict=True):
            for agent in agents:
                if runs := results.runs[game, agent.name]:
                    level = np.mean([curve(run, standings, steps) for run in runs], axis=0)
                    dashes = "--" if agent.leaning and agent.leaning[1] < 0 else "-"
                    [lines[agent.name]] = axis.plot(steps, level, dashes, color=ink(grid, agent.name), linewidth=1)
            axis.set(title=game[-36:], xlabel="steps")
            axis.locator_params("x", nbins=4)
        key.axis("off")
        key.legend(lines.values(), lines.keys(), loc="center left", fontsize=8, labelspacing=0.3, borderaxespad=-2)
    return [figure]


def curve(run: Run, standings: Standings, steps: Floats) -> Floats:
    """Until its first episode has ended, a run has no level."""
    totals = np.cumsum([0, *(standings.scaled(run, each) or 0 for each in run.episodes)])
    ends = np.arange(1, len(totals))
    starts = np.maximum(ends - WINDOW, 0)
    levels = (totals[ends] - totals[starts]) / (ends - starts)
    return np.asarray(np.interp(steps, np.cumsum([each.steps for each in run.episodes]), levels, left=np.nan))
