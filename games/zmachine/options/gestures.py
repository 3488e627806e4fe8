"""Expressive commands, such as greeting or attacking, which a story understands whether or not they change anything."""

from collections import Counter
from collections.abc import Sequence

from games.zmachine.options.grammar import Grammar, Slot
from games.zmachine.options.things import Thing
from games.zmachine.options.wording import templates
from games.zmachine.tables import Tables

_ALONE = templates(
    "hello, sing, dance, laugh, joke, pray, scream/shout/yell, cry, apologize/sorry, think, listen, smell, sleep, hide,"
    " boast/brag, curse/swear, pose, brood, relax/rest, jump"
)
_TO_PEOPLE = templates(
    "greet _/hello _, thank _, talk to _, hug _, kiss _, help _/comfort _, praise _/flatter _, insult _, threaten _,"
    " attack _, kill _, kick _, rob _, follow _, examine _, pet _/pat _, feed _"
)
_TO_THINGS = templates("examine _, admire _, clean _, break _/smash _")
_GIFTS = templates("give _ to _")
_MOST_PEOPLE, _MOST_THINGS = 2, 4
_ADDRESSING = "talk", "tell", "ask", "kiss", "wake", "hello", "kill"
_INFORM_ANIMATE = 0


class Gestures:
    def __init__(self, tables: Tables, grammar: Grammar) -> None:
        self._tables, self._lines = tables, grammar.lines
        self._alone, self._to_people, self._to_things = map(self._understood, (_ALONE, _TO_PEOPLE, _TO_THINGS))
        self._gifts = self._understood(_GIFTS)
        attribute = _INFORM_ANIMATE if grammar.inform else self._sought_in_people()
        self._animate = 0 if attribute is None else (1 << 8 * tables.attribute_bytes - 1) >> attribute

    def people(self, things: Sequence[Thing]) -> list[Thing]:
        return [thing for thing in things if thing.present and thing.attributes & self._animate]

    def among(self, things: Sequence[Thing]) -> list[str]:
        about = [thing for thing in things if thing.present]
        people = self.people(things)
        others = sorted((thing for thing in about if thing not in people), key=lambda thing: thing.held)
        held = [thing for thing in others if thing.held][:_MOST_THINGS]
        return [
            *self._alone,
            *(form.format(thing.name, person.name) for person in people[:1] for thing in held for form in self._gifts),
            *(form.format(person.name) for person in people[:_MOST_PEOPLE] for form in self._to_people),
            *(form.format(thing.name) for thing in others[:_MOST_THINGS] for form in self._to_things),
        ]

    def _understood(self, wanted: list[str]) -> list[str]:
        """Of the synonyms for each, the first that the grammar has."""
        return [found for each in wanted if (found := next(filter(self._parses, each.split("/")), None))]

    def _parses(self, template: str) -> bool:
        verb, *rest = (self._kept(word) for word in template.split())
        return any(
            verb in line.verbs
            and len(line.parts) == len(rest)
            and all(
                word == "{}" if isinstance(p, Slot) else word in p for word, p in zip(rest, line.parts, strict=True)
            )
            for line in self._lines
        )

    def _kept(self, word: str) -> str:
        return entry.word if word != "{}" and (entry := self._tables.look_up(word)) else word

    def _sought_in_people(self) -> int | None:
        """An Infocom verb names the attribute by which to guess a missing object. For these it is that of people."""
        verbs = set(map(self._kept, _ADDRESSING))
        slots = (part for line in self._lines if verbs.intersection(line.verbs) for part in line.parts)
        sought = Counter(part.sought for part in slots if isinstance(part, Slot) and part.sought)
        return next((attribute for attribute, _ in sought.most_common(1)), None)
