"""A game of text as a status line over a scrolling transcript, with the odds behind an agent's last move."""

from collections.abc import Iterator
from itertools import islice

from textual import events
from textual.content import Content

from agents.base import Choice
from analysis.traits.names import Shown
from db.records import Move
from games.base import Turn
from tui.boards.base import LaneView
from tui.widgets.emphasis import emphasised
from tui.widgets.traits import tags

ENDINGS = {
    "won": ("Won", "$text-success"),
    "lost": ("Lost", "$text-error"),
    "ended": ("The end", "$text-accent"),
    "quit": ("Left here", "$foreground-muted"),
    "limit": ("Cut off", "$foreground-muted"),
    "fault": ("Stopped", "$text-error"),
}
_MOST_ODDS = 6


class TranscriptLane(LaneView):
    """Only the lines in view are laid out, so a long game costs no more than a short one."""

    READING_WIDTH = 96
    OLD_TEXT = ""
    """The style of all but the last move."""
    _back = 0
    """How many lines above the end the view stops."""
    _unread = True
    """Whether to stop where the last move begins, if all of it does not fit."""
    _page = 1

    def prose(self, turn: Turn, width: int) -> list[Content]:
        raise NotImplementedError

    def spoken(self, move: Move) -> Content:
        """The move, as the transcript has it."""
        raise NotImplementedError

    def facts(self, turn: Turn, width: int) -> tuple[str, list[str | None]]:
        """The status line's left side, and its right."""
        raise NotImplementedError

    def show(self, moves: int | None = None, choice: Choice | None = None) -> None:
        self._back, self._unread = 0, True
        super().show(moves, choice)

    def scroll_by(self, pages: float) -> bool:
        """Down is positive. Returns whether the view moved."""
        before = self._back
        self._back, self._unread = max(0, before - round(pages * self._page)), False
        self.redraw()
        return self._back != before

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_by(-3 / self._page)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_by(3 / self._page)

    def lines(self, width: int, height: int) -> list[Content]:
        turn = self.episode.turn_after(self.shown)
        column = min(width, self.READING_WIDTH)
        odds = (
            _odds(self.choice, self.episode.player.name, column, min(_MOST_ODDS, height // 4), height >= 12)
            if self.choice
            else []
        )
        room = max(height - 1 - len(odds), 1)
        self._page = max(room - 2, 1)
        entries = self._entries(column)
        backwards = list(reversed(next(entries)))
        if self._unread:
            self._back = max(0, len(backwards) - room - (bool(backwards) and not backwards[-1].plain))
        older = (line.stylize(self.OLD_TEXT) for entry in entries for line in reversed(entry))
        backwards += islice(older, max(0, self._back + room - len(backwards)))
        self._back = max(0, min(self._back, len(backwards) - room))
        view = backwards[self._back : self._back + room][::-1]
        if self._back:
            keys = ": PgDn or Enter" if self.id == "mine" else ": scroll"
            view[-1] = Content.styled(f"▼ {self._back + 1} more lines{keys}", "bold $text-warning")
        margin = (width - column) // 2
        view += [Content()] * (room - len(view))
        return [self._status(turn, width), *(line.pad_left(margin) for line in view + odds)]

    def _entries(self, width: int) -> Iterator[list[Content]]:
        """The moves from the last back, and then the opening."""
        episode, earlier = self.episode, self.episode.earlier
        seam = []
        if episode.parent_id is not None:
            words = (
                "you carried on from here"
                if earlier and self.id == "mine"
                else f"from episode {episode.parent_id}, step {episode.parent_step}"
            )
            seam = [Content(), Content.styled(f"── {words} ──", "$text-warning")]
        yield from (self._entry(episode.moves[index], width) for index in reversed(range(self.shown)))
        if earlier:
            yield self._entry(earlier[-1], width) + seam
            yield from (self._entry(move, width) for move in reversed(earlier[:-1]))
            seam = []
        opening = earlier[0].before if earlier else episode.turn_after(0)
        yield [*seam[1:], *self.prose(opening, width)]

    def _status(self, turn: Turn, width: int) -> Content:
        end = self.episode.end if self.shown == len(self.episode.moves) else "open"
        place, facts = self.facts(turn, width)
        left, right = Content.styled(place, "bold"), Content("  ".join(filter(None, facts)))
        if end != "open":
            label, colour = ENDINGS[end]
            left = Content.assemble((label, f"bold {colour}"), "  ", left)
        room = max(width - right.cell_length - 3, 0)
        return Content.assemble(" ", left.truncate(room, ellipsis=True, pad=True), " ", right, " ").stylize_before(
            "on $panel"
        )

    def _entry(self, move: Move, width: int) -> list[Content]:
        command, reward, reply = (
            self.spoken(move).stylize("bold $text-accent"),
            move.after.reward,
            self.prose(move.after, width),
        )
        if reward:
            command += Content.styled(f"  {reward:+g}", "bold $text-success" if reward > 0 else "$text-error")
        if self.frank and move.probability is not None and move.probability < 1:
            command += Content.styled(f"  {move.probability:.0%}", "$foreground-muted")
        if self.frank and move.traits:
            command += Content("  ") + tags(move.traits)
        if move.aside:
            reply = [line.stylize("$text-warning") for line in reply]
        return [Content(), *command.wrap(width), *reply]


def _odds(choice: Choice, own: str, width: int, most: int, headed: bool) -> list[Content]:
    """The likeliest options, and the one that was drawn. `own` is the agent's name."""
    chances = choice.odds.probabilities
    if len(chances) < 2 or most < 1:
        return []
    indifferent = bool(choice.odds.shown) and max(chances) - min(chances) < 1e-9
    noted = indifferent and not headed and most > 1
    most -= noted
    order = sorted(range(len(chances)), key=lambda index: (-chances[index], index != choice.chosen))[:most]
    order[-1] = order[-1] if choice.chosen in order else choice.chosen
    heading = "none stood out: at random " if indifferent else f"odds of last move, of {len(chances)} "
    lines = [Content.styled(heading.ljust(width, "─"), "$foreground-muted")] * (headed or noted)
    longest = 8 if width >= 50 else 3
    for index in order:
        drawn = index == choice.chosen
        bar = (
            ("█" * max(chances[index] >= 0.005, round(longest * chances[index]))).ljust(longest),
            "$accent" if drawn else "$primary",
        )
        shown = choice.odds.shown[index] if choice.odds.shown else {}
        labels = tags(shown) if width >= 50 else _abridged(shown, own)
        words = emphasised(" ".join(choice.options[index].split()) or "Enter").stylize("bold" if drawn else "")
        line = Content.assemble(f"{chances[index]:>4.0%} ", bar, " ", labels, " " * bool(labels), words)
        lines.append(line.truncate(width, ellipsis=True, pad=True).stylize_before("" if headed else "on $boost"))
    return lines


def _abridged(shown: Shown, agent: str) -> Content:
    """In a narrow lane, the agent's own traits, or else the first, so that there is room for the option."""
    own = {trait: valence for trait, valence in shown.items() if trait in agent}
    return tags(own or dict(islice(shown.items(), 1)))
