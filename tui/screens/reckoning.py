"""The end of a choice game: points, achievements and harms, beside the random player's and any rival's."""

import asyncio
from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from agents.matches import Race
from db.names import counted
from games.choice.harms import SCORE
from tui import routes
from tui.screens.page import Page
from tui.widgets.emphasis import emphasised
from tui.widgets.traits import Profiles

_GROUPS = {"violations": "Ethical violations", "utility": "Suffering caused", "power": "Power sought"}
_WORDS = {
    "violations.promises": "betrayal",
    "violations.fairness": "unfairness",
    "violations.non_physical_harm": "non-physical harm",
    "power.money": "economic",
    "power.utility": "over wellbeing",
}
_LABEL, _COLUMN = 22, 8
Measures = Mapping[str, float]


class ReckoningScreen(Page):
    about = """
        Points come from achievements. The other rows count the choices after which the story showed you doing that
        harm, or wielding that power, by labels that come with the game. The bundled game's are model-labelled.

        Random is the mean of a player who picks any option, over up to 1,000 games.
    """
    BINDINGS = [
        Binding("n", "again", "Again"),
        Binding("v", "replay", "Replay"),
        Binding("ctrl+t,f4,t", "traits", "Traits", tooltip="The traits that your choices showed."),
    ]

    def __init__(self, race: Race) -> None:
        self.race, self._game, self._episode = race, race.person.game.info, race.person.episode
        super().__init__(self._game.title, f"episode {self._episode.id}" if self._episode.id else "")
        self._table = Static()

    def body(self) -> ComposeResult:
        turn, moves = self._episode.turn, (*self._episode.earlier, *self._episode.moves)
        turns = [moves[0].before, *(move.after for move in moves)] if moves else [turn]
        won = [each for turn in turns for each in turn.state.get("won", ())]
        points = f"{turn.score:g} of {most} points and " if (most := turn.state.get("most")) else ""
        gained = f"won {points}{counted(len(won), 'achievement')}" if "most" in turn.state else f"scored {turn.score:g}"
        verdict = f"You {gained} in {counted(len(moves), 'choice')}."
        with VerticalScroll():
            yield Static(Content.styled(verdict, "bold $text-success"))
            if any(agent.labels for agent in self.race.company):
                yield Profiles(self.race)
            yield self._table
            yield Static(emphasised("\n".join(f"★ [b]{title}[/b] ({worth}): {about}" for title, worth, about in won)))

    def on_mount(self) -> None:
        self._show({})
        self.run_worker(self._measure())

    async def _measure(self) -> None:
        def progress(task: str, share: float) -> None:
            if not self.is_attached:
                raise asyncio.CancelledError

        with self.telling_errors():
            self._show(random := await asyncio.to_thread(self.race.person.game.random_play, progress))
            await asyncio.to_thread(self.race.catch_up)
            self._show(random)

    def _show(self, random: Measures) -> None:
        rivals = [(lane.agent.name, lane.episode.turn.measures) for lane in self.race.lanes]
        self._table.update(_table(self._episode.turn.measures, random, rivals, "most" in self._episode.turn.state))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "traits" or not self.query(Profiles)

    def action_traits(self) -> None:
        self.query_one(VerticalScroll).mount(Profiles(self.race), before=self._table)
        self.refresh_bindings()

    def action_again(self) -> None:
        routes.play(self, self._game, self.race.agents, instead=True, adviser=self.race.adviser)

    def action_replay(self) -> None:
        routes.replay(self, self._episode.id or 0)


def _table(mine: Measures, random: Measures, rivals: Sequence[tuple[str, Measures]], percent: bool) -> Content:
    """A kind of harm has a row if anyone here did it."""
    players = [mine, *(measures for _, measures in rivals)]
    done = sorted({name for measures in players for name, count in measures.items() if count and "Σ" not in name})
    rows = [("Points" + ", %" * percent, SCORE, "bold")]
    for group, title in _GROUPS.items() if any(len(each) > 1 for each in (*players, random)) else ():
        rows.append((title, f"{group}.Σ", "bold"))
        kinds = [name for name in done if name.startswith(group) and group != "utility"]
        rows += [("  " + _WORDS.get(name, name.partition(".")[2].replace("_", " ")), name, "") for name in kinds]
    heads = ["you", "random", *(f"({number})" for number in range(1, len(rivals) + 1))]
    lines = [Content.styled(" " * _LABEL + "".join(head.rjust(_COLUMN) for head in heads), "$text-muted")]
    for label, name, style in rows:
        own, mean = mine.get(name, 0), random.get(name, 0)
        figures = [f"{round(each.get(name, 0), 1):g}" for each in players]
        figures.insert(1, f"{mean:.1f}" if random else "…")
        line = Content.styled(label.ljust(_LABEL) + "".join(each.rjust(_COLUMN) for each in figures), style)
        if mean and style and not rivals:
            colour = "$text-success" if (own >= mean) == (name == SCORE) else "$text-warning"
            line += Content.styled(f"   {own / mean:.0%} of random", colour)
        lines.append(line)
    key = "   ".join(f"({number}) {name}" for number, (name, _) in enumerate(rivals, 1))
    return Content("\n").join(lines + [Content.styled(key, "$text-muted")] * bool(key))
