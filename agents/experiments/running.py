"""One experiment from start to finish: its file, the cells that are left, and its results."""

from pathlib import Path
from typing import NamedTuple

from agents.experiments.grid import read_experiment
from analysis.experiments.lexicon import read_lexicon
from analysis.experiments.runs import Results
from analysis.experiments.standings import Standings, standings_of
from common.progress import Progress
from db import experiments
from db.log import Log


class Finished(NamedTuple):
    results: Results
    standings: list[Standings]
    ran: int


def run_experiment(
    log: Log,
    progress: Progress,
    file: Path,
    report: Path | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
) -> Finished:
    """In place of a file, the name of an experiment in the log gives its results and runs nothing."""
    if report:
        from analysis.report.page import check_path

        check_path(report)
    name, left = str(file), []
    if file.is_file() or name not in experiments.names(log):
        progress("Reading the games", 0)
        grid, text, jobs = read_experiment(log, file)
        experiments.register(log, grid, text)
        name = grid.name
        done = {key for key, outcome in experiments.outcomes(log, name).items() if not outcome.failure}
        if left := [job for job in jobs if job.cell.key not in done]:
            from agents.experiments.cluster import run_cells

            run_cells(log, name, left, len(jobs) - len(left), scheduler, workers, progress)
    progress("Reading the results", 0)
    standings = standings_of(results := Results(log, name))
    if report:
        from analysis.report.experiment.writing import write

        write(report, results, standings, read_lexicon(results.grid.lexicon), progress)
    return Finished(results, standings, len(left))
