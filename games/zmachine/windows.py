"""What a story prints, kept apart by window: its running text, and the grid above it that holds the status line."""

import re
from textwrap import dedent

Grid = dict[int, str]

STATUS_ROWS = 3
"""An upper window that is taller than this holds a menu or a quotation, which belongs with the text."""
STATUS_MARK = "\x01"
"""Left in the text where a version 3 story asked for its status line to be drawn."""
_WIDTH = 128
_LONGEST_TEXT = 2**16


class Windows:
    def __init__(self) -> None:
        self.markers: re.Pattern[str] | None = None
        """What goes to the running text wherever it is printed. The grid would cut it up and draw over it."""
        self.reset()

    def reset(self, grid: Grid | None = None, height: int = 0, upper: bool = False) -> None:
        self.grid, self.height, self.upper = dict(grid or {}), height, upper
        self.row = self.column = 0
        self._text = ""
        self._tall = False

    def write(self, text: str) -> None:
        if not self.upper:
            self._text = (self._text + text)[:_LONGEST_TEXT]
            return
        if self.markers:
            self._text += "".join(self.markers.findall(text))
            line = self._text.rpartition("\n")[2]
            self._text += "\n" * bool("\n" in text and (STATUS_MARK in line or self.markers.search(line)))
            text = self.markers.sub("", text)
        for index, piece in enumerate(text.split("\n")):
            if index:
                self.row, self.column = self.row + 1, 0
            if piece and self.row < 255:
                line, end = self.grid.get(self.row, ""), self.column + len(piece)
                self.grid[self.row] = (line[: self.column].ljust(self.column) + piece + line[end:])[:_WIDTH]
                self.column = min(end, _WIDTH)
                self._tall |= self.row >= STATUS_ROWS and not piece.isspace()

    def select(self, window: int) -> None:
        self.upper, self.row, self.column = window == 1, 0, 0

    def split(self, height: int) -> None:
        self._keep_display(height)
        self.height = height
        self.grid = {row: line for row, line in self.grid.items() if row < height}

    def move(self, row: int, column: int) -> None:
        if self.upper:
            self.row, self.column = max(row - 1, 0), min(max(column - 1, 0), _WIDTH)

    def erase(self, window: int) -> None:
        if window:
            self._keep_display(0)
            self.grid = {}
        if window == 0xFFFF:
            self.height, self.upper = 0, False
        if window != 1:
            self._text += "\n\n"

    @property
    def state(self) -> tuple[Grid, int, bool]:
        """What `reset` needs to bring these windows back."""
        return dict(self.grid), self.height, self.upper

    @property
    def status(self) -> str:
        return "\n".join(self.grid[row].rstrip() for row in range(STATUS_ROWS) if row in self.grid)

    def take_text(self) -> str:
        """All that was printed since this was last asked."""
        self._keep_display(0)
        text, self._text = self._text, ""
        return text

    def _keep_display(self, rows_staying: int) -> None:
        if self._tall and max(self.grid, default=0) >= rows_staying:
            rows = (re.sub(r" {12,}", "    ", self.grid.get(row, "")) for row in range(max(self.grid) + 1))
            self._text += "\n" + "\n".join(dedent(part) for part in re.split(r"(?m)^ *$", "\n".join(rows))) + "\n"
            self._tall = False
