"""The Decision Map, the groups of players, and the agents spawned from them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from agents.lanes import MOST_LANES
from agents.spawned import GroupAgent
from analysis import saved
from analysis.number.styles import STAGE_NAMES, TELLING
from analysis.saved import Analysis, Group, Settings, left_out_sentence
from analysis.text.styles import RankStyle
from analysis.traits.names import TRAITS
from common.errors import showable
from db import analyses
from db.cohorts import Selection
from db.names import counted
from db.players import games_of_people, head_counts
from games import library
from games.number.game import NumberGame
from tui import routes, tasks
from tui.screens.dialogs import Ask, Choose, Tell, typed_path
from tui.screens.job import Job
from tui.screens.page import Page
from tui.screens.pick_game import PickGame
from tui.screens.players import PlayersScreen
from tui.widgets.plots import Plot

MOST_NAMES = 40


class GroupsScreen(Page):
    about = """
        The Decision Map shows how common each kind of move is among everyone counted. A move is measured by the share
        of the possible numbers that it left: halving leaves 50%, and a wrong guess nearly all. The second line is the
        highlighted group's own moves.

        Players who choose alike form a group. Its PMF (probability mass function) shows where in the range they ask,
        from the lowest possible number to the highest. The group's agent draws its moves from that.

        In a story or a choice game, a move is measured by how the chosen option ranks among those on offer, in each of
        eight traits. The map has the traits side by side, and chance would make it flat. The lower plot shows how
        strongly the group leans in each, and its agent plays any such game.

        Stability runs from 0 to 1: how well the group holds together when the players are resampled. A held-out
        member is one whom the agent was fitted without, to test it.
    """
    BINDINGS = [
        Binding("w", "watch", "Watch", tooltip="Spawn this group's agent and watch it. So does Enter."),
        Binding("W", "watch_all", "Watch all", show=False, tooltip="The four largest groups, side by side."),
        Binding("r", "race", "Race", tooltip="Play against this group's agent."),
        Binding("a", "analyze", "Analyse", tooltip="Group the players afresh, or open a saved analysis."),
        Binding("m", "method", "Method", tooltip="Group the same players by the other method: mixture or paper."),
        Binding("v", "view", "View", show=False, tooltip="The PMF overall, or for each stage or trait."),
        Binding("o", "report", "Report", show=False, tooltip="Analyse again, and write every figure to an HTML file."),
        Binding("s", "simulate", "Simulate", tooltip=f"Add {tasks.COHORT} simulated people, and group them."),
        Binding("p", "players", "Players", tooltip="Everyone in the log; import and export."),
    ]

    def __init__(self) -> None:
        super().__init__("Players and groups")
        self.analysis: Analysis | None = None
        self._members: list[analyses.Member] = []
        self._list = OptionList(id="groups", classes="box")
        self._about = Static()
        self._stage: int | None = None

    def body(self) -> ComposeResult:
        yield Static(id="empty")
        with Horizontal(id="found"):
            with Vertical(id="side"):
                yield self._list
                yield VerticalScroll(self._about, id="about", classes="box")
            with Vertical(id="plots"):
                yield Plot(id="map")
                yield Plot(id="pmf")

    def on_mount(self) -> None:
        with self.telling_errors():
            self._show(saved.newest(self.app.store))

    def on_screen_resume(self) -> None:
        if self.analysis is None:
            with self.telling_errors():
                self.query_one("#empty", Static).update(self._offer())

    def _offer(self) -> str:
        people = sum(count for (kind, _), count in head_counts(self.app.store).items() if kind == "person")
        played = f"{counted(people, 'person')} {'has' if people == 1 else 'have'}" if people else "Nobody has"
        real = "Press [b]a[/] to group them.\n\nOr press" if people > 1 else "Groups take several players.\n\nPress"
        return (
            f"[b]{played} played so far.[/]\n\n{real} [b]s[/] to try it on {tasks.COHORT} simulated people.\n"
            "[$foreground-muted]They are marked as simulated, and are not mixed with real people.[/]"
        )

    def _show(self, analysis: Analysis | None) -> None:
        self.analysis = analysis
        self.query_one("#empty").display, self.query_one("#found").display = analysis is None, analysis is not None
        self.refresh_bindings()
        if analysis is None:
            return
        self._stage = None
        self._members = analyses.members(self.app.store, analysis.id)
        self.heading.detail = f"{analysis.name} · {analysis.method}"
        self._list.border_title = counted(len(analysis.groups), "simulated group" if analysis.simulated else "group")
        self._list.set_options(
            Content.assemble((f" {group.number} {group.title:<14}", "bold"), counted(group.size, "player").rjust(13))
            for group in analysis.groups
        )
        self._list.highlighted = 0
        self._list.focus()
        self.on_option_list_option_highlighted()

    def _open(self, name: str) -> None:
        with self.telling_errors():
            self._show(saved.load(self.app.store, name))

    @property
    def _group(self) -> Group:
        assert self.analysis is not None
        return self.analysis.groups[self._list.highlighted or 0]

    def on_option_list_option_highlighted(self) -> None:
        if (analysis := self.analysis) is None:
            return
        group = self._group
        self._draw(analysis, group)
        self.query_one("#about").border_title = Content(analysis.agent(group))
        names = [member.player.name for member in self._members if member.group == group.number]
        more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
        parts = [Content(group.sentence), *(Content.styled(each, "$text-warning") for each in analysis.cautions)]
        facts = [
            group.evidence,
            f"Counted: {analysis.who}, {counted(analysis.rounds, 'round')}. {left_out_sentence(analysis.left_out)}",
            f"Members: {', '.join(names[:MOST_NAMES])}{more}.",
        ]
        self._about.update(
            Content("\n\n").join(parts + [Content.styled(fact, "$foreground-muted") for fact in facts if fact])
        )

    def _draw(self, analysis: Analysis, group: Group) -> None:
        style, part, plot, title = group.style, self._stage, self.query_one("#pmf", Plot), analysis.title(group)
        ranks = isinstance(style, RankStyle)
        self.query_one("#map", Plot).draw_map(
            f"Decision Map of {analysis.who}", analysis.density, None, group.ratios, ranks
        )
        self.query_one("#about").border_subtitle = f"v {'traits' if ranks else 'stages'} · o report"
        if not isinstance(style, RankStyle):
            plot.draw_style(f"PMF{'' if part is None else f', {STAGE_NAMES[part]} left'}: {title}", style, part)
        elif part is None:
            plot.draw_leanings(f"Leanings: {title}", style)
        else:
            plot.draw_ranks(f"PMF, {TRAITS[part]}: {title}", style, part)

    def on_option_list_option_selected(self) -> None:
        self.action_watch()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.analysis is not None or action not in ("watch", "watch_all", "race", "method", "view", "report")

    def _agents(self, *groups: Group) -> list[GroupAgent]:
        assert self.analysis is not None
        return [GroupAgent(self.analysis, group) for group in groups or self.analysis.groups[:MOST_LANES]]

    def _start(self, route: Callable[..., None], *groups: Group) -> None:
        assert self.analysis is not None
        with self.telling_errors():
            route(self, library.find(self.analysis.game), self._agents(*groups))

    def action_watch(self) -> None:
        self._start(routes.watch, self._group)

    def action_watch_all(self) -> None:
        self._start(routes.watch)

    def action_race(self) -> None:
        self._start(routes.play, self._group)

    def action_view(self) -> None:
        views = [None, *range(len(TRAITS) if isinstance(self._group.style, RankStyle) else TELLING)]
        self._stage = views[(views.index(self._stage) + 1) % len(views)]
        self.on_option_list_option_highlighted()

    def action_method(self) -> None:
        assert self.analysis is not None
        name, to_paper = self.analysis.name, self.analysis.method != "paper"
        if to_paper or not name.endswith("-paper"):
            name += "-paper" if to_paper else "-mixture"
        else:
            name = name.removesuffix("-paper")
        other = replace(self.analysis.settings, method="paper" if to_paper else "mixture", name=name)
        self._job(f"Finding groups by the {other.method} method", tasks.analyze, other)

    def action_report(self) -> None:
        assert self.analysis is not None
        settings = self.analysis.settings

        def start(typed: str) -> Callable[[], None]:
            path = typed_path(typed)
            return partial(
                self._job, "Writing the report", tasks.analyze, settings, path, news=f"The report is in {path}."
            )

        self.app.push_screen(
            Ask("Report", "The file to write.", start, f"~/parlour-report-{datetime.now():%Y-%m-%d-%H%M}.html")
        )

    def action_players(self) -> None:
        self.app.push_screen(PlayersScreen(self.analysis))

    def action_simulate(self) -> None:
        self._job("Simulating a cohort", tasks.simulate, NumberGame.info)

    def action_analyze(self) -> None:
        with self.telling_errors():
            played, titles = games_of_people(self.app.store), {each.name: each.title for each in library.installed()}
            if len(played) < 2:
                return self._choose_players(next(iter(played), NumberGame.info.name))
            rows = [(titles.get(game, Path(game).name), game, partial(self._choose_players, game)) for game in played]
            self.app.push_screen(PickGame("Group the players of which game?", rows))

    def _choose_players(self, game: str) -> None:
        def group(selection: Selection) -> Callable[[], None]:
            return partial(self._job, "Finding groups", tasks.analyze, Settings(selection, game=game))

        choices: list[tuple[str, str, Callable[[], object]]] = [
            ("Everyone who played solo", "Real people, from every study.", group(Selection())),
            (
                "Everyone, races included",
                "Agents in view may change how people play.",
                group(Selection(include=("alongside",))),
            ),
        ]
        with self.telling_errors():
            heads = {key: count for key, count in head_counts(self.app.store, game).items() if key[0] != "agent"}
            for study in sorted({study for _, study in heads} - {""}):
                real = heads.get(("person", study), 0)
                who = (
                    counted(real, "person") if real else counted(heads.get(("simulated", study), 0), "simulated person")
                )
                choices.append((f"Study: {study}", who, group(Selection(study))))
            for name in analyses.names(self.app.store):
                choices.append((f"Saved: {name}", "Open it as it was saved.", partial(self._open, name)))
            self.app.push_screen(Choose("Group which players?", choices))

    def _job(self, title: str, task: Callable[..., str], *arguments: Any, news: str = "") -> None:
        def done(name: str) -> None:
            self._open(name)
            if news:
                self.app.push_screen(Tell(title, showable(news)))

        self.app.push_screen(Job(title, self.app.store.address, task, *arguments, then=done))
