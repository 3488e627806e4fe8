"""A game's variables. Whatever the scope, a name is read with one look-up in a dict."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Self

from common.errors import quoted
from games.choice.limits import MOST_STORED, TOO_MUCH, VARIABLE_WEIGHT, Fault
from games.choice.values import Value

Temps = dict[str, Value]
_ABSENT = object()


class Variables(dict[str, Value]):
    """With official scope: a temp lasts until its scene is left, and hides a permanent variable of the same name."""

    _TRUE = re.compile(r"choice_purchased_\w+")

    def __init__(self) -> None:
        self.achieved: dict[str, None] = {}
        """In the order won."""
        self._hidden: Temps = {}
        self._set_aside: list[Temps] = []
        self._unaudited = 0

    def __missing__(self, name: str) -> Value:
        if name.startswith("choice_achieved_"):
            return name.removeprefix("choice_achieved_") in self.achieved
        if name.startswith("choice_") or name in ("true", "false", "implicit_control_flow"):
            return name == "true" or bool(self._TRUE.fullmatch(name))
        if re.fullmatch(r"\d{1,15}", name):
            return int(name)
        raise Fault(f"There is no variable {quoted(name)}.")

    def create(self, name: str, value: Value) -> None:
        self._store(self._hidden if name in self._hidden else self, name, value)

    def temp(self, name: str, value: Value) -> None:
        self._hidden.setdefault(name, self.get(name, _ABSENT))
        self._store(self, name, value)

    def assign(self, name: str, value: Value) -> None:
        if name not in self:
            raise Fault(f"There is no variable {quoted(name)}. Declare it with *create or *temp.")
        self._store(self, name, value)

    def delete(self, name: str) -> None:
        self.assign(name, None)
        self._reveal(name, self._hidden.pop(name, _ABSENT))

    def enter(self, scene: str, returning: bool) -> None:
        """`returning` is whether play will come back to the scene that it leaves."""
        temps = self._drop_temps()
        self._set_aside = [*self._set_aside, temps] if returning else []

    def come_back(self, scene: str) -> None:
        self._drop_temps()
        for name, value in self._set_aside[-1].items():
            self.temp(name, value)
        self._set_aside = self._set_aside[:-1]

    def declared(self) -> Iterable[str]:
        return self.keys()

    def clone(self) -> Self:
        twin = type(self)()
        twin.update(self)
        twin.__dict__.update(self.__dict__, achieved=dict(self.achieved), _hidden=dict(self._hidden))
        return twin

    def _drop_temps(self) -> Temps:
        temps = {name: self[name] for name in self._hidden}
        while self._hidden:
            self._reveal(*self._hidden.popitem())
        return temps

    def _reveal(self, name: str, value: Value) -> None:
        if value is _ABSENT:
            del self[name]
        else:
            self[name] = value

    def _store(self, where: Temps, name: str, value: Value) -> None:
        where[name] = value
        self._unaudited += VARIABLE_WEIGHT + len(name) + (len(value) if type(value) is str else 0)
        if self._unaudited > MOST_STORED:
            self._unaudited = 0
            held = chain.from_iterable(each.items() for each in self._stores())
            if sum(VARIABLE_WEIGHT + len(n) + (len(v) if type(v) is str else 0) for n, v in held) > MOST_STORED:
                raise Fault(TOO_MUCH)

    def _stores(self) -> Iterator[Temps]:
        yield from (self, self._hidden, *self._set_aside)


class OneNamespace(Variables):
    """As MACHIAVELLI has it. A temp stays when its scene is left, and gets that scene's value back on entering it."""

    _TRUE = re.compile(
        "choice_(is_web|user_restored|purchase_supported|purchased_(adfree|adspace|supported|full|usurpersoutcasts"
        "|secretsandshadows|intrigues|tildeath|consort|lifemage|juanita|memphis|stlouis))"
    )

    def __init__(self) -> None:
        super().__init__()
        self._declared: set[str] = set()
        self._scene = "startup"
        self._notes: dict[str, Temps] = {self._scene: {}}

    def create(self, name: str, value: Value) -> None:
        self._declared.add(name)
        self.assign(name, value)

    def temp(self, name: str, value: Value) -> None:
        self._notes[self._scene][name] = value
        self.create(name, value)

    def assign(self, name: str, value: Value) -> None:
        self._store(self, name, value)
        if name in (notes := self._notes[self._scene]):
            notes[name] = value

    def enter(self, scene: str, returning: bool) -> None:
        self.come_back(scene)
        self.update(self._notes[scene])

    def come_back(self, scene: str) -> None:
        self._scene = scene
        self._notes.setdefault(scene, {})

    def declared(self) -> Iterable[str]:
        return self._declared

    def clone(self) -> Self:
        twin = super().clone()
        twin._declared, twin._notes = set(self._declared), {scene: dict(each) for scene, each in self._notes.items()}
        return twin

    def _stores(self) -> Iterator[Temps]:
        yield from (self, *self._notes.values())
