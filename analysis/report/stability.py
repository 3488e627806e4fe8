"""The counterparts of the paper's Figures 9 to 13."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import expon, gamma

from analysis.arrays import Ints
from analysis.groups.paper.method import PaperGrouping
from analysis.groups.paper.studies import FEATURE_COUNTS, STEPS, SUBSETS, Tracking, fit_gamma
from analysis.report.parts import GREY, Figure, Section, Table, colour

TITLE = "Variation and stability of the paper's grouping"


def section(paper: PaperGrouping) -> Section:
    tracking, parts = paper.tracking_, [_cluster_counts(paper)]
    if tracking is None:
        return Section(TITLE, [*parts, "Figures 10 to 13 need the regression on Ω4, which has no answer here."])
    people, cohort = len(tracking.people), len(paper.labels_)
    sampled = f" They use a random sample of {people} of the {cohort:,} players." if people < cohort else ""
    said = (
        f"These figures add Ω4's features in order of significance, significant or not: "
        f"{', '.join(paper.tracked_features_)}. B = {len(tracking.followed)}.{sampled}"
    )
    dot = [(f"{count} features", each) for count, each in tracking.dot().items()]
    dod = [(f"resamples of {size}", each) for size, each in tracking.dod()]
    fits = [(f"DoT, {name}", float(each.mean()), None, None, None) for name, each in dot]
    fits += [(f"DoD, {name}", float(each.mean()), None, None, None) for name, each in dod]
    differences = [(f"D, {j} to {i} features", tracking.difference(i, j)) for i, j in STEPS]
    gammas = [(name, float(each.mean()), *(fit_gamma(each) or [None] * 3)) for name, each in differences]
    caption = "In members. Gamma distributions are fitted to −D. An exponential fit's one parameter is its mean."
    return Section(
        TITLE,
        [
            said,
            *parts,
            _one_group(paper, tracking),
            _variation(differences),
            _dissimilarity("DoT", "Consistency of membership (Figure 12)", "T", dot),
            _dissimilarity("DoD", "Consistency of its changes (Figure 13)", "D", dod),
            Table(
                "fits",
                "The fitted distributions",
                caption,
                ("variable", "mean", "shape", "start", "scale"),
                [*gammas, *fits],
            ),
        ],
    )


def _cluster_counts(paper: PaperGrouping) -> Figure | str:
    title = "Clusters against orthogonal features (Figure 9)"
    if not any(paper.cluster_counts_.values()):
        return f"{title} cannot be drawn: no space has an orthogonal feature."
    figure = Figure(
        "cluster-counts", title, f"The elbow's number of clusters, as a mean over up to {SUBSETS} subsets of each size."
    )
    with figure.drawing() as [axis]:
        for marker, (space, counts) in zip("os^d", paper.cluster_counts_.items(), strict=True):
            axis.plot(range(1, len(counts) + 1), counts, marker=marker, fillstyle="none", label=space)
        axis.set(xlabel="orthogonal features", ylabel="mean number of clusters")
        axis.locator_params("x", integer=True)
        axis.legend(ncols=4)
    return figure


def _one_group(paper: PaperGrouping, tracking: Tracking) -> Figure:
    caption = (
        "The star is a random player. Of those in their group with two features, orange stay with them and blue leave."
    )
    figure = Figure("tracking", "Following one group (Figure 10)", caption)
    points, followed = paper.features_[tracking.people, :2], tracking.followed[0]
    marked = tracking.labels[0] == tracking.labels[0, followed]
    with figure.drawing(len(FEATURE_COUNTS) + 1, 3) as [*axes, last]:
        for axis, count, labels in zip(axes, FEATURE_COUNTS, tracking.labels, strict=True):
            stays = marked & (labels == labels[followed])
            for who, shade in (~marked, GREY), (marked & ~stays, colour(0)), (stays, colour(1)):
                axis.plot(*points[who].T, "o", markersize=4, markeredgewidth=0, color=shade)
            axis.plot(*points[followed], "*", color="black", markersize=9)
            axis.set(title=f"{count} features", xlabel="x", ylabel="y")
        last.plot(FEATURE_COUNTS, tracking.remaining[0], "-o", color=colour(1))
        last.set(title="members remaining, T", xlabel="features", ylim=(0, marked.sum() * 1.1), xticks=FEATURE_COUNTS)
    return figure


def _histogram(axis: Any, values: Ints, shade: str) -> None:
    step = 1 + int(np.ptp(values)) // 25
    axis.stairs(
        *np.histogram(values, np.arange(values.min(), values.max() + step + 1, step) - 0.5, density=True),
        fill=True,
        color=shade,
    )
    axis.locator_params("x", integer=True, nbins=5, min_n_ticks=1)


def _variation(differences: Sequence[tuple[str, Ints]]) -> Figure:
    caption = "D is the change in the members who stay with a followed player. The line is a fitted gamma distribution."
    figure = Figure("variation", "Membership variation (Figure 11)", caption)
    with figure.drawing(len(differences), 4, height=2.1) as axes:
        for axis, (name, values) in zip(axes, differences, strict=True):
            _histogram(axis, values, GREY)
            if fit := fit_gamma(values):
                x = np.linspace(values.min() - 0.5, values.max(), 100)
                axis.plot(x, gamma.pdf(-x, *fit))
            axis.set(title=name, xlabel=f"mean {values.mean():.2f}")
    return figure


def _dissimilarity(name: str, title: str, of: str, samples: Sequence[tuple[str, Ints]]) -> Figure:
    caption = f"{name} is how far {of} differs, in members, between the cohort and a bootstrap resample of it."
    figure = Figure(name.lower(), title, caption)
    x = np.linspace(0, max(1, *(4 * values.mean() for _, values in samples)), 100)
    with figure.drawing(len(samples) + 2, 4, height=2.1) as [*axes, density, cumulative]:
        for index, (axis, (label, values)) in enumerate(zip(axes, samples, strict=True)):
            _histogram(axis, values, colour(index))
            axis.set(title=label, xlabel=f"{name}, mean {values.mean():.2f}")
            if values.any():
                density.plot(x, expon.pdf(x, scale=values.mean()), color=colour(index))
                cumulative.plot(x, expon.cdf(x, scale=values.mean()), color=colour(index))
        density.set(title="exponential fits", xlabel=name)
        cumulative.set(title="their cumulative probability", xlabel=name)
    return figure
