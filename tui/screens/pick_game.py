"""Choosing a game, and getting more."""

from collections.abc import Callable, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList

from games.packs import NOTICE, PACKS
from tui.screens.dialogs import Ask, Choice, Choose, Tell, typed_path
from tui.screens.page import Page

_WORTH_A_SEARCH = 9


class PickGame(Choose):
    """A long list is narrowed by typing."""

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__(title, choices)
        self._all = choices

    def body(self) -> ComposeResult:
        if len(self._all) >= _WORTH_A_SEARCH:
            yield Input(placeholder="Type to search", compact=True)
        yield OptionList(*map(self._row, self._all))

    def on_input_changed(self, event: Input.Changed) -> None:
        words = event.value.casefold().split()
        self._choices = [each for each in self._all if all(word in f"{each[0]} {each[1]}".casefold() for word in words)]
        rows = self.query_one(OptionList).set_options(map(self._row, self._choices))
        rows.highlighted = 0 if self._choices else None

    def on_input_submitted(self) -> None:
        self.query_one(OptionList).action_select()

    async def on_key(self, event: events.Key) -> None:
        moves = {"up": "cursor_up", "down": "cursor_down", "pageup": "page_up", "pagedown": "page_down"}
        if isinstance(self.focused, Input) and event.key in moves:
            event.stop()
            await self.query_one(OptionList).run_action(moves[event.key])

    def _row(self, choice: Choice) -> Content:
        label, about, _ = choice
        apart = "  " if len(label) + len(about) < 64 else "\n  "
        return Content.assemble((label, "bold"), apart, about)


def get_more(page: Page, then: Callable[[], None]) -> None:
    from tui import tasks
    from tui.screens.job import Job

    app = page.app

    def run(title: str, task: Callable[..., str], argument: object, afterword: str = "") -> None:
        def tell(result: str) -> None:
            app.push_screen(Tell(title, f"{afterword}{result}"), lambda _: then())

        app.push_screen(Job(title, app.store.address, task, argument, then=tell))

    def add(typed: str) -> Callable[[], None]:
        return partial(run, "Add games", tasks.add_games, typed_path(typed))

    choices: list[Choice] = [
        (f"Download {name}", pack.about, partial(run, f"Download {name}", tasks.get_games, name, f"{NOTICE}\n\n"))
        for name, pack in PACKS.items()
    ]
    question = Ask("Add games", "The path of a story file, a folder or a zip archive:", add)
    choices.append(
        (
            "Add games of your own",
            "Z-machine stories, ChoiceScript scenes, or MACHIAVELLI's game_data",
            partial(app.push_screen, question),
        )
    )
    app.push_screen(Choose("Get more games", choices))
