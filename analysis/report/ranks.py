"""The figures of a story or a choice game: where choices rank among the options, trait by trait."""

import numpy as np

from analysis.arrays import Ints, shares
from analysis.decision_map import GRID, decision_map
from analysis.report.parts import GREY, Figure, Table, colour
from analysis.saved import Analysis
from analysis.text.decisions import TextDecisions
from analysis.text.styles import EDGES, WIDTHS
from analysis.traits.names import TRAITS


def choices(analysis: Analysis, decisions: TextDecisions, labels: Ints) -> list[Figure | Table]:
    caption = (
        "Where the chosen option ranked among those on offer, from the lowest in the trait to the highest. Tied "
        "options share their ranks, so choosing at random gives the flat grey line. Options are model-labelled."
    )
    maps, spread = Figure("group-maps", "Each group's Decision Maps", caption), decisions.spread()
    with maps.drawing(len(TRAITS), 4, height=2, sharey=True) as axes:
        for trait, axis in enumerate(axes):
            axis.axhline(1, color=GREY)
            for index, group in enumerate(analysis.groups):
                density = shares(spread[labels == index, trait].sum(axis=0)) / WIDTHS
                axis.stairs(density, EDGES, baseline=None, color=colour(index), label=f"{group.number} {group.title}")
            axis.set(title=TRAITS[trait], xlabel="rank")
        axes[0].set(ylabel="density", ylim=(0, 1.08 * max(axis.dataLim.y1 for axis in axes)))
        axes[0].legend(fontsize=7, labelspacing=0.2)
    caption = (
        "Its agent draws a trait and a rank from this, and takes the option at that rank. Each trait runs from low "
        "to high."
    )
    pmfs = Figure("pmfs", "Each group's PMF", caption)
    with pmfs.drawing(len(analysis.groups), height=1.5) as axes:
        for index, (axis, group) in enumerate(zip(axes, analysis.groups, strict=True)):
            for trait, pmf in enumerate(group.style.pmf):
                axis.stairs(pmf, trait + 0.05 + 0.9 * EDGES, fill=True, color=colour(index))
                axis.axvline(trait, color=GREY, linewidth=0.5)
            axis.set_xticks(np.arange(len(TRAITS)) + 0.5, TRAITS, fontsize=8)
            axis.set(title=f"{group.number} {group.title}", ylabel="probability", xlim=(0, len(TRAITS)))
    rows = [
        (
            f"{group.number} {group.title}",
            f"{'high' if pole > 0 else 'low'} {name}",
            100 * found[0],
            100 * found[1],
            found[2],
        )
        for index, group in enumerate(analysis.groups)
        for theirs in [decisions.of(labels == index)]
        for trait, name in enumerate(TRAITS)
        for pole in (1, -1)
        if (found := theirs.uptake(trait, pole))
    ]
    header = "group", "on offer", "% taken", "% by chance", "moves"
    return [maps, pmfs, Table("uptake", "How often each trait is taken when it is on offer", "", header, rows, shown=0)]


def trait_maps(decisions: TextDecisions) -> Figure:
    caption = (
        "Eq. 1 to 6 over everybody's ranks. Tied options have their middle rank, so these also show what was on offer."
    )
    figure, standing = Figure("trait-maps", "A Decision Map for each trait", caption), decisions.stretches
    ranks = np.where(standing.telling, (standing.start + standing.end) / 2, np.nan)
    with figure.drawing(len(TRAITS), 4, height=1.8) as axes:
        for axis, name, rank in zip(axes, TRAITS, ranks.T, strict=True):
            axis.plot(GRID, decision_map(rank, decisions.person), linewidth=1)
            axis.set(title=name, xlabel="rank", ylim=(0, None))
        axes[0].set(ylabel="density")
    return figure
