"""Plots of a Decision Map and of a group's PMF."""

from collections.abc import Sequence

import numpy as np
from textual.content import Content
from textual_plot import HiResMode, NumericAxisFormatter, PlotWidget

from analysis.arrays import Floats, blur
from analysis.decision_map import GRID, commonality
from analysis.number.styles import CUT, GUESS, POSITIONS, Style
from analysis.text.styles import RANKS, RankStyle
from analysis.traits.names import TRAITS


class _Percent(NumericAxisFormatter):
    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [f"{tick:.0%}" for tick in ticks]


class _Traits(NumericAxisFormatter):
    def __init__(self, marks: Sequence[str]) -> None:
        super().__init__()
        self._names = [trait[:3].title() + mark for trait, mark in zip(TRAITS, marks, strict=True)]

    def get_labels_for_ticks(self, ticks: Sequence[float]) -> list[str]:
        return [self._names[int(tick * len(TRAITS))] for tick in ticks]


class Plot(PlotWidget, can_focus=False):
    """Runs from 0 to 100% across. The title says what is drawn, and the line below says what the axis means."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, allow_pan_and_zoom=False)

    def on_mount(self) -> None:
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, 5

    def draw_map(
        self, title: str, density: Floats, moves: Floats | None = None, group: Floats | None = None, ranks: bool = False
    ) -> None:
        """With single moves' ratios as dots, or a group's PMF of ratios as a second line. `ranks` is for a text
        game."""
        lines = [(GRID, density, "primary")]
        if group is not None:
            lines.append(
                (POSITIONS, group @ blur(len(POSITIONS), 0.004 if ranks else 0.04) * (len(POSITIONS) - 1), "accent")
            )
        peak = max(float(y.max()) for _, y, _ in lines)
        key = Content.assemble(
            "low to high: " if ranks else "range left: ",
            ("─ everyone", "$text-primary"),
            " ",
            ("─ this group", "$text-accent"),
        )
        self._begin(title, "share of the range left after a move" if group is None else key, peak)
        if ranks:
            self._name_the_traits()
        for x, y, colour in reversed(lines):
            # The widget leaves out a line that lies on the axis.
            self.plot(x, np.maximum(y, peak / 100), self._colour(colour), HiResMode.BRAILLE)
        if moves is not None:
            self.scatter(moves, commonality(density, moves), "●", self._colour("accent"))

    def draw_style(self, title: str, style: Style, stage: int | None = None) -> None:
        """In steps of 5%, since a finer PMF is mostly the noise of single moves."""
        pmf = style.telling() if stage is None else style.pmf[stage]
        steps = np.rint(np.linspace(0, 20, pmf.shape[1])).astype(int)
        cuts, guesses = (np.bincount(steps, pmf[kind]) for kind in (CUT, GUESS))
        key = Content.assemble("where they ask: ", ("█ bigger?", "$text-primary"), " ", ("● equal?", "$text-accent"))
        self._begin(title, key, float(max(cuts.max(), guesses.max())), percent=True)
        x = np.linspace(0, 1, len(cuts))
        self.bar(x[cuts > 0.004], cuts[cuts > 0.004], 0.05, self._colour("primary"), HiResMode.HALFBLOCK)
        self.scatter(x[guesses > 0.01], guesses[guesses > 0.01], "●", self._colour("accent"))

    def draw_leanings(self, title: str, style: RankStyle) -> None:
        key = Content.assemble(
            "they take options that are: ", ("+ high", "$text-primary"), " ", ("− low", "$text-accent")
        )
        leanings = style.leanings()
        self._begin(title, key, float(np.abs(leanings).max()), percent=True)
        x = self._name_the_traits(["+" if each > 0.05 else "−" * int(each < -0.05) for each in leanings])
        for sign, colour in (1, "primary"), (-1, "accent"):
            if (some := sign * leanings > 0.01).any():
                self.bar(x[some], sign * leanings[some], 0.07, self._colour(colour), HiResMode.HALFBLOCK)

    def draw_ranks(self, title: str, style: RankStyle, trait: int) -> None:
        pmf = style.pmf[trait]
        self._begin(title, "rank of their choice, from low to high", float(style.pmf.max()), percent=True)
        if (some := pmf > 0.004).any():
            self.bar(RANKS[some], pmf[some], 0.05, self._colour("primary"), HiResMode.HALFBLOCK)

    def draw_curve(self, title: str, points: Sequence[tuple[float, float]], axis: str) -> None:
        """Scores against the share of a run."""
        x, y = np.array(points, float).T
        low, high = min(np.floor(y.min()), 0), max(np.ceil(y.max() * 1.05), 1)
        self._begin(title, axis, high)
        self.set_ylimits(low, high)
        self.set_yticks([low, high])
        self.plot(x.clip(0, 1), np.maximum(y, low + (high - low) / 100), self._colour("accent"), HiResMode.BRAILLE)

    def _begin(self, title: str, axis: str | Content, peak: float, percent: bool = False) -> None:
        self.clear()
        self.border_title, self.border_subtitle = Content(title), axis
        top = np.ceil(peak * 50 + 0.01) / 50 if percent else np.ceil(peak + 0.01)
        self.set_x_formatter(_Percent())
        self.set_y_formatter(_Percent() if percent else NumericAxisFormatter())
        self.set_xlimits(0, 1)
        self.set_ylimits(0, top)
        self.set_xticks([0, 0.25, 0.5, 0.75, 1])
        self.set_yticks([0, top])

    def _name_the_traits(self, marks: Sequence[str] = ("",) * len(TRAITS)) -> Floats:
        middles = (np.arange(len(TRAITS)) + 0.5) / len(TRAITS)
        self.set_x_formatter(_Traits(marks))
        self.set_xticks(middles.tolist())
        return middles

    def _colour(self, name: str) -> str:
        return str(getattr(self.app.current_theme, name))
