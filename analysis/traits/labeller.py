"""The classifier, behind a memory that spares an agent even the look-up in its cache."""

from collections.abc import Sequence

from analysis.traits.names import Shown
from common.progress import Progress, silent

_MOST_LABELS = 200_000


class Labeller:
    def __init__(self, progress: Progress = silent) -> None:
        self.progress = progress
        self._known: dict[tuple[str, str], Shown] = {}

    def prepare(self) -> None:
        from analysis.traits.classifier import classifier

        classifier().prepare(self.progress)

    def __call__(self, scene: str, actions: Sequence[str]) -> list[Shown]:
        from analysis.traits.classifier import classifier

        known = self._known = self._known if len(self._known) < _MOST_LABELS else {}
        if new := [(scene, action) for action in actions if (scene, action) not in known]:
            known.update(zip(new, (each.shown for each in classifier().label(new, self.progress)), strict=True))
        return [known[scene, action] for action in actions]
