"""Drawing under NO_COLOR."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter


class _Styled(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [each if each.style is not None else each._replace(style=Style()) for each in segments]


class ColourlessApp(App[None]):
    """Textual's monochrome filter fails on a segment that has no style, such as that of a blank line."""

    _STYLED = _Styled()

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*[self._STYLED] * self.no_color, *super().get_line_filters()]
