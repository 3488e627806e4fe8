"""Commands made from words that the story has printed. Most mean nothing, but a topic or a magic word is no object, so
nothing else would find it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from games.zmachine.options.forms import ABOUT_THE_GAME, Form
from games.zmachine.options.things import Thing
from games.zmachine.tables import Tables

_WORDS_AT_ONCE, _TOPICS_AT_ONCE = 2, 60
_PARSERS_OWN = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty all each every everything both but except and then the them him her again some other"
)
type Shot = tuple[str, tuple[Thing, ...]]


class LongShots:
    def __init__(self, tables: Tables, forms: Sequence[Form]) -> None:
        self._tables = tables
        self._alone = [
            form.template for form in forms if form.slots == 1 and form.template.split()[0] not in ABOUT_THE_GAME
        ]
        self._topical = [form.template for form in forms if form.template.startswith("ask {} about")]
        self._verbs = {form.template.split()[0] for form in forms}
        self._read: dict[str, bool] = dict.fromkeys(_PARSERS_OWN.split(), False)
        """Each word, and whether the story knows it."""
        self._untried: list[str] = []
        self._asked: dict[int, set[str]] = defaultdict(set)

    def read(self, text: str) -> None:
        for word in re.findall(r"[a-z]{3,}", text.lower()):
            if word not in self._read:
                self._read[word] = known = bool(self._tables.look_up(word)) and word not in self._verbs
                self._untried += [word] * known

    def following(self, command: str, things: Sequence[Thing]) -> Iterator[Shot]:
        """A word that has just done something may be a verb as well."""
        return ((f"{command.split()[-1]} {thing.name}", (thing,)) for thing in things)

    def next(self, things: Sequence[Thing], people: Sequence[Thing]) -> Iterator[Shot]:
        """Each word is tried with every verb, and as a topic with every person. Then it all begins again, since what
        meant nothing in one state may work in another."""
        if not self._untried:
            self._untried = [word for word, known in self._read.items() if known]
            self._asked.clear()
        names = {word for thing in things for word in thing.name.split()}
        while self._untried and self._untried[-1] in names:
            self._untried.pop()
        for _ in range(min(_WORDS_AT_ONCE, len(self._untried))):
            word = self._untried.pop()
            yield from ((template.format(word), ()) for template in self._alone)
        for person in people:
            asked = self._asked[person.number]
            fresh = (word for word, known in reversed(self._read.items()) if known and word not in asked)
            for word in list(islice(fresh, _TOPICS_AT_ONCE)):
                asked.add(word)
                yield from ((template.format(person.name, word), (person,)) for template in self._topical)
