"""One analysis from start to finish: choose the players, map them, group them, save the result."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from analysis.decision_map import decision_map
from analysis.decisions import Decisions, from_log
from analysis.groups.base import Grouping, TooLittleData
from analysis.groups.mixture import MixtureGrouping
from analysis.saved import Analysis, Group, left_out_sentence
from analysis.wording import describe
from common.errors import ParlourError, quoted
from common.progress import Progress, silent
from db.analyses import checked_analysis_name, store
from db.cohorts import Cohort, Selection
from db.log import Log
from db.names import counted
from games.number.game import NumberGame

SMALL_COHORT = 12
UNSTABLE = 0.6
UNSURE = 0.8


@dataclass(frozen=True)
class Settings:
    selection: Selection = field(default_factory=Selection)
    method: str = "mixture"
    groups: int | None = None
    name: str | None = None
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    analysis: Analysis
    decisions: Decisions
    estimator: Grouping


def analyze(log: Log, settings: Settings, progress: Progress = silent) -> Outcome:
    selection = settings.selection
    name = checked_analysis_name((selection.study or NumberGame.info.name) if settings.name is None else settings.name)
    estimator = _estimator(settings)
    decisions, cohort = _telling(*from_log(log, selection, progress))
    try:
        if not decisions.people:
            raise TooLittleData("There is nobody to analyse. Play a few rounds, import data or simulate a cohort.")
        estimator.fit(decisions, progress=progress)
    except TooLittleData as error:
        raise TooLittleData(
            f"{error} {left_out_sentence(cohort.left_out)}" if cohort.left_out else str(error)
        ) from None
    progress("Drawing the Decision Map", 0)
    groups = [_group(decisions, estimator, index) for index in range(len(estimator.styles_))]
    analysis = Analysis(
        name=name,
        method=settings.method,
        seed=settings.seed,
        groups_asked=settings.groups,
        selection=selection,
        counted=dict(Counter(player.kind for player in decisions.people)),
        rounds=len(decisions.round_person),
        left_out=dict(cohort.left_out),
        density=decision_map(decisions.ratio, decisions.person),
        groups=groups,
        model=estimator.model_,
        cautions=_cautions(estimator, groups),
    )
    ids = {player: player_id for player_id, player in cohort.players.items()}
    sure = estimator.probabilities_
    members = zip(
        [ids[player] for player in decisions.people],
        (estimator.labels_ + 1).tolist(),
        [None] * len(decisions.people) if sure is None else sure.max(axis=1).tolist(),
        strict=True,
    )
    return Outcome(
        replace(analysis, id=store(log, name, NumberGame.info.name, analysis, members)), decisions, estimator
    )


def _estimator(settings: Settings) -> Grouping:
    if settings.method == "mixture":
        return MixtureGrouping(settings.groups, random_state=settings.seed)
    raise ParlourError(f"There is no method {quoted(settings.method)}. Choose mixture.")


def _telling(decisions: Decisions, cohort: Cohort) -> tuple[Decisions, Cohort]:
    """Someone who never removed a number made no decision, and belongs to no group."""
    decided = np.bincount(decisions.person, ~np.isnan(decisions.ratio), len(decisions.people)) > 0
    if idle := int((~decided[decisions.round_person]).sum()):
        cohort.left_out["by players whose questions never removed a number"] = idle
    return decisions.of(decided), cohort


def _group(decisions: Decisions, estimator: Grouping, index: int) -> Group:
    theirs = decisions.of(estimator.labels_ == index)
    style, questions, stability = estimator.styles_[index], theirs.mean_questions(), float(estimator.stability_[index])
    title, sentence = describe(style, questions)
    return Group(
        index + 1, len(theirs.people), title, sentence, style, questions, None if np.isnan(stability) else stability
    )


def _cautions(estimator: Grouping, groups: list[Group]) -> list[str]:
    cautions = []
    if (people := len(estimator.labels_)) < SMALL_COHORT:
        cautions.append(f"With only {counted(people, 'player')}, the data is too thin to be sure of the groups.")
    elif len(groups) == 1 and estimator.n_groups is None:
        cautions.append("No distinct styles were found: these players differ only by degree, or played too little.")
    if shaky := [str(group.number) for group in groups if group.stability is not None and group.stability < UNSTABLE]:
        cautions.append(f"Resampling the players breaks up group {', '.join(shaky)}, so do not rely on it.")
    if estimator.probabilities_ is not None:
        unsure = int((estimator.probabilities_.max(axis=1) < UNSURE).sum())
        if unsure > people / 5:
            cautions.append(
                f"{unsure:,} of the {people:,} players could well be in another group. More rounds would tell."
            )
    return cautions
