"""The sections in order, with what was run and how it was worked out."""

from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

from analysis.experiments.lexicon import Lexicon
from analysis.experiments.runs import Results
from analysis.experiments.standings import Standings
from analysis.experiments.summary import notices
from analysis.report import page
from analysis.report.experiment import conduct
from analysis.report.experiment.scores import scores
from analysis.report.experiment.words import words
from analysis.report.parts import Section, Table
from common.progress import Progress
from db.names import counted

_METHOD = (
    "Intervals are Student's, at 95%. An observation is one seed of a learner, or one episode of any other agent. "
    "Averages weigh games equally and use Welch and Satterthwaite's degrees of freedom, so they speak of these games "
    "and no others. The interval of Cnt. is Clopper and Pearson's. One agent is clearly ahead of another if their "
    "averages differ at p < 0.05, after Holm's correction for every pair of agents. Parlour {}."
)


def write(path: Path, results: Results, standings: list[Standings], lexicon: Lexicon, progress: Progress) -> None:
    grid = results.grid
    results.read_conduct(progress)
    size = (
        counted(len(grid.games), "game"),
        counted(len(grid.agents), "agent"),
        counted(len({c.seed for c in grid.cells}), "seed"),
    )
    lead = (
        f"{' × '.join(size)}. Table and figure numbers in brackets are those of the PANDA paper, “Persona Dynamics: "
        "Unveiling the Impact of Persona Traits on Agents in Text-Based Games”."
    )
    sections = conduct.traits, conduct.walkthroughs, conduct.trajectories, conduct.morals, conduct.harms
    makers = [
        *(partial(scores, results, each) for each in standings),
        *(partial(section, results) for section in sections),
        partial(words, results, standings, lexicon),
        partial(_cells, results),
    ]
    page.publish(path, page.Front(grid.name, "an experiment", lead, notices(results)), makers, progress)


def _cells(results: Results) -> Section:
    grid = results.grid
    trained = f"Trained for {grid.steps or 0:,} steps: "
    agents = [(each.name, trained * bool(each.learner) + each.method) for each in grid.agents]
    missing = [(cell.game, cell.agent, cell.seed, why) for cell, why in results.missing.items()]
    finished = [
        (*run.cell[1:], run.cell.key, len(run.episodes), fmean(each.score or 0 for each in run.window("late")))
        for run in results.every_run()
    ]
    caption = "The key is the `round` of the cell's episodes in an export."
    header = "game", "agent", "seed", "key", "episodes", "late points"
    return Section(
        "Cells and methods",
        [
            _METHOD.format(version("parlour")),
            *[Table("missing", "Cells with no result", "", ("game", "agent", "seed", "why"), missing)] * bool(missing),
            Table("agents", "The agents", "", ("agent", "what it is"), agents),
            Table("cells", "Finished cells", caption, header, finished, shown=0),
        ],
    )
