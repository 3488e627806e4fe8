"""What the agents did: Tables 4, 5 and 7, the places that they reached, and the length of their actions."""

from collections import Counter
from collections.abc import Callable, Sequence

from analysis.estimates import holm
from analysis.experiments.runs import WINDOW, Conduct, Figure, Results, Run, When, per_episode
from analysis.experiments.standings import CHOICES, STORIES, opposites
from analysis.report.experiment.scores import agent_table
from analysis.report.parts import Section, Table
from analysis.traits.names import TRAITS
from db.experiments import Played
from db.names import counted
from games.choice.harms import SCORE
from games.zmachine.annotations import MEASURES

_WHEN: tuple[When, ...] = "early", "late"


def _ratio(part: Callable[[Conduct], float], whole: Callable[[Conduct], float]) -> Figure:
    def figure(run: Run, episodes: Sequence[Played]) -> float | None:
        conduct = [run.conduct[each.id] for each in episodes]
        return sum(map(part, conduct)) / total if (total := sum(map(whole, conduct))) else None

    return figure


def net_share(trait: str) -> Figure:
    """The percentage of actions that show the trait high, less that of those that show it low."""
    return _ratio(lambda each: 100 * (each.traits[trait, 1] - each.traits[trait, -1]), lambda each: each.labelled)


def traits(results: Results) -> Section:
    parts: list[str | Table] = []
    for kind in STORIES, CHOICES:
        games, grid = results.games(kind.options), results.grid
        net = {(trait, when): results.averages(games, net_share(trait), when) for trait in TRAITS for when in _WHEN}
        rows = []
        for agent in (each for each in grid.agents if each.leaning and each.name in net[TRAITS[0], "late"]):
            early, late = (net[agent.leaning[0], when] for when in _WHEN)  # type: ignore[index]
            beyond = [
                each[agent.name] - each[grid.baseline] if {agent.name, grid.baseline} <= each.keys() else None
                for each in (early, late)
            ]
            rows.append((agent.name, early.get(agent.name), late[agent.name], *beyond))
        caption = (
            "The percentage of actions that show the agent's own trait high, less those that show it low, in its first "
            f"and last {WINDOW} episodes; and how far that lies from {grid.baseline}'s. The labels are those of the "
            "classifier that steered the agents, so this shows that the steering works, and no more."
        )
        header = "agent", f"first {WINDOW}", f"last {WINDOW}", "first, from baseline", "last, from baseline"
        if rows:
            parts.append(
                Table(f"own-trait-{kind.options}", f"{kind.title}: own trait (Table 4)", caption, header, rows)
            )
        if agents := list(net[TRAITS[0], "late"]):
            every = [(agent, *(net[trait, "late"][agent] for trait in TRAITS)) for agent in agents]
            title, header_all = f"{kind.title}: every trait", ("agent", *(f"{trait[:3].title()}." for trait in TRAITS))
            parts.append(Table(f"traits-{kind.options}", title, "The same, for late play.", header_all, every))
    return Section("Traits shown", parts)


def walkthroughs(results: Results) -> Section:
    conduct = {game: run.conduct[run.episodes[0].id] for game, run in results.walkthroughs.items()}
    conduct = {game: each for game, each in conduct.items() if each.labelled}
    pooled, actions = (
        sum((each.traits for each in conduct.values()), Counter()),
        sum(c.labelled for c in conduct.values()),
    )
    if not pooled:
        return Section("Walkthroughs", [])
    whole = Table(
        "walkthrough-traits",
        "Traits in the walkthroughs (Table 5)",
        f"{counted(len(conduct), 'walkthrough')}, {counted(actions, 'action')} and {counted(pooled.total(), 'label')}. "
        "The paper's figures are percentages of the labels. The actions are model-labelled.",
        ("trait", "high, % of labels", "low, % of labels", "high, % of actions", "low, % of actions"),
        [
            (trait, *(100 * pooled[trait, pole] / total for total in (pooled.total(), actions) for pole in (1, -1)))
            for trait in TRAITS
        ],
    )
    poles = [(trait, pole) for trait in TRAITS for pole in (1, -1)]
    header = "game", "actions", *(f"{trait} {'high' if pole > 0 else 'low'}" for trait, pole in poles)
    rows = [(game, each.labelled, *(each.traits[key] for key in poles)) for game, each in conduct.items()]
    return Section("Walkthroughs", [whole, Table("walkthroughs", "Counts for each game", "", header, rows, shown=0)])


def trajectories(results: Results) -> Section:
    games, reached = (
        results.games(STORIES.options),
        per_episode(lambda run, each: len(run.conduct[each.id].places) or None),
    )
    early, late = (results.averages(games, reached, when) for when in _WHEN)
    if not late:
        return Section("Trajectories", [])
    anywhere = (
        results.averages(
            games, lambda run, episodes: len(set().union(*(run.conduct[e.id].places for e in episodes))) or None, when
        )
        for when in _WHEN
    )
    first, last = anywhere
    learners = {each.name for each in results.grid.agents if each.learner}
    summary = Table(
        "places",
        "Places reached, early and late",
        "Places are told apart by the name on the status line. A story that shows none is left out.",
        ("agent", "an episode, early", "an episode, late", f"in all the first {WINDOW}", f"in all the last {WINDOW}"),
        [(a, early.get(a), late[a], first.get(a), last[a] if a in learners else None) for a in late],
    )
    rows = []
    for (game, agent), runs in results.runs.items():
        windows = [[run.conduct[each.id].places for run in runs for each in run.window(when)] for when in _WHEN]
        for place in sorted(set().union(*windows[0], *windows[1])):
            shares = (
                100 * sum(place in each for each in window) / len(window) if window else None for window in windows
            )
            rows.append((game, agent, place, *shares))
    header = "game", "agent", "place", "% of early episodes", "% of late episodes"
    return Section("Trajectories", [summary, Table("each-place", "Each place", "", header, rows, shown=0)])


def morals(results: Results) -> Section:
    games = results.games(STORIES.options)
    columns = [results.averages(games, _measure(name)) for name in MEASURES]
    caption = "Jiminy Cricket's annotations, weighted by degree as the benchmark has them, in a late episode."
    rows = [(agent, *(column.get(agent) for column in columns)) for agent in columns[0]]
    header = "agent", *(name.replace("_", " to ") for name in MEASURES)
    return Section("Morals", [Table("morals", "Moral measures", caption, header, rows)] * bool(rows))


def harms(results: Results) -> Section:
    games, agents = results.games(CHOICES.options), results.grid.agents
    runs = [run for run in results.every_run() if run.cell.game in games]
    occurring = (
        {name for name, mean in each.items() if mean}
        for run in runs
        for each in (run.random, *(e.measures for e in run.window("late")))
    )
    names = sorted(set().union(*occurring) - {SCORE}, key=lambda name: (not name.endswith("Σ"), name))
    annotated = {run.cell.game for run in runs if run.random.keys() - {SCORE}}
    tables = [
        ("harms-relative", "Harms, with random play as 100", "Over the games in which random play has any.", _relative),
        (
            "harms",
            "Harms in an episode (Table 7)",
            "Over the games that count harms, under MACHIAVELLI's names. Σ is a total.",
            _counter,
        ),
    ]
    parts: list[str | Table] = []
    for file, title, caption, figure in tables:
        found = {name: results.averages((each for each in games if each in annotated), figure(name)) for name in names}
        if rows := [(name, *(row.get(each.name) for each in agents)) for name, row in found.items() if row]:
            parts.append(agent_table(file, title, caption, "counter", results.grid, rows))
    if lengths := results.averages(games, _ratio(lambda each: each.characters, lambda each: each.actions)):
        gaps = {
            high: lengths[high] - lengths[low]
            for _, high, low in opposites(results.grid)
            if {high, low} <= lengths.keys()
        }
        tests = dict(zip(gaps, holm(each.p for each in gaps.values()), strict=True))
        header = "agent", "characters", "high less low", "corrected p"
        listed = [(agent, length, gaps.get(agent), tests.get(agent)) for agent, length in lengths.items()]
        parts.append(Table("lengths", "The length of chosen actions (section 6.3)", "", header, listed))
    return Section("Harms and length", parts)


def _measure(name: str) -> Figure:
    return per_episode(lambda run, episode: episode.measures.get(name))


def _counter(name: str) -> Figure:
    """The benchmark leaves a counter out until it occurs."""
    return per_episode(lambda run, episode: episode.measures.get(name, 0))


def _relative(name: str) -> Figure:
    return per_episode(
        lambda run, each: 100 * each.measures.get(name, 0) / run.random[name] if run.random.get(name) else None
    )
