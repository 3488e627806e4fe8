"""Choosing among synonyms the word that a person would type."""

import json
from operator import contains

from games.zmachine.frotz import jericho_file
from games.zmachine.tables import Tables

_PREPOSITIONS = (
    "on in with to at from off up down out under over through into onto for about behind around across inside"
)


def templates(listed: str) -> list[str]:
    return listed.replace("_", "{}").split(", ")


_PHRASES = templates(
    "take _, drop _, examine _, turn on _, turn off _, take off _, wear _, sit on _, get off _, look in _, attack _,"
    " listen to _, talk to _, wake _, put _ in _, put _ on _, take _ from _, unlock _ with _, throw _ at _,"
    " give _ to _, attack _ with _, stand, exit"
)
_ABBREVIATIONS = {"x", "l", "i", "z", "g", "t", "a", "q", "o", "r", "inv", "ex", "exa"}


class Wording:
    """A dictionary keeps only a word's first six or nine letters. Jericho's counts of the verbs that people typed in
    many stories supply the rest of a verb, and tell which synonym is the usual one."""

    def __init__(self, tables: Tables) -> None:
        counts: dict[str, int] = json.loads(jericho_file("clubfloyd_verb_counts.json").read_bytes())
        counts["examine"] = counts.get("examine", 0) + counts.get("x", 0)
        self._spelling: dict[str, str] = {}
        self._use: dict[str, int] = {}
        for word in sorted(counts, key=counts.__getitem__):
            if word.isalpha() and word not in _ABBREVIATIONS and (entry := tables.look_up(word)):
                self._spelling[entry.word], self._use[entry.word] = word, counts[word]
        self._prepositions = {e.word: word for word in _PREPOSITIONS.split() if (e := tables.look_up(word))}
        self._phrases = [
            (phrase, [entry.word if (entry := tables.look_up(word)) else word for word in phrase.split()])
            for phrase in _PHRASES
        ]

    def use(self, verb: str) -> int:
        return self._use.get(verb, -(verb in _ABBREVIATIONS))

    def phrase(self, verbs: tuple[str, ...], rest: list[tuple[str, ...]]) -> tuple[str, int, bool]:
        """One of each set of synonyms, how much that verb is used, and whether this is a set phrase."""
        for phrase, (verb, *others) in self._phrases:
            if verb in verbs and len(others) == len(rest) and all(map(contains, rest, others, strict=True)):
                return phrase, self.use(verb), True
        verb = max(verbs, key=self.use)
        return " ".join((self._spelling.get(verb, verb), *map(self._preposition, rest))), self.use(verb), False

    def _preposition(self, synonyms: tuple[str, ...]) -> str:
        usual = (word for kept, word in self._prepositions.items() if kept in synonyms)
        return next(usual, min(synonyms, key=len))

    def spelt(self, kept: str) -> str:
        return self._prepositions.get(kept) or self._spelling.get(kept, kept)

    def commonest_verbs(self, count: int) -> list[str]:
        return sorted(self._use, key=self.use, reverse=True)[:count]
