"""What is within reach, and a name for each thing that the story's parser takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from games.zmachine.options.clues import Clues
from games.zmachine.tables import Tables
from games.zmachine.trials import Trials

_MOST_THINGS = 64
_FILLERS = set("a an the of and to in on at is it its you your all both some one that this with here there".split())
_NO_NOUNS = _FILLERS | set(
    "yourself me myself self north south east west northeast northwest southeast southwest"
    " up down out inside outside".split()
)
_ABSENT = re.compile(rb"(can't|cannot|don't) see (any|that|the|it)|isn't here|need to refer", re.I)
_AMBIGUOUS = re.compile(rb"(which|who)\b.*do you mean", re.I)


class Thing(NamedTuple):
    name: str
    number: int
    parent: int = 0
    attributes: int = 0
    held: bool = False
    present: bool = True
    """False for what is in scope without being in the room, such as the sky."""


def _words_in(text: str, leaving_out: set[str] = _NO_NOUNS) -> list[str]:
    return [word for word in re.findall(r"\w+(?:-\w+)*(?:'s)?", text.lower()) if word not in leaving_out]


class Surroundings:
    def __init__(self, tables: Tables, clues: Clues, trials: Trials, place: str, inform: bool) -> None:
        self._tables, self._clues, self._trials, self._inform = tables, clues, trials, inform
        self._examine = next((verb for verb in ("examine", "x", "take") if tables.look_up(verb)), "get")
        self._parents = tables.parents(trials.start.memory)
        self._children: dict[int, list[int]] = defaultdict(list)
        for number, parent in enumerate(self._parents):
            if parent:
                self._children[parent].append(number)
        self._variables = variables = tables.variables(trials.start.memory)
        rooms = (number for number in dict.fromkeys(variables) if number in self._children)
        self.room = next(
            (number for number in rooms if tables.name(number).casefold() == place.casefold()), variables[0]
        )
        self.present = list(dict.fromkeys(self._within(self.room, depth=8)))
        self.player: int | None = None
        """Known once `things` has been asked."""
        self.examined = ""
        """All that was said of the things, likewise."""
        self._heard: dict[str, tuple[int, ...] | None] = {}

    def things(self, scene: str, carried: str) -> list[Thing]:
        """Objects in the room, and whatever else the text names, such as doors and scenery that many rooms share."""
        clues, self._text = self._clues, _words_in(f"{scene} {carried}", leaving_out=_FILLERS)
        held_words, spelt = self._known(carried), self._known(f"{scene} {carried}")
        claimed = {word for number in self.present for word in clues.words[number]}
        distant = [n for word in spelt for n in clues.named.get(word, ()) if self._may_be_in_scope(n, word in claimed)]
        distant += [n for n in clues.listed_in(self.room) if self._is_scenery(n)]
        self.player = player = self._player(held_words, spelt)
        sharing = Counter(word for number in self.present for word in clues.words[number])
        names: dict[int, str] = {}
        for number in dict.fromkeys(self.present + distant):
            if number != player and (name := self._name(number, spelt, sharing)) and name not in names.values():
                names[number] = name
        unclaimed = [word for word in spelt if not any(word in clues.words[number] for number in names)]
        # A thing with a routine to parse its name has no words of its own, so the text's other words are tried on it.
        if nameless := {n for n in self._children.get(player or 0, ()) if n not in names}:
            for word in (spelt[word] for word in unclaimed if word in held_words):
                names |= {
                    number: word for number in nameless.intersection(self._refer(word) or ()) if number not in names
                }
        things = [self._thing(name, number, player) for number, name in names.items()]
        if self._inform:
            # Inform knows the floor everywhere. It is no object of the story's, and only somewhere to put things.
            things += [Thing("floor", 0, present=False)] * bool(
                self._tables.look_up("floor") and "floor" not in names.values()
            )
        else:
            # Infocom's rooms have words for scenery that is no object.
            things += [
                Thing(spelt[w], self.room, present=False) for w in unclaimed if w in clues.words.get(self.room, ())
            ]
            things.append(Thing("me", player or self.room, present=False))
        return things[:_MOST_THINGS]

    def _player(self, held_words: dict[str, str], spelt: dict[str, str]) -> int | None:
        """A variable holds the player, who is not described, and is the outermost holder of the inventory."""
        words, known = self._clues.words, [number for number in self.present if number in self._variables]
        carriers = {self._parents[n] for n in self.present if not held_words.keys().isdisjoint(words[n])}
        unseen = [number for number in known if spelt.keys().isdisjoint(words[number])]
        return next((n for group in (unseen, known) for n in group if n in carriers), unseen[0] if unseen else None)

    def _thing(self, name: str, number: int, player: int | None) -> Thing:
        at, parent = self._tables.address_of(number), self._parents[number]
        attributes = int.from_bytes(self._trials.start.memory[at : at + self._tables.attribute_bytes])
        return Thing(name, number, parent, attributes, parent == player, number in self.present)

    def _may_be_in_scope(self, number: int, has_namesake_here: bool) -> bool:
        """Inform moves shared scenery into the room, so anything else matters only if it has rules of its own."""
        if number == self.room or (self._inform and has_namesake_here):
            return False
        return not self._inform or bool(self._clues.of_object(number).actions)

    def _is_scenery(self, number: int) -> bool:
        """Shared scenery is kept together, in an object that is no room."""
        return len(self._children.get(self._parents[number], ())) > 8 and not self._tables.name(self._parents[number])

    def _known(self, text: str) -> dict[str, str]:
        """The text's words that are in the dictionary, by the form that they have there."""
        return {entry.word: word for word in _words_in(text) if (entry := self._tables.look_up(word))}

    def _name(self, number: int, spelt: dict[str, str], sharing: Counter[str]) -> str | None:
        for name in self._names(number, spelt, sharing):
            if (variables := self._refer(name)) is None and number not in self.present:
                return None
            if number in (variables or ()):
                return name
        return None

    def _names(self, number: int, spelt: dict[str, str], sharing: Counter[str]) -> Iterator[str]:
        """From the most natural. In "pile of leaves" the noun is the last word, and in "man with a hat" the first."""
        own, printed = self._clues.words[number], self._tables.name(number)
        title = self._known(printed)
        head = self._known(re.split(r" (?:with|in|on|to) ", printed)[0])
        nouns = [*reversed(head), *reversed(title), *spelt, *own]
        noun = next((word for word in nouns if word in own), None)
        spelling = {word: word for word in own} | spelt | title
        if noun and (sharing[noun] <= 1 or len(title) < 2 or number not in self.present):
            yield spelling[noun]
        if title:
            yield " ".join(title.values())
        for adjective, word in dict.fromkeys(pairwise(self._text)):
            if noun and word == spelling[noun] and self._tables.look_up(adjective):
                yield f"{adjective} {word}"
        for word in sorted((word for word in own if word.isalnum()), key=sharing.__getitem__)[:2]:
            if noun and sharing[word] < sharing[noun]:
                yield f"{spelling[word]} {spelling[noun]}"
                yield spelling[word]
        if noun:
            yield from (spelling[word] for word in dict.fromkeys([noun, *own[:3]]) if word.isalnum())

    def _refer(self, name: str) -> tuple[int, ...] | None:
        """The variables once the story has parsed the name: one holds its object. None if there is no such thing."""
        if name not in self._heard:
            text = self._trials.make(f"{self._examine} {name}", printing=True)
            if text is None or _ABSENT.search(text[:80]):
                self._heard[name] = None
            else:
                self.examined += text.decode("latin-1")
                self._heard[name] = () if _AMBIGUOUS.search(text) else self._tables.variables(self._trials.frotz.memory)
        return self._heard[name]

    def _within(self, container: int, depth: int) -> Iterator[int]:
        for child in self._children.get(container, ()) if depth else ():
            yield child
            yield from self._within(child, depth - 1)
