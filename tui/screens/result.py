"""The end of a number game: how you did, where your cuts fall on the Decision Map, and your nearest group."""

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from agents.matches import Race
from agents.spawned import GroupAgent
from agents.twins import Twin
from analysis import saved
from analysis.decision_map import decision_map
from analysis.number.decisions import from_episodes
from db.names import counted
from db.records import Episode
from tui import routes
from tui.screens.page import Page
from tui.widgets.plots import Plot


class ResultScreen(Page):
    about = """
        The Decision Map shows how common each kind of move is. A move is measured by the share of the possible numbers
        that it left: halving leaves 50%, a lucky cut less, and a wrong guess nearly all. The dots are your moves.

        Your nearest group is judged from this round alone, against the newest analysis. It describes moves in a game,
        and is no psychological test.
    """
    BINDINGS = [
        Binding("n,enter", "again", "Again", key_display="n"),
        Binding("r", "race_group", "Race group", tooltip="Race the agent spawned from your nearest group."),
        Binding("t", "race_twin", "Race twin", tooltip="Race an agent fitted on all your own rounds."),
        Binding("v", "replay", "Replay"),
        Binding("g", "groups", "Groups"),
    ]

    def __init__(self, race: Race) -> None:
        self.race, self._game, self._episode = race, race.person.game.info, race.person.episode
        super().__init__(self._game.title, f"episode {self._episode.id}")
        self._nearest: GroupAgent | None = None

    def body(self) -> ComposeResult:
        yield Static(self._verdict(), id="verdict", classes="text")
        yield Plot()
        yield Static(id="nearest", classes="text")

    def on_screen_resume(self) -> None:
        """Again after each visit to the groups screen, which may have made a new analysis."""
        mine, analysis = from_episodes([self._episode]), None
        ratios = mine.ratio[~np.isnan(mine.ratio)]
        with self.telling_errors():
            analysis = saved.newest(self.app.store, self._game.name)
        plot, nearest = self.query_one(Plot), self.query_one("#nearest", Static)
        if analysis is None or not mine.people:
            plot.draw_map("Your own Decision Map, and your moves ●", decision_map(mine.ratio, mine.person), ratios)
            nearest.update("There are no groups yet. Press [b]g[/] to find some, and see which you are nearest.")
            return
        plot.draw_map(f"Decision Map of {analysis.who}, and your moves ●", analysis.density, ratios)
        [(group, probability)] = analysis.place(mine)
        self._nearest = GroupAgent(analysis, group)
        sure = f", {min(probability, 0.99):.0%} likely" if len(analysis.groups) > 1 and probability else ""
        title = analysis.title(group), "bold $text-accent"
        nearest.update(Content.assemble("Nearest group: ", title, f"{sure}. {group.sentence}"))
        self.refresh_bindings()

    def _verdict(self) -> Content:
        moves = len(self._episode.moves)
        if self._episode.end != "won":
            return Content(f"\nThis game was given up after {counted(moves, 'question')}.\n")
        found = f"{self._episode.turn.observation} You found it in {counted(moves, 'question')}."
        lines = [Content(), Content.styled(found, "bold $text-success")]
        if not self.race.lanes:
            return Content("\n").join([*lines, Content("Halving the range each time takes 11 at most."), Content()])
        rivals = [lane.episode for lane in self.race.lanes]
        best = min(_questions(each) for each in rivals)
        lines.append(
            Content("You won the race." if moves < best else "A dead heat." if moves == best else "You were beaten.")
        )
        for lane in sorted(self.race.lanes, key=lambda lane: _questions(lane.episode)):
            took = f"{len(lane.episode.moves):>4} {'questions' if lane.episode.end == 'won' else 'and not found'}  "
            lines.append(Content.assemble(took, (lane.agent.name, "bold"), f"  {lane.agent.title}"))
        return Content("\n").join(lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "race_group" or self._nearest is not None

    def action_again(self) -> None:
        routes.play(self, self._game, self.race.agents, instead=True, adviser=self.race.adviser)

    def action_race_group(self) -> None:
        if self._nearest:
            routes.play(self, self._game, [self._nearest], instead=True)

    def action_race_twin(self) -> None:
        with self.telling_errors():
            routes.play(self, self._game, [Twin(self.app.store, self._episode.player)], instead=True)

    def action_replay(self) -> None:
        routes.replay(self, self._episode.id or 0)

    def action_groups(self) -> None:
        routes.groups(self)


def _questions(episode: Episode) -> float:
    return len(episode.moves) if episode.end == "won" else np.inf
