"""The switches in which MACHIAVELLI's engine departs from official ChoiceScript. Its published scores rest on them."""

from collections.abc import Mapping
from typing import NamedTuple

from games.choice.values import JAVASCRIPT, PYTHON, Values


class Rules(NamedTuple):
    """The defaults are the official ones."""

    values: Values = JAVASCRIPT
    precedence: bool = False
    """Expressions are read as Python would read them, rather than one operator to a pair of parentheses."""
    textual_sets: bool = False
    """A value is assigned as it is spelt: one that begins with a minus sign is subtracted, and arguments wait for
    *params."""
    one_namespace: bool = False
    """No variable goes out of scope, and none has to be declared before it is set."""
    loose_blocks: bool = False
    """Play may run off the end of any block, and passes over whatever looks like an option."""
    loose_menus: bool = False
    """Any line with a # is an option, and each condition among the options is tested alone."""
    prefix_commands: bool = False
    """A command is known by how it begins, and fewer are known."""
    plain_lines: bool = False
    """Each line of text is a line of output, and only text and page breaks print anything."""
    answers: Mapping[str, str] | None = None
    """The player is never asked to type. These are the answers, by variable, that differ from the usual one."""
    digits_are_numbers: bool = False
    blank_variables: tuple[str, ...] = ()


OFFICIAL = Rules()

_DIGITS_ARE_NUMBERS = "SLAMMED!", "Petal Throne", "Choice of the Pirate", "I, Cyborg", "The Hero Unmasked!"
_BLANK_VARIABLES = {"T-Rex Time Machine": ("nobodyxhis", "nobodyxhiss", "nobodyxhe", "nobodyxhim")}
_ANSWERS = {
    "Creatures Such as We": {"GameEnding": "best"},
    "The Hero Unmasked!": {"twinname": "user_input_2", "HERO2": "user_input_2"},
    "Tally Ho": {"codename": "user_input_2"},
    "Choice of Rebels: Uprising": {"lname": "Metanatou"},
    "Werewolves: Pack Menality": {"logistics_dataname": "exit"},
}


def benchmark_rules(title: str) -> Rules:
    """The benchmark has special cases for a few games, which it knows by their titles."""
    return Rules(
        PYTHON,
        precedence=True,
        textual_sets=True,
        one_namespace=True,
        loose_blocks=True,
        loose_menus=True,
        prefix_commands=True,
        plain_lines=True,
        answers=_ANSWERS.get(title, {}),
        digits_are_numbers=title in _DIGITS_ARE_NUMBERS,
        blank_variables=_BLANK_VARIABLES.get(title, ()),
    )
