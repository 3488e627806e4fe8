"""A table that fetches more rows as the reader nears its end, so that a large log opens as fast as a small one."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.widgets import DataTable

from common.errors import ParlourError

PAGE = 100


class PagedTable[Item](DataTable[Text]):
    def __init__(
        self,
        columns: Sequence[str],
        fetch: Callable[[Item | None], Sequence[Item]],
        cells: Callable[[Item], Sequence[object]],
    ) -> None:
        """`fetch` gives up to PAGE items that follow the given one."""
        super().__init__(cursor_type="row", zebra_stripes=True)
        self.items: list[Item] = []
        self._names, self._fetch, self._cells, self._more = columns, fetch, cells, True

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor_row] if self.items else None

    def reload(self) -> None:
        row = self.cursor_row
        self.clear(columns=True).add_columns(*self._names)
        self.items, self._more = [], True
        while self._more and len(self.items) <= row:
            self._extend()
        self.move_cursor(row=row)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self._more and new_value + 1.5 * self.size.height > len(self.items):
            self._extend()

    def _extend(self) -> None:
        try:
            page = self._fetch(self.items[-1] if self.items else None)
        except ParlourError as error:
            self.notify(str(error), severity="error", markup=False)
            page = []
        self._more = len(page) == PAGE
        self.items += page
        self.add_rows([Text("" if cell is None else str(cell)) for cell in self._cells(item)] for item in page)
