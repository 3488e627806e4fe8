"""A story in play, inside the emulator's process."""

import marshal
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from typing import Any
from zlib import compress, crc32, decompress

from games.base import GOES_ON, Aside, State, Turn
from games.zmachine import reading
from games.zmachine.frotz import Frotz, Halted, Snapshot
from games.zmachine.options.finder import Finder
from games.zmachine.options.scout import Scout
from games.zmachine.options.wording import Wording
from games.zmachine.referee import Referee, Ruling
from games.zmachine.tables import Tables
from games.zmachine.trials import Permit, Trials

KEYS = {"space": b" ", "escape": b"\\[", "up": b"\\^", "down": b"\\.", "left": b"\\<", "right": b"\\>"}
_KEYS_TO_OFFER = ("", "space", *"ynqp123456789", "escape", "up", "down")
_MOST_OPENING_PAUSES = 8
_ALWAYS_FITS = 40


class Narrator:
    def __init__(self, frotz: Frotz, tables: Tables, referee: Callable[..., Referee], permit: Permit) -> None:
        self._frotz, self._tables, self._permit = frotz, tables, permit
        self._referee = referee(frotz, tables, self._trying)
        self._wording, self._file = Wording(tables), int.from_bytes(tables.code[: tables.static])
        self._ruling, self._command = Ruling("", None), ""

    def reset(self, seed: int) -> Turn:
        frotz, referee = self._frotz, self._referee
        ruling = referee.rule(frotz.start(seed), None)
        pages, moves = [reading.tidy(ruling.text)], referee.opening_moves()
        for move in islice(iter(self._key_to_go_on, None), _MOST_OPENING_PAUSES) if moves is None else moves:
            ruling = referee.rule(frotz.enter(self._typed(move)), ruling)
            pages += [f"> {move}"] * bool(move and moves) + [reading.tidy(ruling.text)]
        self._ruling = ruling._replace(
            text=reading.tidy("\n\n".join(pages)), measures=dict.fromkeys(ruling.measures, 0)
        )
        self._command = ""
        return self._turn("", 0)

    def step(self, command: str) -> Turn:
        """Raises Aside, and leaves the story as it was, if the command is not one that it can carry out."""
        frotz, before = self._frotz, self._ruling
        if self._referee.refuses(command):
            raise Aside("failed", "Impossible.")
        if len(command) > _ALWAYS_FITS and not frotz.wants_key and len(command) > (room := frotz.longest_line()):
            raise Aside("failed", f"[This story takes at most {room} characters at a time. Nothing was done.]")
        start, shown = frotz.snapshot(), frotz.windows.state
        try:
            text = frotz.enter(self._typed(command))
            if "restart" in (asked := set(frotz.asked)):
                raise Aside("restart", "[Starting again.]")
        except Halted, Aside:
            frotz.restore(start)
            frotz.windows.reset(*shown)
            raise
        ruling = self._referee.rule(text, before)
        text = reading.tidy(ruling.text)
        for request in sorted(asked.intersection(re.findall(r"\w+", command.lower())) - {"quit"}):
            text += f"\n\n[To {request}, type {request} on a line of its own.]"
        gave_up = "quit" in asked and re.search(r"\b(q|quit)\b", f"{self._command} {command}".lower())
        self._ruling, self._command = ruling._replace(text=text, end="quit" if gave_up else ruling.end), command
        return self._turn(text, (ruling.score or 0) - (before.score or 0))

    def options(self) -> tuple[list[str], list[str]]:
        """And the gestures."""
        if self._ruling.end != "open" and not self._ruling.goes_on:
            return [], []
        place = self._state()["place"] or ""
        with self._trying() as trials:
            if self._frotz.wants_key:
                return list(self._keys(trials)), []
            found = self._finder.search(trials, self._finder.around(trials, place), self._ruling.text)
        return self._allowed(found.options) or ["wait"], self._allowed(found.gestures)

    def learned_options(self) -> tuple[list[str], list[str]]:
        if self._frotz.wants_key or self._ruling.end != "open":
            return self.options()
        with self._trying() as trials:
            options, gestures = self._scout.options(trials, self._state()["place"] or "", self._ruling.text)
        return options or ["wait"], self._allowed(gestures)

    def prospects(self, effort: int) -> list[tuple[Any, ...]]:
        with self._trying() as trials:
            if self._frotz.wants_key:
                return [(key, crc32(repr(reply).encode())) for key, reply in self._keys(trials).items()]
            found, _ = self._scout.prospects(
                trials, self._state()["place"] or "", self._ruling.text, self._command, effort
            )
        return [tuple(each) for each in found]

    def words(self) -> list[str]:
        """The dictionary, with verbs spelt out."""
        return sorted(self._wording.spelt(word) for word in self._tables.dictionary if word.replace("-", "").isalpha())

    def snapshot(self) -> bytes:
        """A search keeps very many, so memory is kept as its difference from the story's file."""
        memory, *rest = self._frotz.snapshot()
        machine: Any = compress(self._against_the_file(memory), 1), *rest
        return marshal.dumps((machine, self._frotz.windows.state, tuple(self._ruling), self._command))

    def restore(self, snapshot: bytes) -> None:
        (memory, *rest), shown, ruling, self._command = marshal.loads(snapshot)
        self._frotz.restore(Snapshot(self._against_the_file(decompress(memory)), *rest))
        self._frotz.windows.reset(*shown)
        self._ruling = Ruling(*ruling)

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._tables, self._wording)

    @cached_property
    def _scout(self) -> Scout:
        return Scout(self._tables, self._finder, self._referee.glance)

    def _against_the_file(self, memory: bytes) -> bytes:
        return (int.from_bytes(memory) ^ self._file).to_bytes(len(memory))

    def _allowed(self, commands: Iterable[str]) -> list[str]:
        return [command for command in commands if not self._referee.refuses(command)]

    def _trying(self) -> Trials:
        return Trials(self._frotz, self._tables, lambda trial: self._permit(trial) and not self._referee.refuses(trial))

    def _typed(self, command: str) -> bytes:
        """Frotz reads a backslash as an escape, and keeps the rest of a word for later keypresses."""
        if self._frotz.wants_key:
            return KEYS.get(command.lower()) or self._escaped(command[:1])
        return self._escaped(command)

    @staticmethod
    def _escaped(text: str) -> bytes:
        return text.encode("latin-1").replace(b"\\", b"\\\\")

    def _keys(self, trials: Trials) -> dict[str, tuple[str, str]]:
        """One for each reply."""
        replies = {self._press(trials, key): key for key in reversed(_KEYS_TO_OFFER)}
        return {key: reply for reply, key in sorted(replies.items(), key=lambda each: _KEYS_TO_OFFER.index(each[1]))}

    def _press(self, trials: Trials, key: str) -> tuple[str, str]:
        return trials.reply(KEYS.get(key, key.encode()).decode()), str(self._frotz.windows.grid)

    def _key_to_go_on(self) -> str | None:
        """If the story is only pausing, and offers no choice."""
        if not self._frotz.wants_key:
            return None
        ignored = "", str(self._frotz.windows.grid)
        with self._trying() as trials:
            keys = {self._press(trials, key): key for key in ("1", "2", "y", "n", "space", "")}
        keys.pop(ignored, None)
        return next((key for key in keys.values() if len(keys) == 1 and key in ("", "space")), None)

    def _turn(self, answer: str, reward: int) -> Turn:
        ruling = self._ruling
        return Turn(ruling.text, self._state(), answer, reward, ruling.score, ruling.end, ruling.measures)

    def _state(self) -> State:
        tables, referee = self._tables, self._referee
        if not tables.small:
            state = reading.status_fields(referee.clean(self._frotz.windows.status))
        elif referee.shows_time:
            hours, minutes = referee.variable(1), referee.variable(2)
            state = {"place": None, "time": f"{(hours + 11) % 12 + 1}:{minutes:02} {'pm' if hours >= 12 else 'am'}"}
        else:
            state = {"place": None, "moves": referee.variable(2)}
        # Version 3 keeps the place in the first variable, and so, as a rule, does a story that names its Inform.
        if state["place"] is None and (tables.small or tables.code[60:62] == b"6."):
            name = referee.clean(tables.name(referee.variable(0)))
            state["place"] = None if name[:1] in ("", "(") else name
        if self._ruling.goes_on:
            state[GOES_ON] = True
        return state | {"score": self._ruling.score} | ({"input": "key"} if self._frotz.wants_key else {})
