"""What a story's code says is worth trying.

Most actions only print a refusal, unless an object's own routines name that action. So a command is tried if its
action can change something by itself, or if something present names it.
"""

from collections import Counter, defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from games.zmachine.options.forms import Form
from games.zmachine.options.grammar import Grammar
from games.zmachine.options.routines import Routine, Routines
from games.zmachine.options.wording import templates
from games.zmachine.tables import Tables

_HUB_SHARE = 0.2
"""A routine that this share of the actions call is the library's way to print a message or to consult objects."""
_SHARED_BY = 4
_SAMPLE = 100
_REDIRECTS = 3
"""The routine that turns one action into another sets at least the action and its two objects."""
_INFORM_NAME = 1
_INFORM_ACTION, _INFORM_SWITCH = 233, 239
"""The compiler's own variables. Those between them are its scratch space."""
_INFORM_FAKE_ACTIONS = {*range(256, 272), *range(4096, 4112)}
_MOST_ACTIONS_IN_A_RULE = 8
_ONLY_REFUSALS = templates(
    "look, inventory, wait, yes, no, sorry, sleep, wake, sing, think, jump, wave, listen, smell, go, fuck, bother, "
    "damn, go _, look in _, look under _, search _, wake _, kiss _, attack _, touch _, wave _, pull _, push _, turn "
    "_, squeeze _, smell _, listen to _, taste _, drink _, cut _, light _, burn _, clean _, rub _, swing _, buy _, "
    "climb _, show _ to _, say _ to _, tell _ about _, ask _ about _, ask _ for _, throw _ at _, tie _ to _, set _ to"
    " _, push _ _, push _ to _, consult _ about _, read _ in _, give _ to _"
)
"""Inform 7's standard rules for these change nothing."""
_STANDARD_CHANGES = templates(
    "drop _, open _, close _, wear _, take off _, eat _, sit on _, turn on _, turn off _, put _ in _, put _ on _"
)
"""And for these, what they do depends on the object's attributes."""


class Clue(NamedTuple):
    """What the routines of an object or an action name."""

    actions: frozenset[int]
    objects: frozenset[int]
    writes: frozenset[int]
    """The global variables that they may set."""
    receptive: bool
    """Whether Inform tells the object of what is done to it as a second object, such as being thrown at."""


_NO_CLUE = Clue(frozenset(), frozenset(), frozenset(), False)


class Clues:
    def __init__(self, tables: Tables, routines: Routines, grammar: Grammar, forms: list[Form]) -> None:
        self._tables, self._routines, self._grammar = tables, routines, grammar
        handlers = set(grammar.handlers.values())
        callers = Counter(callee for handler in handlers for callee in routines[handler].calls)
        hubs = {routine for routine, count in callers.items() if count >= max(_HUB_SHARE * len(handlers), _SHARED_BY)}
        library = routines.reached(hubs)
        reach = {handler: routines.reached([handler], library) for handler in handlers}
        reachers = Counter(routine for reached in reach.values() for routine in reached)
        self._shared = library | {routine for routine, count in reachers.items() if count >= _SHARED_BY}
        unremarkable = {variable for routine in library for variable in routines[routine].writes}
        unremarkable.update(range(_INFORM_ACTION, _INFORM_SWITCH + 1) if grammar.inform else ())
        self._scratch = unremarkable.union(*(routines[routine].writes for routine in self._shared))
        self._action_variables = frozenset[int]()

        self.potent: set[int] = set()
        """The actions that may change something whatever their object is."""
        self.deciding: dict[int, int] = {}
        """For each action, a mask of the attributes that it tests. It treats alike the objects that agree in them."""
        bits = 8 * tables.attribute_bytes
        for action, handler in grammar.handlers.items():
            called = {callee for routine in reach[handler] for callee in routines[routine].calls} - hubs
            run = [routines[routine] for routine in reach[handler] | called]
            if any(
                r.changes_objects or r.writes - self._scratch or len(r.writes - unremarkable) >= _REDIRECTS for r in run
            ):
                self.potent.add(action)
            tested = {attribute for routine in run for attribute in routine.attributes if attribute < bits}
            self.deciding[action] = sum(1 << bits - 1 - attribute for attribute in tested)
        takes = {form.action for form in forms if form.template in ("take {}", "get {}")}
        self.readable = bool(takes & self.potent)
        """False where even taking looks harmless, as in Inform 7, whose rules are called through tables."""
        if not self.readable:
            self.potent = {form.action for form in forms if not (handlers and form.template in _ONLY_REFUSALS)}
            self.deciding = (
                {form.action: 0 for form in forms if form.template not in _STANDARD_CHANGES} if handlers else {}
            )
        self._last_routine = max(library, default=0)
        self._clue, self._rules = cache(self._read), cache(self._read_rules)

        addresses = {entry.address: entry.word for entry in tables.dictionary.values()}
        self.words: dict[int, list[str]] = {}
        """The dictionary's words that name each object."""
        self.named: dict[str, list[int]] = {}
        self._values: dict[int, tuple[int, ...]] = {}
        for number in tables.objects:
            properties = {
                key: [tables.word(at) for at in data[:-1:2]] or [tables.code[data[0]]]
                for key, data in tables.properties(number)
            }
            self._values[number] = tuple(value for values in properties.values() for value in values)
            naming = properties.get(_INFORM_NAME, []) if grammar.inform else self._values[number]
            self.words[number] = list(dict.fromkeys(addresses[value] for value in naming if value in addresses))
            for word in self.words[number]:
                self.named.setdefault(word, []).append(number)

    def look_for_actions_in(self, variables: set[int]) -> None:
        """Name the global variables that were seen to hold the action."""
        self._action_variables = frozenset(
            variables | ({_INFORM_ACTION} if self._grammar.inform else self._most_tested)
        )

    @cached_property
    def _most_tested(self) -> set[int]:
        """In Infocom's stories that is the action, which some of them do not leave in its variable after a move."""
        values = (value for number in self._tables.objects[:_SAMPLE] for value in self._values[number])
        tests = Counter(
            variable for value in set(values) for variable, _ in self._routines[value].compared if variable >= 0
        )
        return {variable for variable, _ in tests.most_common(1)}

    def of_object(self, number: int) -> Clue:
        values = self._values.get(number, ())
        if self.readable:
            return self._clue(values, self._action_variables)
        rules = self._rules(self._action_variables).get(number, _NO_CLUE)
        return rules._replace(objects=rules.objects.union(value for value in values if value in self._tables.objects))

    def listed_in(self, room: int) -> list[int]:
        """An Infocom room lists the shared scenery that it has, among other numbers that may look like objects."""
        tables = self._tables
        if self._grammar.inform or room not in tables.objects:
            return []
        numbers = (
            (tables.code[at] for _, data in tables.properties(room) for at in data)
            if tables.small
            else self._values[room]
        )
        return [number for number in numbers if self.words.get(number) and self.of_object(number).actions]

    def general_rules(self) -> frozenset[int]:
        """The actions that some rule names without naming an object."""
        return (_NO_CLUE if self.readable else self._rules(self._action_variables).get(0, _NO_CLUE)).actions

    def of_action(self, action: int) -> Clue:
        return self._clue((self._grammar.handlers[action],), self._action_variables) if self.readable else _NO_CLUE

    def _read(self, values: tuple[int, ...], action_variables: frozenset[int]) -> Clue:
        reached = self._routines.reached(filter(self._routines.could_be, values), self._shared)
        return self._summed([self._routines[each] for each in reached], action_variables, values)

    def _read_rules(self, action_variables: frozenset[int]) -> dict[int, Clue]:
        """Inform 7 keeps its rules apart from their objects. These are by the objects named, or under 0."""
        rules: dict[int, list[Routine]] = defaultdict(list)
        for routine in self._routines.up_to(self._last_routine):
            actions = [constant for variable, constant in routine.compared if variable in action_variables]
            if 0 < len(actions) <= _MOST_ACTIONS_IN_A_RULE:
                for number in self._summed([routine], action_variables).objects or (0,):
                    rules[number].append(routine)
        return {number: self._summed(routines, action_variables) for number, routines in rules.items()}

    def _summed(self, routines: list[Routine], action_variables: frozenset[int], values: tuple[int, ...] = ()) -> Clue:
        compared = [pair for routine in routines for pair in routine.compared]
        # A switch statement may be on anything, and Inform 5 tests the action in a variable of its library's.
        unsure = not action_variables or (self._grammar.inform and self._tables.code[60:62] != b"6.")
        actions = frozenset(
            constant
            for variable, constant in compared
            if variable in action_variables or variable == _INFORM_SWITCH or (unsure and variable >= 0)
        )
        others = (*values, *(constant for variable, constant in compared if variable not in action_variables))
        return Clue(
            actions,
            frozenset(number for number in others if number in self._tables.objects),
            frozenset(variable for routine in routines for variable in routine.writes) - self._scratch,
            self._grammar.inform and not actions.isdisjoint(_INFORM_FAKE_ACTIONS),
        )
