"""Choosing which things to try a form of command on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import permutations

from games.zmachine.options.clues import Clues
from games.zmachine.options.forms import Form
from games.zmachine.options.outcomes import Outcomes
from games.zmachine.options.things import Thing

TAKE = "take {}"
FOR_EVERYTHING = TAKE, "examine {}"
_ALL = Thing("all", 0)
_FEW = 6
Wanted = Callable[[Sequence[Thing]], bool]
"""Whether a command that names these things is to be tried at all."""


class Search:
    def __init__(
        self,
        clues: Clues,
        outcomes: Outcomes,
        things: list[Thing],
        ways: list[str],
        here: list[int],
        costly: bool,
        wanted: Wanted,
    ) -> None:
        """`ways` are the compass points, which a parser takes as objects too. `here` is the room, and then every object
        in it or within reach. Inform's moves are `costly`: each takes several times as long as one of Infocom's."""
        self._clues, self._outcomes, self._costly, self._room = clues, outcomes, costly, here[0]
        self._wanted = wanted
        self.named: dict[str, tuple[Thing, ...]] = {}
        """The things in each command that was tried."""
        self._of = of = {number: clues.of_object(number) for number in here}
        # The plainest thing of a kind stands for the rest, since it has the fewest rules of its own to interfere.
        self._things = sorted(things, key=lambda thing: (not thing.held, len(of[thing.number].actions)))
        self._held = [thing for thing in self._things if thing.held]
        self._takeable: list[Thing] = []
        self._holders = {thing.parent for thing in things}
        self._ways = [Thing(way, 0, parent=-1) for way in ways]
        self._named_here = clues.general_rules().union(*(clue.actions for clue in of.values()))
        self._named_with = {
            thing: of[thing.number].actions.union(
                *(clue.actions for clue in of.values() if clues.readable and thing.number in clue.objects)
            )
            for thing in things
        }
        self._linked = [
            (a, b)
            for a, b in permutations(things, 2)
            if a.parent == b.number or b.number in of[a.number].objects or a.number in of[b.number].objects
        ]

    def try_form(self, form: Form) -> None:
        """Forms with fewer objects come first, and taking before the others."""
        broad = form.action in self._clues.potent or form.action in self._of[self._room].actions
        if form.slots == 1:
            self._try_each(form, broad or form.action in self._clues.general_rules())
        elif form.slots == 2 and len(self._things) > 1:
            self._try_pairs(form, broad)
        elif not form.slots and (broad or form.action in self._named_here):
            self._try(form)

    def _try_each(self, form: Form, broad: bool) -> None:
        named, attempt = self._clues.of_action(form.action).objects, partial(self._try, form)
        things = [thing for thing in self._things if thing.number]
        special = [
            thing
            for thing in things
            if form.template in FOR_EVERYTHING or form.action in self._named_with[thing] or thing.number in named
        ]
        fruitful = list(filter(attempt, special))
        if broad:
            self._sweep(form, (thing for thing in things if thing not in special), attempt)
        if form.many and (fruitful or broad):
            attempt(_ALL)
        if form.template == TAKE:
            self._takeable = [thing for thing in fruitful if not thing.held]

    def _try_pairs(self, form: Form, broad: bool) -> None:
        """Far fewer than every pair: a few partners for each thing, the pairs that the code connects, and more partners
        only for a thing with which something new happened."""
        things, of, named = self._things, self._of, self._clues.of_action(form.action).objects
        fruitful: list[tuple[Thing, Thing]] = []

        def pair(first: Thing, second: Thing) -> bool:
            if new := self._try(form, first, second):
                fruitful.append((first, second))
            return new

        special = [
            t for t in things if t.number in named or (t.number != self._room and form.action in of[t.number].actions)
        ]
        receiving = form.template.startswith(("put", "throw"))
        keen = [t for t in things if t in special or (receiving and of[t.number].receptive)]
        partners = self._partners(form)

        def as_second(second: Thing) -> bool:
            stand_in = things[things[0] == second]
            some = partners[: None if second in keen else 2 + self._costly] if second.present else partners[:1]
            some = some if second.number else self._takeable[:1]
            return any(pair(stand_in if first == second else first, second) for first in some)

        for second in keen:
            as_second(second)
        if broad:
            self._sweep(form, (thing for thing in things if thing not in keen), as_second)
        aims = [thing for thing in special if thing.number in named][:2]
        firsts = [first for first in things if any(pair(first, b) for b in (partners if first in special else aims))]
        for first, second in self._linked:
            if broad or first in keen or second in keen:
                pair(first, second)
                if form.many and first.parent == second.number:
                    pair(_ALL, second)
        for first, second in permutations(special, 2) if len(special) < _FEW else ():
            pair(first, second)

        done: list[Thing] = []
        for rounds_left in (1, 0):
            seconds = [each for each in dict.fromkeys(second for _, second in fruitful) if each not in done]
            done += seconds
            for second in seconds:
                self._try_with(form, second, pair, thoroughly=len(done) < 2 * _FEW)
            for first in firsts if rounds_left and len(firsts) < _FEW else ():
                self._sweep(form, things + self._ways, partial(pair, first))
                for second in special:
                    pair(first, second)
        if form.many and broad:
            self._sweep(form, self._held, partial(pair, _ALL))

    def _try_with(self, form: Form, second: Thing, pair: Callable[[Thing, Thing], bool], thoroughly: bool) -> None:
        for first in self._held + self._takeable * (not self._costly) if thoroughly else ():
            pair(first, second)
        self._sweep(form, self._things + self._ways, lambda first: pair(first, second))
        if form.many:
            pair(_ALL, second)

    def _partners(self, form: Form) -> list[Thing]:
        """More than one, since any may be too large, and one that lies about, since a story may pick it up unasked."""
        more = [] if self._costly else [kind[0] for kind in self._kinds(form, self._held)][:4]
        return list(dict.fromkeys([(self._held or self._things)[0], *self._held[-1:], *self._takeable[:1], *more]))

    def _sweep(self, form: Form, things: Iterable[Thing], attempt: Callable[[Thing], bool]) -> list[Thing]:
        """Try one thing of each kind, and the others of its kind if something new happened. Returns where it did."""
        return [thing for kind in self._kinds(form, things) if attempt(kind[0]) for thing in kind if attempt(thing)]

    def _kinds(self, form: Form, things: Iterable[Thing]) -> Iterable[list[Thing]]:
        mask = self._clues.deciding.get(form.action, -1)
        kinds: dict[object, list[Thing]] = defaultdict(list)
        for thing in things:
            where = thing.present and thing.parent, thing in self._takeable, thing.number in self._holders
            kinds[where, thing.attributes & mask].append(thing)
        return kinds.values()

    def _try(self, form: Form, *things: Thing) -> bool:
        if len(things) == 2 and things[0] == things[1]:
            return False
        if form.template != TAKE and not self._wanted(things):
            return False
        command = form.template.format(*[thing.name for thing in things])
        self.named[command] = things
        rank = 1 + len(things), _ALL in things, -form.use
        return self._outcomes.try_(command, rank, form.template, things[0].name if things else "")
