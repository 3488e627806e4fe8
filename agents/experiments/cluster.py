"""Running cells on Dask. Only this process writes to the log, so a cell that is run twice is still recorded once."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from queue import Empty, SimpleQueue
from secrets import token_hex
from time import monotonic
from typing import Any

from distributed import Client, Future, KilledWorker, LocalCluster, get_worker
from distributed.comm.addressing import resolve_address

from agents.experiments.cell import Job, work
from agents.experiments.forecast import Forecast
from analysis.traits import weights
from common.errors import ParlourError
from common.progress import Progress
from db.experiments import record
from db.log import Log
from games import library

_PATIENCE_SECONDS = 10
_KILLED = "Every worker that tried it died. The machine may be out of memory."


def run_cells(
    log: Log,
    name: str,
    jobs: Sequence[Job],
    already: int,
    scheduler: str | None,
    workers: int | None,
    progress: Progress,
) -> None:
    progress("Starting the workers", 0)
    with _client(scheduler, min(workers or os.process_cpu_count() or 1, len(jobs))) as client:
        forecast, topic = Forecast(jobs, already), f"parlour-{token_hex(8)}"
        client.subscribe_topic(topic, lambda event: forecast.heard(*event[1]))
        batches = [jobs]
        for batch in batches:
            ended, waiting = _submit(client, batch, topic)
            while waiting:
                with suppress(Empty):
                    job = waiting.pop(future := ended.get(timeout=0.5))
                    if (result := _result_of(future, scheduler)) == _KILLED and len(batch) > 1:
                        # Dask blames every cell that a worker had been given when it died, so each is tried alone.
                        batches.append([job])
                    else:
                        record(log, name, job.cell, result)
                        forecast.ended(job)
                    future.release()
                if client.status != "running":
                    raise _lost(scheduler)
                progress(*forecast.standing())


def _submit(client: Client, jobs: Sequence[Job], topic: str) -> tuple[SimpleQueue[Future[Any]], dict[Future[Any], Job]]:
    """Games and weights go as tasks, which can be made again when a worker is lost. Scattered data cannot."""
    games = dict.fromkeys(job.cell.game for job in jobs)
    lent = {game: client.submit(_kept, [library.lend(game)], pure=False) for game in games}
    classifier = client.submit(_kept, [weights.in_use().read_bytes()], pure=False)
    ended, waiting, release = SimpleQueue[Future[Any]](), {}, version("parlour")
    for rank, job in enumerate(jobs):
        needs = _Whole(job), lent[job.cell.game], classifier, topic, release
        waiting[future := client.submit(_work, *needs, pure=False, priority=-rank)] = job
        future.add_done_callback(ended.put)
    return ended, waiting


class _Whole:
    """Dask takes apart the tuples and lists that it is given."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _kept(box: list[Any]) -> Any:
    return box[0]


def _work(whole: _Whole, lent: Any, classifier: bytes, topic: str, release: str) -> Any:
    told = 0.0

    def tell(task: str, share: float) -> None:
        nonlocal told
        if monotonic() - told > 1:
            told = monotonic()
            get_worker().log_event(topic, (whole.job.cell.key, share))

    if (own := version("parlour")) != release:
        raise ParlourError(f"The worker has Parlour {own}, not {release}. Install the same on every machine.")
    tell("", 0)
    return work(whole.job, lent, classifier, tell)


def _result_of(future: Future[Any], scheduler: str | None) -> tuple[bytes, dict[str, Any]] | str:
    if future.cancelled():
        raise _lost(scheduler)
    if not (error := future.exception()):
        return future.result()  # type: ignore[no-any-return]
    if isinstance(error, KilledWorker):
        return _KILLED
    return " ".join(str(error).split("\n")) if isinstance(error, ParlourError) else repr(error)


def _lost(scheduler: str | None) -> ParlourError:
    return ParlourError(
        f"The scheduler {f'at {scheduler} ' if scheduler else ''}has gone. Finished cells are in the log, so the same"
        " command carries on."
    )


@contextmanager
def _client(scheduler: str | None, workers: int) -> Iterator[Client]:
    """A scheduler runs whatever it is sent, so a local one takes only this process's own, temporary certificate."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    if scheduler:
        try:
            resolve_address(scheduler)
            client = Client(scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ParlourError(f"There is no Dask scheduler at {scheduler}: {error}") from error
        with client:
            yield client
        return
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=None,
            host="127.0.0.1",
            security=True,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client
