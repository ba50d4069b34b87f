"""Athena as a ranker. It reads no history and has no features: a score is a cosine and nothing more."""

from collections.abc import Callable

import numpy as np

from ctxrepair.impact.reasons import Reason


class AthenaRanker:
    """A `Ranker`."""

    calibrated = False

    def __init__(self, cosines_with: Callable[[int], np.ndarray]) -> None:
        self._cosines_with = cosines_with

    def rank(self, target: int) -> "AthenaRanking":
        return AthenaRanking(self._cosines_with(target))

    def history_note(self) -> str | None:
        return None


class AthenaRanking:
    """A `Ranking`."""

    cochange = None

    def __init__(self, cosines: np.ndarray) -> None:
        self.scores = cosines

    def strongest_first(self, method: int, reasons: list[Reason]) -> list[Reason]:
        return reasons

    def ablations(self) -> dict[str, np.ndarray]:
        return {}
