"""One analysis from start to finish: choose the players, map them, group them, save the result."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.decisions import Decisions, from_log
from analysis.fidelity import held_out
from analysis.groups.base import Grouping, TooLittleData
from analysis.groups.mixture import MixtureGrouping
from analysis.saved import Analysis, Group, Settings, left_out_sentence
from common.errors import ParlourError, quoted
from common.progress import Progress, silent
from db.analyses import checked_analysis_name, store
from db.cohorts import Cohort
from db.log import Log
from db.names import counted
from db.studies.scores import scores_of
from games import library
from games.base import GameInfo

SMALL_COHORT = 12
UNSTABLE = 0.6
UNSURE = 0.8


class Fitted(NamedTuple):
    analysis: Analysis
    decisions: Decisions
    estimator: Grouping
    cohort: Cohort


def analyze(log: Log, settings: Settings, progress: Progress = silent, report: Path | None = None) -> Analysis:
    if report is not None:
        from analysis.report import grouping, page

        page.check_path(report)
    analysis, decisions, estimator, cohort = fit(log, settings, progress)
    if report is not None:
        from analysis.elsewhere import elsewhere

        others = elsewhere(log, analysis, decisions.people, partial(fit, log, progress=progress))
        grouping.write(report, analysis, decisions, estimator, scores_of(log, decisions.people), others, progress)
    ids = {player: player_id for player_id, player in cohort.players.items()}
    sure = estimator.probabilities_
    members = zip(
        [ids[player] for player in decisions.people],
        (estimator.labels_ + 1).tolist(),
        [None] * len(decisions.people) if sure is None else sure.max(axis=1).tolist(),
        strict=True,
    )
    return replace(analysis, id=store(log, analysis.name, analysis.game, analysis, members))


def fit(log: Log, settings: Settings, progress: Progress) -> Fitted:
    selection, game = settings.selection, library.find(settings.game)
    name, estimator = _name(settings, game), _estimator(settings)
    decisions, cohort = from_log(log, selection, progress, game)
    try:
        if not decisions.people:
            raise TooLittleData("There is nobody to analyse. Play a few rounds, import data or simulate a cohort.")
        estimator.fit(decisions, progress=progress)
    except TooLittleData as error:
        raise TooLittleData(
            f"{error} {left_out_sentence(cohort.left_out)}" if cohort.left_out else str(error)
        ) from None
    progress("Drawing the Decision Map", 0)
    groups = _groups(decisions, estimator)
    analysis = Analysis(
        name=name,
        method=settings.method,
        seed=settings.seed,
        groups_asked=settings.groups,
        selection=selection,
        counted=dict(Counter(player.kind for player in decisions.people)),
        rounds=len(decisions.round_person),
        left_out=dict(cohort.left_out),
        density=decisions.decision_map(),
        groups=groups,
        model=estimator.model_,
        cautions=[*_mixed_versions(cohort), *_cautions(estimator, groups)],
        findings=estimator.findings(),
        game=game.name,
        game_title=game.title,
    )
    return Fitted(analysis, decisions, estimator, cohort)


def _estimator(settings: Settings) -> Grouping:
    if settings.method == "mixture":
        return MixtureGrouping(settings.groups, random_state=settings.seed)
    if settings.method == "paper":
        from analysis.groups.paper.method import PaperGrouping

        return PaperGrouping(settings.groups, random_state=settings.seed)
    raise ParlourError(f"There is no method {quoted(settings.method)}. Choose mixture or paper.")


def _name(settings: Settings, game: GameInfo) -> str:
    """By default each game and method saves under a name of its own, so that trying one replaces no other's agents."""
    if settings.name is not None:
        return checked_analysis_name(settings.name)
    short = Path(game.name).stem if game.name[0] == "/" else game.name.replace("/", "-")
    study = settings.selection.study
    parts = study, None if study and game.options == "implied" else short, "paper" * (settings.method == "paper")
    return checked_analysis_name("-".join(filter(None, parts)))


def _groups(decisions: Decisions, estimator: Grouping) -> list[Group]:
    labels, weights = estimator.labels_, estimator.move_weights(decisions)
    groups = []
    for group, check in enumerate(held_out(decisions, labels, weights)):
        theirs, style = decisions.of(labels == group), estimator.styles_[group]
        questions, stability = theirs.mean_questions(), float(estimator.stability_[group])
        title, sentence = theirs.describe()
        ratios = theirs.ratio_pmf(weights[labels[decisions.person] == group])
        stable = None if np.isnan(stability) else stability
        groups.append(Group(group + 1, len(theirs.people), title, sentence, style, questions, stable, check, ratios))
    return groups


def _mixed_versions(cohort: Cohort) -> list[str]:
    studies: dict[str, Counter[int | None]] = {}
    for player_id, version in cohort.versions.items():
        studies.setdefault(cohort.players[player_id].study, Counter())[version] += 1
    return [
        f"The study {quoted(study)} changed after its launch, and this counts "
        + " and ".join(f"{counted(n, 'player')} of version {version or 'none'}" for version, n in versions.items())
        + ". --study-version counts one alone."
        for study, versions in studies.items()
        if len(versions) > 1
    ]


def _cautions(estimator: Grouping, groups: list[Group]) -> list[str]:
    cautions = estimator.cautions()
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
