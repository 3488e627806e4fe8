"""The counterparts of the paper's Figures 2 to 8 and Tables 4 to 6."""

from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints, shares
from analysis.decision_map import GRID
from analysis.groups.paper.features import NAMES, SPACES, unit
from analysis.groups.paper.method import PaperGrouping
from analysis.groups.paper.regression import SIGNIFICANT, orthogonal
from analysis.kmeans import cluster_lines, nearest
from analysis.report.parts import GREY, MOST_POINTS, Figure, Section, Table, colour
from analysis.traits.names import TRAITS

PLANE = {"xlabel": "order-free commonality θ", "ylabel": "order-related commonality ζ"}


def decision_maps(paper: PaperGrouping, names: list[str], by_trait: Figure | None) -> Section:
    """`by_trait` is for a text game."""
    whole = Figure(
        "decision-map", "The Decision Map (the paper's Figure 3)", "Eq. 1 to 6, over a histogram of the ratios."
    )
    with whole.drawing(height=3) as [axis]:
        axis.stairs(
            *np.histogram(paper.sequences_.ratio, np.linspace(0, 1, 42), density=True), fill=True, color="#e2e2e2"
        )
        axis.plot(GRID, paper.model_.order_free)
        axis.set(xlabel="ratio p = size after ÷ size before", ylabel="density Φ(p)", xlim=(0, 1))
        if by_trait:
            axis.set_xticks((np.arange(len(TRAITS)) + 0.5) / len(TRAITS), TRAITS, fontsize=8)
            axis.set_xticks(np.linspace(0, 1, len(TRAITS) + 1), minor=True)
            axis.set(xlabel="p: each trait's ranks from low to high, end to end")
            axis.grid(axis="x", which="minor")

    maps = paper.model_.order_related
    caption = f"Later attempts are few, so the last map pools attempt {len(maps)} and all after it."
    ordered = Figure("order-related-maps", "A Decision Map for each attempt (Figure 4)", caption)
    with ordered.drawing(len(maps), min(5, len(maps)), height=1.6) as axes:
        for attempt, (axis, density) in enumerate(zip(axes, maps, strict=True), 1):
            axis.plot(GRID, density, linewidth=1)
            axis.set(
                title=f"attempt {attempt}{' and later' * (attempt == len(maps))}", xticks=[0, 0.5, 1], ylim=(0, None)
            )
            axis.locator_params("y", nbins=2)
        axes[0].set(ylabel="density")
        axes[-1].set(xlabel="ratio p")
    values = Table(
        "decision-map",
        "The maps' values",
        "",
        ("ratio", "order-free", *(f"attempt {n}" for n in range(1, len(maps) + 1))),
        np.column_stack([GRID, paper.model_.order_free, *maps]).tolist(),
        shown=0,
    )
    return Section("Decision Maps", [*filter(None, [by_trait]), _two_players(paper, names), whole, ordered, values])


def feature_spaces(paper: PaperGrouping, names: list[str]) -> Section:
    rows = [(name, *row) for name, row in zip(names, paper.features_.tolist(), strict=True)]
    caption = "x and y are Eq. 7 and 8. A is an angle in degrees, S a size and N a count; 0 is the global vector."
    example = int(np.argmax(paper.features_[:, NAMES.index("N0")]))
    parts: list[str | Figure | Table] = [
        _plane(paper),
        _global_vector(paper, example, names[example]),
        _local_vector(paper, example),
        Table("features", "Each player's features (Table 4)", caption, ("participant", *NAMES), rows, shown=5),
        _simple_groupings(paper),
    ]
    for space, terms in paper.regressions_.items():
        title = f"The regression on {space} (Table 5)"
        if terms:
            caption = (
                "The distance √(x² + y²) on the features. One that is constant or follows from the others is left out."
            )
            parts.append(Table(f"regression-{space[1]}", title, caption, ("term", "estimate", "SE", "t", "p"), terms))
        else:
            parts.append(f"{title} has no answer: there are too few players for its features, or they are too alike.")
    found = {space: orthogonal(terms) for space, terms in paper.regressions_.items()}
    parts.append(
        Table(
            "spaces",
            "The feature spaces (Table 6)",
            f"“Orthogonal” is the paper's word for p < {SIGNIFICANT}. The most significant come first.",
            ("space", "features", "orthogonal", "which"),
            [(space, len(SPACES[space]), len(which), ", ".join(which) or None) for space, which in found.items()],
        )
    )
    return Section("Commonality and features", parts)


def thinned(count: int) -> slice:
    return slice(None, None, -(-count // MOST_POINTS))


def dots(axis: Any, points: Floats, labels: Ints, size: float = 4) -> None:
    for label in np.unique(labels).tolist():
        axis.plot(
            *points[labels == label].T, "o", markersize=size, markeredgewidth=0, color=colour(label), label=label + 1
        )


def _two_players(paper: PaperGrouping, names: list[str]) -> Figure:
    person, _, ratio, _ = paper.sequences_
    moves = np.bincount(person)
    variance = np.bincount(person, ratio**2) / moves - (np.bincount(person, ratio) / moves) ** 2
    typical = np.flatnonzero(moves >= np.quantile(moves, 0.25))
    pair = typical[variance[typical].argmax()], typical[variance[typical].argmin()]
    caption = f"Left: {names[pair[0]]}. Right: {names[pair[1]]}. Colours are the clusters of Eq. 3."
    figure = Figure("two-players", "Two players' decisions (the paper's Figure 2)", caption)
    with figure.drawing(2, 2) as axes:
        for axis, who, title in zip(axes, pair, ("most variable", "least variable"), strict=True):
            theirs = ratio[person == who]
            points = np.column_stack([np.arange(1, len(theirs) + 1), theirs])
            dots(axis, points, cluster_lines(theirs, np.zeros(len(theirs), np.int64)), 5)
            axis.set(title=title, xlabel="decision", ylabel="ratio p", ylim=(-0.03, 1.03))
    return figure


def _plane(paper: PaperGrouping) -> Figure:
    points, centres = paper.points_[thinned(len(paper.points_))], paper.model_.centres
    caption = f"{len(points):,} of the {len(paper.points_):,} decisions, and their {len(centres)} clusters by k-means."
    figure = Figure("commonality-plane", "The commonality plane (Figure 5)", caption)
    with figure.drawing(2, 2, height=3.6) as [plain, clustered]:
        plain.plot(*points.T, "o", markersize=2.5, markeredgewidth=0, color="#666")
        dots(clustered, points, nearest(points, centres), 2.5)
        for number, centre in enumerate(centres, 1):
            clustered.annotate(
                number, centre, ha="center", va="center", bbox={"boxstyle": "circle,pad=0.15", "fc": "white"}
            )
        for axis in plain, clustered:
            axis.set(**PLANE)
    return figure


def _global_vector(paper: PaperGrouping, person: int, name: str) -> Figure:
    model = paper.model_
    weights = shares(
        np.bincount(nearest(paper.points_[paper.sequences_.person == person], model.centres)).astype(float)
    )
    visited = np.flatnonzero(weights)
    caption = (
        f"For {name}: toward each cluster visited, weighted by the share of their decisions there. Black is the sum."
    )
    figure = Figure("global-vector", "A global vector (Figure 6)", caption)
    _vector_steps(figure, model.middle, model.centres[visited], weights[visited], visited)
    return figure


def _local_vector(paper: PaperGrouping, person: int) -> Figure:
    points, centres = paper.points_[paper.sequences_.person == person], paper.model_.centres
    clusters = nearest(points, centres)
    cluster = int(np.bincount(clusters).argmax())
    theirs = points[clusters == cluster]
    caption = f"The same player: from the centre of cluster {cluster + 1} toward their decisions in it, per round."
    figure = Figure("local-vector", "A local vector (Figure 7)", caption)
    weights = np.full(len(theirs), 1 / paper.sequences_.rounds[person])
    _vector_steps(figure, centres[cluster], theirs, weights, np.full(len(theirs), cluster))
    return figure


def _vector_steps(figure: Figure, origin: Floats, ends: Floats, weights: Floats, clusters: Ints) -> None:
    units = unit(ends - origin)
    weighted = units * weights[:, None]
    steps = (
        ("in the plane", origin, ends),
        ("as unit vectors", 0 * origin, units),
        ("weighted and summed", 0 * origin, weighted),
    )
    with figure.drawing(3, 3, height=3) as axes:
        for axis, (title, start, tips) in zip(axes, steps, strict=True):
            for tip, cluster in zip(tips[:100], clusters, strict=False):
                axis.plot(
                    *np.array([start, tip]).T, "-o", markevery=[1], markersize=4, linewidth=1, color=colour(cluster)
                )
            axis.plot(*start, "o", color=GREY)
            axis.set(title=title, xlabel="θ", ylabel="ζ")
            axis.set_aspect("equal", adjustable="datalim")
        axes[2].plot(*np.array([0 * origin, weighted.sum(axis=0)]).T, "-o", markevery=[1], color="black")


def _simple_groupings(paper: PaperGrouping) -> Figure:
    some = thinned(len(paper.features_))
    figure = Figure("groupings", "The paper's three groupings (Figure 8)", "Each dot is a player, coloured by group.")
    groupings = {"1-D: on x": paper.labels_1d_, "2-D: on x and y": paper.labels_2d_}
    with figure.drawing(3, 3, height=3) as axes:
        for axis, (title, labels) in zip(
            axes, [*groupings.items(), (f"on {', '.join(paper.chosen_)}", paper.labels_)], strict=True
        ):
            dots(axis, paper.features_[some, :2], labels[some])
            axis.set(title=title, xlabel="x, order-free sum", ylabel="y, order-related sum")
    return figure
