"""The decisions that the log holds for a game of any kind."""

import numpy as np

from analysis.decisions import Decisions
from analysis.number import decisions as number
from common.progress import Progress, silent
from db.cohorts import Cohort, Selection, choose
from db.log import Log
from games.base import GameInfo


def from_log(log: Log, game: GameInfo, selection: Selection, progress: Progress = silent) -> tuple[Decisions, Cohort]:
    """Someone who never made a decision belongs to no group, and is left out."""
    with log.reading() as connection:
        cohort = choose(connection, game, selection)
    decisions: Decisions
    if game.options == "implied":
        decisions, idle = number.read(log, cohort, progress), "whose questions never removed a number"
    else:
        from analysis.text.reading import read

        decisions, idle = read(log, [(game, cohort)], progress), "whose options never differed in any trait"
    decided = np.bincount(decisions.person, ~np.isnan(decisions.ratio), len(decisions.people)) > 0
    if count := int((~decided[decisions.round_person]).sum()):
        cohort.left_out[f"by players {idle}"] = count
    return decisions.of(decided), cohort
