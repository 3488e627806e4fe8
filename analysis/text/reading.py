"""From episodes in the log to decisions, by labelling every option that was on offer."""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np

from analysis.arrays import Ints
from analysis.text.decisions import COLUMNS, TextDecisions
from analysis.text.offers import Offers, offering
from analysis.text.styles import valences
from analysis.traits.classifier import classifier
from analysis.traits.scenes import Scenes
from common.progress import Progress
from db.cohorts import Cohort
from db.episodes import load_episode
from db.log import Log
from db.records import Episode, Player
from games.base import GameInfo

_EPISODES_AT_ONCE, _MOST_REMEMBERED = 16, 10_000
Offer = tuple[str, tuple[str, ...]]
"""A scene and its options."""


def read(log: Log, cohorts: Sequence[tuple[GameInfo, Cohort]], progress: Progress) -> TextDecisions:
    """An episode that undo or restore began belongs to the round that it came from."""
    rounds: list[tuple[Player, bool]] = []
    round_of: dict[tuple[int | None, Player], int] = {}
    rows, known = [np.empty((0, 1 + COLUMNS), np.int64)], dict[Offer, Ints]()
    total = sum(len(cohort.rounds) for _, cohort in cohorts)
    for episode, offered in _episodes(log, cohorts):
        progress("Labelling the options that were on offer", len(round_of) / total)
        player = episode.player
        round_of[episode.id, player] = index = round_of.get((episode.parent_id, player), len(rounds))
        rounds[index : index + 1] = [(player, episode.end == "won")]
        known = known if len(known) < _MOST_REMEMBERED else {}
        taken = list(_taken(episode, offered))
        _label({offer for offer, _ in taken if offer not in known}, known, progress)
        table = np.array([known[offer][option] for offer, option in taken if len(known[offer])], np.int64)
        rows.append(np.insert(table.reshape(-1, COLUMNS), 0, index, axis=1))
    moves = np.concatenate(rows)
    return TextDecisions.from_rows(rounds, moves[np.argsort(moves[:, 0], kind="stable")])


def _episodes(log: Log, cohorts: Sequence[tuple[GameInfo, Cohort]]) -> Iterator[tuple[Episode, Offers]]:
    for game, cohort in cohorts:
        with offering(log, game) as offers:
            for some in batched(cohort.rounds, _EPISODES_AT_ONCE, strict=False):
                with log.reading() as connection:
                    episodes = [load_episode(connection, each.episode_id) for each in some]
                yield from zip(episodes, offers.to(episodes), strict=True)


def _taken(episode: Episode, offers: Offers) -> Iterator[tuple[Offer, int]]:
    scenes = Scenes()
    for move in episode.earlier:
        scenes.follow(move.before, move.after)
    for move, options in zip(episode.moves, offers, strict=True):
        if options and len(options) > 1 and move.words in options:
            yield (scenes.of(move.before), tuple(options)), options.index(move.words)
        scenes.follow(move.before, move.after)


def _label(offers: set[Offer], known: dict[Offer, Ints], progress: Progress) -> None:
    """For each offer, the row that taking each of its options makes; or no rows, if they all show the same."""
    labels = iter(classifier().label([(scene, each) for scene, options in offers for each in options], progress))
    for offer in offers:
        shown = valences([next(labels).shown for _ in offer[1]])
        counts = [*(shown < 0).sum(axis=0), *(shown > 0).sum(axis=0), len(shown)]
        rows = np.column_stack([shown, np.tile(counts, (len(shown), 1))])
        known[offer] = rows if (shown != shown[0]).any() else rows[:0]
