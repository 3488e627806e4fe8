"""The options in one state: commands are tried from a snapshot, and one is kept for each thing that happens."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from games.zmachine.options.clues import Clues
from games.zmachine.options.forms import directions, read_forms
from games.zmachine.options.gestures import Gestures
from games.zmachine.options.grammar import read_grammar
from games.zmachine.options.long_shots import Shot
from games.zmachine.options.outcomes import Outcomes
from games.zmachine.options.routines import Routines
from games.zmachine.options.search import FOR_EVERYTHING, Search, Wanted
from games.zmachine.options.things import Surroundings, Thing
from games.zmachine.options.wording import Wording
from games.zmachine.tables import Tables
from games.zmachine.trials import Trials

_ANSWERS = "yes", "no", "", *"123450"
"""For a story that insists on an answer, or offers a numbered menu."""
_COMPASS = 8


class Found(NamedTuple):
    options: dict[str, tuple[Thing, ...]]
    """The commands that change something, with the things that each names."""
    gestures: list[str]
    things: list[Thing]
    shots: set[str]
    """The long shots that were tried."""
    cells: dict[str, dict[int, int]]
    """The variables and properties that each command that was tried changed."""
    mask: int | None
    """Leaves out any attribute that is no part of the world."""


class Finder:
    """Made once for a story. What it finds depends on the state alone, never on what it was asked before."""

    def __init__(self, tables: Tables, wording: Wording) -> None:
        routines = Routines(tables)
        grammar = read_grammar(tables, routines)
        self._tables, self.inform = tables, grammar.inform
        forms = read_forms(tables, grammar, wording)
        self._actions = {form.template: form.action for form in forms}
        self.forms = sorted(
            (form for form in forms if not form.template.startswith("inventory")),
            key=lambda form: (form.slots, form.template not in FOR_EVERYTHING, -form.use),
        )
        self._clues = Clues(tables, routines, grammar, self.forms)
        self._gestures = Gestures(tables, grammar)
        self.directions = directions(tables)

    def around(self, trials: Trials, place: str) -> Surroundings:
        return Surroundings(self._tables, self._clues, trials, place, self.inform)

    def search(
        self,
        trials: Trials,
        around: Surroundings,
        observation: str,
        wanted: Wanted = lambda things: True,
        shots: Callable[[list[Thing], list[Thing]], Iterable[Shot]] = lambda things, people: (),
    ) -> Found:
        clues, tables = self._clues, self._tables
        texts, memories = {}, {}
        for command in ("wait", "look", "inventory"):
            texts[command] = (trials.make(command, printing=True) or b"").decode("latin-1")
            memories[command] = bytes(trials.frotz.memory[: tables.static])
        holders = [
            {
                index
                for index, value in enumerate(tables.variables(memories[command]))
                if value == self._actions.get(command)
            }
            for command in ("look", "inventory")
        ]
        clues.look_for_actions_in(holders[0] & holders[1])
        things = around.things(f"{texts['look']} {observation}", texts["inventory"])
        here = list(dict.fromkeys([around.room, *around.present, *(thing.number for thing in things)]))

        outcomes = Outcomes(tables, trials, list(memories.values()) if self.inform else [])
        questioned = texts["look"] == texts["inventory"]
        for rank, command in enumerate(("wait", *self.directions, *_ANSWERS * questioned, "look")):
            outcomes.try_(command, (0, rank), command)
        search = Search(clues, outcomes, things, self.directions[:_COMPASS], here, self.inform, wanted)
        for form in self.forms:
            search.try_form(form)
        others = {}
        for command, named in shots(things, self._gestures.people(things)):
            outcomes.try_(command, (9,), command.split()[0], command.split()[-1])
            others[command] = named
        writers = [*map(clues.of_object, here), *(clues.of_action(form.action) for form in self.forms)]
        written = {variable for clue in writers for variable in clue.writes}
        options = {
            command: search.named.get(command) or others.get(command, ()) for command in outcomes.distinct(written)
        }
        return Found(
            options, self._gestures.among(things), things, others.keys() - search.named, outcomes.cells, outcomes.mask
        )
