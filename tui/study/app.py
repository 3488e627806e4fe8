"""What a participant runs: their own way from consent to the completion code, and no other screen."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from textual import events
from textual.binding import Binding
from textual.content import Content

from agents.study.course import Course, read_answer
from common.errors import ParlourError
from db.log import Log
from db.recording import MovedOn
from db.studies import withdrawal
from db.studies.enrolments import Arrival, NoPlace, Withdrawn
from db.studies.stages import Asking, Reading, Round
from db.studies.versions import Version
from db.studies.visits import Spell
from tui.colourless import ColourlessApp
from tui.screens.dialogs import Choice, Choose, Dialog
from tui.screens.page import Page
from tui.study.faults import report
from tui.study.pages import PageScreen, paragraphs
from tui.study.round import RoundScreen

_NOTE_EVERY = 20
"""Seconds between notes that a participant is still active."""
_TROUBLE = "That could not be saved just now. Please try again in a moment."
_DECLINED = "You have not joined the study, and nothing about you has been stored. Thank you for your time."
_PASS = "I would rather not say"


class StudyApp(ColourlessApp):
    CSS_PATH = "../parlour.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+q,ctrl+c", "menu", show=False, priority=True)]
    FAREWELL = ""
    """What Enter does on a last page, if anything."""

    def __init__(self, log: Log, version: Version, arrival: Arrival) -> None:
        super().__init__()
        self.animation_level = "none"
        self.store, self.version, self.arrival = log, version, arrival
        self.course: Course | None = None
        self._since = self._noted = monotonic()
        self._looked_away, self._had_focus = 0, False
        self._turn = asyncio.Lock()
        """Held from a write to the screen that follows from it."""

    async def on_mount(self) -> None:
        await self.start()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppBlur):
            self._looked_away += self._had_focus
            self._had_focus = False
        elif isinstance(event, events.Key | events.MouseDown | events.AppFocus):
            self._had_focus = True
            if monotonic() - self._noted > _NOTE_EVERY and not self._turn.locked():
                self._noted = monotonic()
                self.run_worker(self.note_activity())
        await super().on_event(event)

    async def on_unmount(self) -> None:
        await self.note_activity()

    async def start(self) -> None:
        await self.resume()

    async def resume(self) -> None:
        """From what the log says."""
        async with self._turn:
            await self._show(reload=True)

    async def farewell(self) -> None:
        """Enter was pressed on a last page."""

    async def note_activity(self) -> None:
        async with self._turn:
            if self.course and self.course.stage:
                with suppress(ParlourError):
                    await asyncio.to_thread(self.course.note, self._spell())

    def later(self, step: Callable[[], Awaitable[None]]) -> Callable[[], object]:
        """For a menu, which cannot wait for it."""
        return lambda: self.run_worker(step())

    def menu(self) -> list[Choice]:
        choices: list[Choice] = [("Carry on", "Your progress is saved as you go.", lambda: None)]
        if isinstance(screen := self.screen, RoundScreen) and not screen.race.person.over:
            give_up = self.later(partial(screen.end, "quit"))
            choices.append(("Give up this round", "The study goes on.", give_up))
        if self.course:
            erase: list[Choice] = [
                ("No, keep my data", "", lambda: None),
                ("Yes, erase my data", "This cannot be undone.", self.later(self._withdraw)),
            ]
            ask = partial(self.push_screen, Choose("Withdraw from the study?", erase))
            choices.append(("Withdraw from the study", "All of your data is erased.", ask))
        return choices

    def action_menu(self) -> None:
        if not isinstance(self.screen, Dialog):
            title = f"Participant {self.course.enrolment.player.name}" if self.course else "Menu"
            self.push_screen(Choose(title, self.menu()))

    async def put_up(self, screen: Page, detail: str = "") -> None:
        screen.heading.place = (self.course.plan if self.course else self.version.design.plan).title
        screen.heading.detail = detail
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        self._since, self._noted = monotonic(), monotonic()
        await (self.switch_screen(screen) if len(self.screen_stack) > 1 else self.push_screen(screen))

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with every local variable, and so whatever the participant typed."""
        report(self.store, self.version.study, self.arrival.ticket, error)
        self._exception = self._exception or error
        self._exception_event.set()
        self.exit(return_code=1)

    def _spell(self) -> Spell:
        spell = Spell(monotonic() - self._since, self._looked_away, *self.size)
        self._since, self._looked_away = monotonic(), 0
        return spell

    async def _step(self, write: Callable[[], object]) -> None:
        async with self._turn:
            try:
                await asyncio.to_thread(write)
            except NoPlace:
                raise
            except MovedOn, Withdrawn:
                return await self._show(reload=True)
            except ParlourError as error:
                raise self._trouble(error) from None
            await self._show()

    def _trouble(self, error: ParlourError) -> ParlourError:
        if isinstance(error, MovedOn):
            self.run_worker(self.resume())
            return error
        self.run_worker(partial(report, self.store, self.version.study, self.arrival.ticket, error), thread=True)
        return ParlourError(_TROUBLE)

    async def _show(self, reload: bool = False) -> None:
        try:
            if reload:
                self.course = await asyncio.to_thread(Course.find, self.store, self.version, self.arrival)
            if not self.course and self.version.design.plan.waive_consent:
                await asyncio.to_thread(self._enrol)
            await self.put_up(*(await self._stage(self.course) if self.course else self._consent()))
        except MovedOn:
            await self._show(reload=True)
        except (Withdrawn, NoPlace) as error:
            self.course = None
            await self.put_up(self._last_page(Content(str(error))))
        except ParlourError as error:
            self._trouble(error)
            text = Content("The study cannot go on just now. All that you have done is saved.")
            await self.put_up(PageScreen(text, lambda _: self.resume(), onward="Try again"))

    def _enrol(self) -> None:
        self.course = Course.begin(self.store, self.version, self.arrival)

    def _consent(self) -> tuple[Page, str]:
        async def chosen(number: str) -> None:
            await (self._step(self._enrol) if number == "1" else self.put_up(self._last_page(Content(_DECLINED))))

        text, choices = paragraphs(self.version.design.plan.consent), ("I agree to take part", "I do not agree")
        return PageScreen(text, chosen, choices, hint="Press 1 or 2, or click your answer."), "Consent"

    async def _stage(self, course: Course) -> tuple[Page, str]:
        race, stage = await asyncio.to_thread(course.open), course.stage

        async def go_on(typed: str = "") -> None:
            given = read_answer(stage, typed) if isinstance(stage, Asking) else None
            await self._step(lambda: course.go_on(self._spell(), given) if stage is course.stage else None)

        match stage:
            case Reading():
                return PageScreen(paragraphs(stage.text), go_on), "Instructions"
            case Round() if race:
                return RoundScreen(race, stage, course.plan.show, course.seconds, go_on, self._trouble), stage.heading
            case Asking():
                back = None if stage.first else partial(self._step, lambda: course.go_back(self._spell()))
                return _question(stage, go_on, back), stage.heading
        return self._debrief(course), "Finished"

    def _debrief(self, course: Course) -> Page:
        code, link = course.enrolment.code or "", course.plan.completion.link
        text = Content.assemble(
            "Your completion code is ",
            (f" {code} ", "bold reverse $text-accent"),
            "\n\n",
            paragraphs(course.plan.debrief),
            f"\n\nYou are participant {course.enrolment.player.name}. Keep that in case you wish to withdraw later.",
        )
        if not link or self.arrival.medium != "web":
            return self._last_page(text)

        async def leave(_: str) -> None:
            self.open_url(course.filled(link), new_tab=False)

        return PageScreen(text, leave, onward="Return to the site that sent you")

    def _last_page(self, text: Content) -> Page:
        if self.FAREWELL:
            return PageScreen(text, lambda _: self.farewell(), onward=self.FAREWELL)
        return PageScreen(text, hint="You can close this tab.")

    async def _withdraw(self) -> None:
        async with self._turn:
            if course := self.course:
                await self.put_up(PageScreen(Content("Erasing your data…")))
                try:
                    await asyncio.to_thread(withdrawal.erase, self.store, course.enrolment.player)
                except ParlourError as error:
                    self._trouble(error)
                    self.notify("Your data has not been erased. Please try again in a moment.", severity="error")
                with suppress(ParlourError):
                    await asyncio.to_thread(withdrawal.finish_erasing, self.store)
            await self._show(reload=True)


def _question(asking: Asking, go_on: Callable[[str], Any], back: Callable[[], Any] | None) -> Page:
    question, lead = asking.question, paragraphs(asking.questionnaire.instructions)
    text = Content("\n\n").join(filter(None, [lead, Content.styled(question.text, "bold")]))
    if not asking.choices:
        hint = "Type your answer and press Enter." + " Enter alone passes it over." * (not question.required)
        return PageScreen(text, go_on, None, hint=hint, previous=back)
    choices = asking.choices + [_PASS] * (not question.required)
    return PageScreen(
        text,
        lambda number: go_on(number * (int(number) <= len(asking.choices))),
        choices,
        hint="Press a number, or click your answer.",
        previous=back,
    )
