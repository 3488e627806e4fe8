"""How far an experiment has come, and how long the rest will take."""

from collections.abc import Sequence
from time import monotonic

from agents.experiments.cell import Job

_STEPS_AN_EPISODE = 50
"""A guess, by which cells of learners and of other agents are weighed together."""


class Forecast:
    def __init__(self, jobs: Sequence[Job], already: int) -> None:
        """`already` cells were finished by an earlier run."""
        self._sizes = {job.cell.key: job.steps or _STEPS_AN_EPISODE * len(job.seeds) for job in jobs}
        self._count, self._total, self._done = len(jobs) + already, sum(self._sizes.values()), 0
        self._shares: dict[str, float] = {}
        self._began: float | None = None

    def heard(self, key: str, share: float) -> None:
        self._began = self._began or monotonic()
        self._shares[key] = share

    def ended(self, job: Job) -> None:
        self._done += self._sizes.pop(job.cell.key)

    def standing(self) -> tuple[str, float]:
        if not self._began:
            return "Waiting for a worker", 0
        under_way = sum(share * self._sizes.get(key, 0) for key, share in list(self._shares.items()))
        share, spent = (self._done + under_way) / self._total, monotonic() - self._began
        words = f"{self._count - len(self._sizes):,} of {self._count:,} cells"
        if self._sizes and share and spent > (3 if share > 0.1 else 60):
            words += f", about {_roughly(spent * (1 - share) / share)} left"
        return words, share


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds / 5) * 5, 5)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
