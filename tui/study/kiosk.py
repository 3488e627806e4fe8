"""A terminal in a lab, which takes one participant after another."""

from functools import partial

from textual.content import Content

from db.log import Log
from db.studies.enrolments import Arrival
from db.studies.status import status
from db.studies.versions import Version
from tui.screens.dialogs import Choice, Choose
from tui.study.app import StudyApp
from tui.study.pages import PageScreen

_MOST_OFFERED = 6


class Kiosk(StudyApp):
    FAREWELL = "Finish"

    def __init__(self, log: Log, version: Version, arrival: Arrival | None) -> None:
        """With no arrival, it starts by waiting for one."""
        super().__init__(log, version, arrival or Arrival.new("lab"))
        self.waiting = arrival is None

    async def start(self) -> None:
        if not self.waiting:
            self.notify("Something went wrong, and the study has restarted. Nothing was lost.")
            return await self.resume()
        await self.farewell()
        people = status(self.store, self.version.study, 200).people
        unfinished: list[Choice] = [
            (
                f"Carry on with {each.participant}",
                f"Stopped at {each.stage}, {each.seen[:16].replace('T', ' ')} UTC.",
                self.later(partial(self._admit, Arrival(each.ticket, "lab"))),
            )
            for each in people
            if each.medium == "lab" and each.state != "finished"
        ]
        if unfinished:
            fresh: Choice = "Wait for a new participant", "", lambda: None
            self.push_screen(Choose("For the researcher", [fresh, *unfinished[:_MOST_OFFERED]]))

    async def farewell(self) -> None:
        await self.note_activity()
        self.course, self.waiting = None, True
        text = Content("Welcome. Take a seat, and press Enter when you are ready.")
        await self.put_up(PageScreen(text, lambda _: self._admit(Arrival.new("lab")), onward="Begin"))

    def menu(self) -> list[Choice]:
        if self.waiting:
            return [("Keep waiting", "", lambda: None), ("Close the kiosk", "For the researcher.", self.exit)]
        return [*super().menu(), ("Stop here", "What you have done so far is kept.", self.later(self.farewell))]

    async def _admit(self, arrival: Arrival) -> None:
        self.arrival, self.waiting = arrival, False
        await self.resume()


def run_kiosk(log: Log, version: Version) -> None:
    """A fault brings back the same participant, and not a shell. After three, the next one is awaited."""
    arrival, faults = None, 0
    while True:
        (kiosk := Kiosk(log, version, arrival)).run()
        if not kiosk.return_code or (kiosk.waiting and not arrival):
            return
        faults = faults + 1 if kiosk.arrival == arrival else 1
        arrival = kiosk.arrival if faults < 3 else None
