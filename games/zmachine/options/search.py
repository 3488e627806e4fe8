"""Choosing the commands to try. Each is run from a snapshot, and one is kept for each different thing that happens."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import permutations

from games.zmachine.options.clues import Clues
from games.zmachine.options.forms import Form, directions, read_forms
from games.zmachine.options.grammar import read_grammar
from games.zmachine.options.outcomes import Outcomes
from games.zmachine.options.routines import Routines
from games.zmachine.options.things import Surroundings, Thing
from games.zmachine.options.wording import Wording
from games.zmachine.tables import Tables
from games.zmachine.trials import Trials

_ALL = Thing("all", 0)
_FEW = 6
_FOR_EVERYTHING = ("take {}", "examine {}")


class Finder:
    """Made once for a story. What it finds depends on the state alone, never on what it was asked before."""

    def __init__(self, tables: Tables, wording: Wording) -> None:
        routines = Routines(tables)
        grammar = read_grammar(tables, routines)
        self._tables, self._inform = tables, grammar.inform
        forms = read_forms(tables, grammar, wording)
        self._forms = sorted(forms, key=lambda form: (form.slots, form.template not in _FOR_EVERYTHING, -form.use))
        self._clues = Clues(tables, routines, grammar, self._forms)
        self._plain = ["wait", *directions(tables), "yes", "no"]

    def commands(self, trials: Trials, place: str, observation: str) -> list[str]:
        clues, actions = self._clues, {form.template: form.action for form in self._forms}
        texts, holders = {}, set(range(240))
        for command in ("look", "inventory"):
            texts[command] = (trials.make(command, printing=True) or b"").decode("latin-1")
            variables = self._tables.variables(trials.frotz.memory)
            holders &= {index for index, value in enumerate(variables) if value == actions.get(command)}
        clues.look_for_actions_in(holders)
        around = Surroundings(self._tables, clues, trials, place, self._inform)
        things = around.things(f"{texts['look']} {observation}", texts["inventory"])
        here = list(dict.fromkeys([around.room, *around.present, *(thing.number for thing in things)]))

        outcomes = Outcomes(self._tables, trials, self._inform)
        for rank, command in enumerate(self._plain):
            outcomes.try_(command, (0, rank), command)
        search = _Search(clues, outcomes, things, here, costly=self._inform)
        for form in self._forms:
            search.try_form(form)
        writers = [*map(clues.of_object, here), *(clues.of_action(form.action) for form in self._forms)]
        return outcomes.distinct({variable for clue in writers for variable in clue.writes})


class _Search:
    def __init__(self, clues: Clues, outcomes: Outcomes, things: list[Thing], here: list[int], costly: bool) -> None:
        """`here` is the room, and then every object in it or within reach. Inform's moves are `costly`: each takes ten
        times as long as one of Infocom's."""
        self._clues, self._outcomes, self._costly = clues, outcomes, costly
        self._of = {number: clues.of_object(number) for number in here}
        # The plainest thing of a kind stands for the rest, since it has the fewest rules of its own to interfere.
        self._things = sorted(things, key=lambda thing: (not thing.held, len(self._of[thing.number].actions)))
        self._room = here[0]
        self._named_by_room = self._of[here[0]].actions
        self._named_here = {action for clue in self._of.values() for action in clue.actions} | clues.general_rules()
        self._wanted = {
            thing: {
                a
                for n, clue in self._of.items()
                if n == thing.number or (clues.readable and thing.number in clue.objects)
                for a in clue.actions
            }
            for thing in things
        }
        self._linked = [
            (first, second)
            for first, second in permutations(things, 2)
            if first.parent == second.number
            or second.number in self._of[first.number].objects
            or first.number in self._of[second.number].objects
        ]

    def try_form(self, form: Form) -> None:
        clues, action = self._clues, form.action
        broad = action in clues.potent or action in self._named_by_room
        if form.slots == 0:
            if (broad or action in self._named_here) and not form.template.startswith("inventory"):
                self._try(form)
            return
        named = clues.of_action(action).objects
        if form.slots == 2:
            special = [
                t
                for t in self._things
                if t.number in named or (action in self._of[t.number].actions and t.number != self._room)
            ]
            return self._try_pairs(form, special, broad)
        special = [thing for thing in self._things if action in self._wanted[thing] or thing.number in named]
        everything = form.template in _FOR_EVERYTHING
        fruitful = [thing for thing in (self._things if everything else special) if self._try(form, thing)]
        if broad or action in clues.general_rules():
            fruitful += self._sweep(
                form, (t for t in self._things if t not in special), lambda thing: self._try(form, thing)
            )
        if form.many and (fruitful or broad):
            self._try(form, _ALL)

    def _try_pairs(self, form: Form, special: list[Thing], broad: bool) -> None:
        """Far fewer than every pair: those that the code connects, then one partner for each thing, and more partners
        only for a thing with which something new happened."""
        things = self._things
        if len(things) < 2:
            return
        receptive = [
            t
            for t in things
            if t not in special and self._of[t.number].receptive and form.template.startswith(("put", "throw"))
        ]
        keen = special + receptive

        held = [thing for thing in things if thing.held]
        partners = [*(held or things)[:1], *held[1:][-1:]]
        if not self._costly:
            partners += [kind[0] for kind in self._kinds(form, held)][:_FEW]

        def pair(first: Thing, second: Thing) -> bool:
            return first != second and self._try(form, first, second)

        def as_second(second: Thing) -> bool:
            some = (
                partners
                if second.present and (self._costly or second in keen)
                else partners[: 2 if second.present else 1]
            )
            return any(pair(things[things[0] == second] if first == second else first, second) for first in some)

        seconds = [thing for thing in keen if as_second(thing)]
        if broad:
            seconds += self._sweep(form, (thing for thing in things if thing not in keen), as_second)
        firsts = [first for first in special if any(pair(first, second) for second in partners)]
        for first, second in self._linked:
            if broad or first in keen or second in keen:
                pair(first, second)
                if form.many and first.parent == second.number and self._try(form, _ALL, second):
                    seconds.append(second)
        for first, second in permutations(special, 2) if len(special) < _FEW else ():
            pair(first, second)
        for second in dict.fromkeys(seconds):
            for first in (held if self._costly else things) if len(seconds) < _FEW else ():
                pair(first, second)
            self._sweep(form, things, partial(pair, second=second))
            if form.many:
                self._try(form, _ALL, second)
        for first in firsts if len(firsts) < _FEW else ():
            self._sweep(form, things, partial(pair, first))

    def _sweep(self, form: Form, things: Iterable[Thing], attempt: Callable[[Thing], bool]) -> list[Thing]:
        """Try one thing of each kind, and the others of its kind if something new happened. Returns where it did."""
        return [thing for kind in self._kinds(form, things) if attempt(kind[0]) for thing in kind if attempt(thing)]

    def _kinds(self, form: Form, things: Iterable[Thing]) -> Iterable[list[Thing]]:
        mask = self._clues.deciding.get(form.action, -1)
        kinds: dict[tuple[int, int], list[Thing]] = defaultdict(list)
        for thing in things:
            kinds[thing.parent if thing.present else 0, thing.attributes & mask].append(thing)
        return kinds.values()

    def _try(self, form: Form, *things: Thing) -> bool:
        command = form.template.format(*(thing.name for thing in things))
        rank = 1 + len(things), _ALL in things, -form.use
        return self._outcomes.try_(command, rank, form.template, things[0].name if things else "")
