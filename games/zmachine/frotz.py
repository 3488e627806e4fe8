"""Jericho's build of Frotz, driven through its C symbols. It can crash, so only the emulator's process imports this.

The instructions that reach outside the machine (files, quitting, windows) are replaced in Frotz's dispatch tables. That
leaves Frotz with no state but its memory, stack and random numbers, so a snapshot of those is complete.
"""

import ctypes
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from games.zmachine.windows import STATUS_MARK, Windows

_Instruction = ctypes.CFUNCTYPE(None)
_READ_LINE, _READ_KEY = 228, 246
_SET_WINDOW = 0x2B
_STACK_BYTES = 2048
_SCREEN_BYTES = 8191
_UNDO_SLOTS = 10
"""Where that field is among the integers that Frotz's settings begin with."""


def jericho_file(name: str) -> Path:
    """Found without importing Jericho, which would load numpy."""
    spec = find_spec("jericho")
    assert spec and spec.origin
    return Path(spec.origin).with_name(name)


class Halted(Exception):
    """The story broke a rule of the machine, or was stopped for running too long."""


class Snapshot(NamedTuple):
    memory: bytes
    stack: bytes
    counter: int
    frame: int
    depth: int
    opcode: int
    random: tuple[int, int, int]


class Frotz:
    """The library has one machine, so a process has one Frotz. Making it runs none of the story's code."""

    def __init__(self, story: Path) -> None:
        self._lib = lib = ctypes.CDLL(str(jericho_file("libfrotz.so")))
        lib.dumb_get_screen.restype, lib.getRngA.restype = ctypes.c_char_p, ctypes.c_long
        lib.get_score.restype = ctypes.c_short
        lib.get_intro_actions.restype = ctypes.POINTER(ctypes.c_char_p)
        lib.setRng.argtypes = ctypes.c_long, ctypes.c_int, ctypes.c_int
        lib.os_init_setup()
        lib.load_story(bytes(story))
        for part in ("init_buffer", "init_err", "init_memory", "init_process", "os_init_screen", "init_undo"):
            getattr(lib, part)()
        lib.z_restart()  # It sets up the screen too, which a snapshot needs and does not hold.
        self.recognised = bool(lib.is_supported(bytes(story)))
        (ctypes.c_int * (_UNDO_SLOTS + 1)).in_dll(lib, "f_setup")[_UNDO_SLOTS] = 0

        self._counter, self._top, self._frame = (ctypes.c_ssize_t.in_dll(lib, name) for name in ("pcp", "sp", "fp"))
        self._depth, self._opcode = (
            ctypes.c_ushort.in_dll(lib, "frame_count"),
            ctypes.c_ubyte.in_dll(lib, "next_opcode"),
        )
        self._halted, self._printing, self._redirected = (
            ctypes.c_int.in_dll(lib, name) for name in ("emulator_halted", "ostream_screen", "ostream_memory")
        )
        self._operands = (ctypes.c_ushort * 8).in_dll(lib, "zargs")
        stack = (ctypes.c_ubyte * _STACK_BYTES).in_dll(lib, "stack")
        self._stack, self._stack_at = memoryview(stack).cast("B"), ctypes.addressof(stack)
        self._memory_at = ctypes.c_ssize_t.in_dll(lib, "zmp").value
        size = ctypes.c_long.in_dll(lib, "story_size").value
        self.memory = memoryview((ctypes.c_ubyte * size).from_address(self._memory_at)).cast("B")
        self._dynamic: int = lib.getRAMSize()
        self._static = bytes(self.memory[self._dynamic :])

        self.windows = Windows()
        self.asked: set[str] = set()
        """What the story asked of the interpreter in the last move: save, restore, undo, restart or quit."""
        self.moves_begun = self.runaways = 0
        self.running = self.trying = False
        self._overflowed = False
        self._replace_instructions()

    @property
    def wants_key(self) -> bool:
        return self._opcode.value == _READ_KEY

    @property
    def score(self) -> int:
        """Of a story that Jericho recognises."""
        return int(self._lib.get_score())

    @property
    def waiting_at(self) -> tuple[int, int]:
        """Tells one place where the story waits for input from another."""
        return self._counter.value, self._frame.value

    def start(self, seed: int) -> str:
        self._lib.set_random_seed(seed)
        self._lib.setRng(seed, 0, 0)
        self._lib.z_restart()
        self._opcode.value = self._lib.get_next_opcode()
        self.windows.reset()
        return self.enter(None)

    def enter(self, typed: bytes | None) -> str:
        """Answer the read that the story waits at, run to the next one, and return what it printed."""
        before, windows, shown = self.snapshot(), self.windows, self.windows.state
        self.quiet(False)
        for run in (self._lib.run_free, self._run_draining):
            self._overflowed = False
            self._run(typed, run)
            self._drain()
            if not self._overflowed:
                break
            self.restore(before)
            windows.reset(*shown)
        return windows.take_text()

    def quiet(self, on: bool) -> None:
        """While quiet, the window instructions do nothing, which is faster."""
        for index, instruction in self._window_instructions.items():
            self._variable_table[index] = self._nothing if on else instruction

    def probe(self, snapshot: Snapshot, typed: bytes, printing: bool = False) -> bytes:
        """Make a move from a snapshot, as fast as can be, and return any text unsorted. Call `quiet` first."""
        self.restore(snapshot)
        self._printing.value = printing
        self._run(typed, self._lib.run_free)
        return self._lib.dumb_get_screen() if printing else b""

    def longest_line(self) -> int:
        """How many characters the story has room for. Frotz would write any more over the story's other data."""
        before = self.snapshot()
        self._lib.dumb_set_next_action(b"\n")
        self._lib.zstep()
        self.restore(before)
        return self.memory[self._operands[0]] - (self.memory[0] <= 4)

    def snapshot(self) -> Snapshot:
        lib = self._lib
        return Snapshot(
            bytes(self.memory[: self._dynamic]),
            bytes(self._stack[self._top.value - self._stack_at :]),
            self._counter.value - self._memory_at,
            self._frame.value - self._stack_at,
            self._depth.value,
            self._opcode.value,
            (lib.getRngA(), lib.getRngInterval(), lib.getRngCounter()),
        )

    def restore(self, snapshot: Snapshot) -> None:
        memory, stack, counter, frame, self._depth.value, self._opcode.value, random = snapshot
        top = _STACK_BYTES - len(stack)
        self.memory[: self._dynamic], self._stack[top:] = memory, stack
        self._counter.value = self._memory_at + counter
        self._top.value, self._frame.value = self._stack_at + top, self._stack_at + frame
        self._lib.setRng(*random)
        self._printing.value = True

    def interrupt(self) -> None:
        """Called from another thread, to end a move that does not end."""
        self.runaways += 1
        self._halted.value = True

    def opening_moves(self) -> list[bytes]:
        """What Jericho types before it hands over a story that it recognises."""
        count = ctypes.c_int()
        moves = self._lib.get_intro_actions(ctypes.byref(count))
        return [moves[index].strip() for index in range(count.value)]

    def judgement(self, text: str) -> tuple[int, bool, bool]:
        """For a recognised story, the score as Jericho reads it, and whether it finds a win or a loss in the text."""
        if self.recognised:
            # For some stories Jericho takes the score from the status line, while it cuts that from the text.
            self._lib.clean_observation(ctypes.create_string_buffer(f"  \n  > {self.windows.status}".encode("latin-1")))
        self._lib.set_narrative_text(text.encode("latin-1", "replace")[-_SCREEN_BYTES:])
        return self._lib.get_score(), bool(self._lib.victory()), bool(self._lib.game_over())

    def _run(self, typed: bytes | None, run: Callable[[], object]) -> None:
        lib = self._lib
        self.asked.clear()
        self.moves_begun += 1
        self.running = True
        if typed is not None:
            lib.dumb_set_next_action(typed + b"\n")
            lib.zstep()
            lib.dumb_set_next_action(b"\n")  # Otherwise the command would also be taken as a transcript's file name.
        lib.dumb_clear_screen()
        run()
        self.running = False
        lib.flush_buffer()
        while self._redirected.value:
            lib.memory_close()
        if self._halted.value:
            self._halted.value = False
            if not self.asked & {"quit", "restart"}:
                self.memory[self._dynamic :] = self._static
                raise Halted

    def _run_draining(self) -> None:
        """Slowly, for a move that prints more than Frotz's buffer holds."""
        while self._opcode.value not in (_READ_LINE, _READ_KEY) and not self._halted.value:
            self._lib.zstep()
            self._drain()
        self._overflowed = False

    def _drain(self) -> None:
        self._lib.flush_buffer()
        if printed := self._lib.dumb_get_screen():
            self._overflowed |= len(printed) >= _SCREEN_BYTES
            self.windows.write(printed.decode("latin-1"))
            self._lib.dumb_clear_screen()

    def _replace_instructions(self) -> None:
        lib, operands, windows = self._lib, self._operands, self.windows
        self._alive: list[Any] = []

        def instruction(function: Callable[[], object]) -> int | None:
            self._alive.append(_Instruction(function))
            return ctypes.cast(self._alive[-1], ctypes.c_void_p).value

        def refuse(request: str, answer: Callable[[int], object]) -> int | None:
            def refused() -> None:
                self.asked.add(request)
                answer(0)

            return instruction(refused)

        def window(change: Callable[[], None]) -> int | None:
            def changed() -> None:
                self._drain()
                change()

            return instruction(changed)

        def cursor() -> None:
            lib.storew(operands[0], 1)
            lib.storew(operands[0] + 2, 1)

        def mark_status() -> None:
            if self._variable_table[_SET_WINDOW] != self._nothing:
                self._drain()
                windows.write("" if windows.upper else STATUS_MARK)

        def stream() -> None:
            if operands[0] not in (2, 4):
                lib.z_output_stream()

        bare, self._variable_table, extended = (
            (ctypes.c_void_p * size).in_dll(lib, f"{name}_opcodes")
            for name, size in (("op0", 16), ("var", 64), ("ext", 29))
        )
        self._nothing = ctypes.cast(lib.z_nop, ctypes.c_void_p).value
        fail = lib.branch if self.memory[0] == 3 else lib.store
        bare[5] = extended[0] = refuse("save", fail)
        bare[6] = extended[1] = refuse("restore", fail)
        bare[7], bare[10] = (refuse(request, lambda _: self.interrupt()) for request in ("restart", "quit"))
        extended[9], extended[10] = instruction(lambda: lib.store(1)), refuse("undo", lib.store)
        self._variable_table[0x30], self._variable_table[0x33] = instruction(cursor), instruction(stream)
        bare[12] = instruction(mark_status)
        # Erasing a line, text style, buffering, reading commands from a file, and sound.
        for index in (0x2E, 0x31, 0x32, 0x34, 0x35):
            self._variable_table[index] = self._nothing
        self._window_instructions = {
            0x2A: window(lambda: windows.split(operands[0])),
            _SET_WINDOW: window(lambda: windows.select(operands[0])),
            0x2D: window(lambda: windows.erase(operands[0])),
            0x2F: window(lambda: windows.move(operands[0], operands[1])),
        }
