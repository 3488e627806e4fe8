"""An analysis as the command line prints it."""

from collections import Counter
from collections.abc import Sequence
from shlex import quote
from typing import Any

from analysis.decision_map import GRID
from analysis.saved import Analysis, left_out_sentence
from db.analyses import Member
from db.names import counted
from db.records import Player


def distinct_names(people: Sequence[Player]) -> list[str]:
    """Each player's name, with their study and kind added where two of them share it."""
    uses = Counter(player.name for player in people)
    return [p.name if uses[p.name] == 1 else f"{p.name} ({p.kind}{', ' * bool(p.study)}{p.study})" for p in people]


def as_data(analysis: Analysis, members: Sequence[Member]) -> dict[str, Any]:
    named = list(zip(distinct_names([member.player for member in members]), members, strict=True))
    return {
        "name": analysis.name,
        "game": analysis.game,
        "method": analysis.method,
        "participants": len(members),
        "simulated": analysis.simulated,
        "seed": analysis.seed,
        "selection": analysis.selection,
        "counted": analysis.counted,
        "rounds": analysis.rounds,
        "left_out": analysis.left_out,
        "cautions": analysis.cautions,
        "findings": analysis.findings,
        "map": {"x": GRID, "density": analysis.density},
        "groups": [
            {
                "agent": analysis.agent(group),
                "title": group.title,
                "description": group.sentence,
                "members": [name for name, member in named if member.group == group.number],
                "probabilities": [member.probability for member in members if member.group == group.number],
                "stability": group.stability,
                "mean_questions": group.mean_questions,
                "held_out": group.held_out,
                "pmf": group.style.as_json() | {"ratio": group.ratios},
            }
            for group in analysis.groups
        ],
    }


def as_text(analysis: Analysis) -> str:
    found = f"{counted(len(analysis.groups), 'group')} by the {analysis.method} method"
    lines = [f"Counted {analysis.who} and {counted(analysis.rounds, 'round')}: {found}."]
    lines += [left_out_sentence(analysis.left_out), *analysis.cautions]
    for group in analysis.groups:
        lines += ["", f"{analysis.agent(group)}  {analysis.title(group)}: {counted(group.size, 'player')}"]
        lines += [f"  {said}" for said in (group.sentence, group.evidence) if said]
    return "\n".join(
        [
            *lines,
            "",
            f"To watch one: parlour watch {quote(analysis.game)} --agent {quote(analysis.agent(analysis.groups[0]))}",
        ]
    )
