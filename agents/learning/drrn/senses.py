"""What the network is given: the text in front of the player, and each option, as bags of hashed words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from analysis.traits.scenes import Scenes
from games.base import Turn

BUCKETS = 4096
_MOST_WORDS = 150
type Words = np.ndarray[Any, np.dtype[np.int16]]


class View(NamedTuple):
    """The options stand in for the inventory, which a player is not shown: whatever is held can be dropped."""

    observation: Words
    scene: Words
    standing: Words
    """The place and the score."""
    options: Words
    lengths: Words
    """How many of those words belong to each option."""


def view_of(turn: Turn, scenes: Scenes, options: Sequence[str]) -> View:
    place, score = turn.state.get("place"), turn.score
    each = [_words(option) for option in options] or [_words("")]
    return View(
        _words(turn.observation),
        _words(scenes.of(turn)),
        _hashed(f"place {place}", f"score {score}", f"both {place} {score}"),
        np.concatenate(each),
        np.array([len(words) for words in each], np.int16),
    )


@lru_cache(maxsize=20_000)
def _words(text: str) -> Words:
    """With one more for the whole text, which tells apart texts that have nearly the same words."""
    words = re.findall(r"\w+", text.lower())
    return _hashed(f"text {' '.join(words)}", *dict.fromkeys(words[-_MOST_WORDS:]))


def _hashed(*words: str) -> Words:
    return np.array([crc32(word.encode()) % BUCKETS for word in words], np.int16)
