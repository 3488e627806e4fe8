"""One way to say each thing that a story's grammar lets a player do."""

from typing import NamedTuple

from games.zmachine.options.grammar import Grammar, Line, Slot
from games.zmachine.options.wording import Wording
from games.zmachine.tables import Tables

_DIRECTIONS = (
    "north/n south/s east/e west/w northeast/ne northwest/nw southeast/se southwest/sw up/u down/d in out"
    " port starboard fore aft"
)
ABOUT_THE_GAME = (
    "save restore restart quit undo script unscript transcript verbose brief superbrief super version verify score"
    " notify again oops q help hint hints menu credits about info pronouns nouns walkthrough"
).split()
_VERBS_WITHOUT_A_GRAMMAR = 90


class Form(NamedTuple):
    template: str
    """Such as "put {} in {}"."""
    action: int
    slots: int = 0
    many: bool = False
    """Whether the first object may be "all"."""
    use: int = 0
    """How often people type its verb."""


def directions(tables: Tables) -> list[str]:
    """A dictionary of six letters cannot always tell northeast from northern, so the short form is kept with it."""
    return [word for ways in _DIRECTIONS.split() if (word := next(filter(tables.look_up, ways.split("/")), None))]


def read_forms(tables: Tables, grammar: Grammar, wording: Wording) -> list[Form]:
    about_the_game = {entry.word for word in ABOUT_THE_GAME if (entry := tables.look_up(word))}
    lines = grammar.lines or [
        Line((verb,), parts, -1 - index)
        for index, verb in enumerate(wording.commonest_verbs(_VERBS_WITHOUT_A_GRAMMAR))
        for parts in ((), (Slot(many=True),))
    ]
    best: dict[tuple[int, int, bool], tuple[tuple[int, ...], Form]] = {}
    for line in lines:
        slots = [part for part in line.parts if isinstance(part, Slot)]
        verbs = tuple(verb for verb in line.verbs if verb.isalpha())
        if not verbs or len(slots) > 2 or (not slots and about_the_game.intersection(verbs)):
            continue
        template, use, usual = wording.phrase(verbs, [("{}",) if isinstance(p, Slot) else p for p in line.parts])
        if not all(word == "{}" or word.isalpha() for word in template.split()):
            continue
        use = 0 if template == "go {}" else use  # It is typed with a direction, and reads badly with a thing.
        form = Form(template, line.action, len(slots), bool(slots) and slots[0].many, use)
        special, adjacent = sum(slot.special for slot in slots), "{} {}" in template
        merit = -special, not adjacent, usual, use >= 0, form.many, -len(line.parts), use
        kind = line.action, len(slots), line.swapped and adjacent
        if kind not in best or merit > best[kind][0]:
            best[kind] = merit, form
    unswapped = {(action, slots) for action, slots, swapped in best if not swapped}
    return [
        form for (action, slots, swapped), (_, form) in best.items() if not (swapped and (action, slots) in unswapped)
    ]
