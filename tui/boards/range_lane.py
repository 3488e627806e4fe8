"""The number game as a bar that narrows, the questions so far, and the odds behind an agent's last move."""

from itertools import pairwise

from textual.content import Content

from agents.base import Choice
from db.names import counted
from db.records import Move
from games.number.rules import BIGGER, HIGHEST, LOWEST, YES, Candidates, read_question
from tui.boards.base import LaneView

_BLOCKS = " ▁▂▃▄▅▆▇█"
_MOST_BINS = 34


class RangeLane(LaneView):
    ODDS_HELP = """
        The chart in each lane shows those odds for its last move: > for "bigger than" and = for "equal to", across the
        numbers that were still possible. The move that was drawn is highlighted.
    """

    def lines(self, width: int, height: int) -> list[Content]:
        turn = self.episode.turn_after(self.shown)
        left = Candidates.of(turn.state)
        lines = [*[_bar(left, width, turn.end == "won")] * (2 if height > 24 else 1), self._status(left, width)]
        if height >= 10:
            lines = [_ruler(width), *lines, Content()]
        if self.choice and self.shown and height >= 7:
            before = Candidates.of(self.episode.moves[self.shown - 1].before.state)
            lines += _odds(self.choice, before, width, rows=max(1, min(5, (height - 7) // 5)))
            if words := self.choice.odds.words:
                lines += Content.styled(words[self.choice.chosen], "italic").wrap(width)[: 1 + (height >= 12)]
            lines += [Content()] * (height >= 12)
        if not self.shown and height > len(lines):
            lines += Content(turn.observation).wrap(width)
        first = max(0, self.shown - max(0, height - len(lines)))
        lines += [
            _question(n, move if self.frank else move._replace(probability=None), n == self.shown, width)
            for n, move in enumerate(self.episode.moves[first : self.shown], first + 1)
        ]
        return lines

    def _status(self, left: Candidates, width: int) -> Content:
        end = self.episode.end if self.shown == len(self.episode.moves) else "open"
        if end == "won":
            return Content.styled(f"Found {left.low} in {counted(self.shown, 'question')}", "bold $text-success")
        stopped = {"quit": " · gave up", "limit": " · cut off"}.get(end, "")
        if left.size == 1:
            return Content.assemble((f"Only {left.low} is left", "bold"), stopped or f": ask ={left.low}")
        holes = f", not {', '.join(map(str, left.holes))}" if left.holes else ""
        count = f" · {left.size} left{stopped}"
        span = f"{left.low} to {left.high}"
        return Content.assemble((span, "bold"), holes if len(span + holes + count) <= width else "", count)


def _column(number: int, width: int) -> int:
    return (number - LOWEST) * width // (HIGHEST - LOWEST + 1)


def _bar(left: Candidates, width: int, won: bool) -> Content:
    start, end = _column(left.low, width), _column(left.high, width) + 1
    lit = "█" * (end - start), "$success" if won else "$accent"
    return Content.assemble(("░" * start, "$foreground 25%"), lit, ("░" * (width - end), "$foreground 25%"))


def _ruler(width: int) -> Content:
    text = str(LOWEST)
    for mark in range(0, HIGHEST, 100 if width >= 90 else 250 if width >= 30 else 500)[1:]:
        text = text.ljust(_column(mark, width) - 1) + str(mark)
    return Content.styled(text.ljust(width - len(str(HIGHEST))) + str(HIGHEST), "$foreground-muted")


def _question(count: int, move: Move, latest: bool, width: int) -> Content:
    sign, number = read_question(move.action)
    asked = f"{'Bigger than' if sign == BIGGER else 'Is it'} {number}?"
    answer = ("Yes", "$text-success") if move.after.answer == YES else ("No ", "$text-error")
    notes = [] if move.probability is None else [f"{move.probability:>6.1%}" if move.probability >= 0.001 else " <0.1%"]
    if move.after.state == move.before.state and move.after.end != "won":
        word = "nothing new" if width >= 46 or not notes else "known"
        notes = [*notes, word] if width >= 38 else [word]
    elif move.after.end != "won" and width >= 42:
        notes.append(f"{Candidates.of(move.after.state).size} left")
    line = Content.assemble(
        (f"{count:>2} ", "$foreground-muted"),
        f"{asked:<18}",
        answer,
        (f"  {('  ' if width >= 42 else ' ').join(notes)}" if width >= 32 else "", "$foreground-muted"),
    )
    return line.stylize("bold") if latest else line


def _odds(choice: Choice, before: Candidates, width: int, rows: int) -> list[Content]:
    """Two histograms on one scale, over the numbers that were possible: one for each kind of question."""
    size, room = before.size, max(width - 7, 1)
    bins = min(size, room, _MOST_BINS)
    edges = [index * size // bins for index in range(bins + 1)]
    at = [column * bins // room for column in range(room)]
    kind_chosen, rank = divmod(choice.chosen, size)
    picked = next(index for index in range(bins) if rank < edges[index + 1])
    masses = [[sum(choice.odds.probabilities[k + a : k + b]) for a, b in pairwise(edges)] for k in (0, size)]
    heights = [[mass / (b - a) for mass, (a, b) in zip(each, pairwise(edges), strict=True)] for each in masses]
    tallest = max(map(max, heights))
    lines = []
    for kind, sign in enumerate(">="):
        eighths = [max(round(each / tallest * rows * 8), each > 0) for each in heights[kind]]
        tall = max(1, -(-max(eighths) // 8)) if kind else rows
        for row in reversed(range(tall)):
            cells = "".join(_BLOCKS[min(max(eighths[index] - 8 * row, 0), 8)] for index in at)
            drawn = Content.styled(cells, "$primary")
            if kind == kind_chosen:
                drawn = drawn.stylize("$accent", at.index(picked), at.index(picked) + at.count(picked))
            ends = (f"{sign} ", f" {sum(masses[kind]):>4.0%}") if row == 0 else ("  ", "")
            lines.append(Content.assemble((ends[0], "bold"), drawn, (ends[1], "$foreground-muted")))
    axis = f"{before.low:<4}{'odds of last move' if room > 27 else 'last odds':^{max(room - 8, 0)}}{before.high:>4}"
    return [*lines, Content.styled(f"  {axis}", "$foreground-muted")]
