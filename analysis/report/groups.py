"""The report's first half: who was counted, the groups, and their agents."""

import numpy as np

from analysis.arrays import Floats
from analysis.decision_map import GRID
from analysis.decisions import Decisions
from analysis.groups.base import Grouping
from analysis.number.styles import CUT, GUESS, POSITIONS, STAGE_NAMES, TELLING, Style
from analysis.report import ranks
from analysis.report.parts import Figure, Section, Table, colour
from analysis.saved import Analysis
from analysis.summary import distinct_names
from analysis.text.decisions import TextDecisions
from db.names import counted


def who(analysis: Analysis, decisions: Decisions) -> Section:
    won = int(decisions.round_won.sum())
    if isinstance(decisions, TextDecisions):
        rows, caption = [("counted", "finished or not", analysis.rounds)], ""
        made = f"{counted(len(decisions.ratio), 'move')} in which the options differed in some trait. "
    else:
        rows = [("counted", "won", won), ("counted", "unfinished or abandoned", analysis.rounds - won)]
        caption = "The moves of an unfinished round count; its length does not."
        last = int((decisions.needed & np.isnan(decisions.ratio)).sum())
        made = (
            f"{counted(len(decisions.ratio), 'move')}. Of those, {int((~decisions.needed).sum()):,} asked what was "
            f"already known and {last:,} named the last number left. "
            "Those are in no map. "
        )
    rows += [("left out", reason, count) for reason, count in sorted(analysis.left_out.items())]
    said = f"{analysis.who} played {counted(analysis.rounds, 'round')} and made {made}"
    said += "" if analysis.left_out else "No round was left out."
    return Section("Who was counted", [said, Table("rounds", "Rounds", caption, ("status", "which", "rounds"), rows)])


def groups(analysis: Analysis, decisions: Decisions, estimator: Grouping) -> Section:
    summary = Table(
        "groups",
        "The groups",
        "Stability is the mean Jaccard overlap of a group with its best match in bootstrap resamples of the players. "
        "Below 0.6 a group should not be relied on.",
        ("group", "title", "players", "stability", "how they play"),
        [(each.number, each.title, each.size, each.stability, each.sentence) for each in analysis.groups],
    )
    sure = estimator.probabilities_
    chances = [f"P(group {group.number})" for group in analysis.groups] if sure is not None else []
    rounds = np.bincount(decisions.round_person).tolist()
    members = Table(
        "members",
        "Members",
        "",
        ("participant", "kind", "rounds", "group", *chances),
        [
            (
                name,
                player.kind,
                rounds[n],
                int(estimator.labels_[n]) + 1,
                *(() if sure is None else sure[n].round(4).tolist()),
            )
            for n, (name, player) in enumerate(zip(distinct_names(decisions.people), decisions.people, strict=True))
        ],
        shown=12,
    )
    if isinstance(decisions, TextDecisions):
        return Section("Groups", [summary, *ranks.choices(analysis, decisions, estimator.labels_), members])
    return Section("Groups", [summary, _choices(analysis), ratio_pmfs(analysis), members])


def agents(analysis: Analysis) -> Section:
    rows = [
        (
            analysis.agent(group),
            *(
                (check.own_bits, check.pooled_bits, check.advantage, check.moves)
                if (check := group.held_out)
                else [None] * 4
            ),
            *((group.mean_questions, group.style.expected_questions()) if isinstance(group.style, Style) else ()),
        )
        for group in analysis.groups
    ]
    header = "agent", "own agent, bits", "everybody's agent, bits", "times as likely", "moves scored"
    number = isinstance(analysis.groups[0].style, Style)
    what = "the kind of question and the tenth of the range for their moves with more than 10 numbers left"
    caption = (
        "Each fifth of the players is held out in turn, and agents fitted on the rest predict "
        f"{what if number else 'which option they take'}. Fewer bits a move is better. Members were assigned to groups "
        "by these same moves, which flatters a group that was carved from noise."
    )
    header_end = ("members' questions", "agent's questions") * number
    return Section(
        "Agents", [Table("agents", "How like its people each agent is", caption, (*header, *header_end), rows)]
    )


def ratio_pmfs(analysis: Analysis) -> Figure:
    weighed = ", each weighted by its commonality" if analysis.method == "paper" else ""
    figure = Figure(
        "ratio-pmfs",
        "Each group's decisions (the paper's Figure 14)",
        f"Left: the group's ratios on everybody's Decision Map. Right: their PMF{weighed}, in steps of 0.05.",
    )
    with figure.drawing(2 * len(analysis.groups), 2, height=1.9) as axes:
        for index, group in enumerate(analysis.groups):
            left, right, used = axes[2 * index], axes[2 * index + 1], POSITIONS[group.ratios > 0]
            left.plot(GRID, analysis.density, color="black", linewidth=1)
            left.vlines(used, 0, np.interp(used, GRID, analysis.density), color=colour(index), linewidth=0.8)
            left.set(title=f"{group.number} {group.title}", xlabel="ratio p", ylabel="Φ(p)", ylim=(0, None))
            right.stairs(*_coarse(group.ratios), fill=True, color=colour(index))
            right.set(xlabel="ratio p", ylabel="probability")
    return figure


def _choices(analysis: Analysis) -> Figure:
    figure = Figure(
        "choices",
        "What each group chooses as the range shrinks",
        "The PMF that each group's agent samples, in steps of 0.05. Filled: “is it bigger than n?”. Line: “is it n?”.",
    )
    with figure.drawing(TELLING * len(analysis.groups), TELLING, height=1.9, sharey="row") as axes:
        for index, group in enumerate(analysis.groups):
            for stage, axis in enumerate(axes[TELLING * index : TELLING * (index + 1)]):
                axis.stairs(*_coarse(group.style.pmf[stage, CUT]), fill=True, color=colour(index))
                axis.stairs(*_coarse(group.style.pmf[stage, GUESS]), color="black")
                axis.set(title=f"{group.number} {group.title}, {STAGE_NAMES[stage]} left", xlabel="place in the range")
            axes[TELLING * index].set(ylabel="probability")
    return figure


def _coarse(pmf: Floats) -> tuple[Floats, Floats]:
    edges = np.linspace(-0.025, 1.025, 22)
    return np.histogram(POSITIONS, edges, weights=pmf)[0], edges.clip(0, 1)
