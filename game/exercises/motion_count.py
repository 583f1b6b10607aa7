"""Counting one trial of the Motion Test (Kuiken et al., JAMA 2009)."""

from game.exercises.results import Outcome
from intent.hand.movements import REST, parts_of
from intent.hand.spellings import movement_named

PREDICTION_S = 0.05
PREDICTIONS_NEEDED = 20
TIME_LIMIT_S = 10.0
ROUNDING_S = 1e-6


def _parts(label: str) -> set[str]:
    return set(parts_of(movement_named(label) or label))


class MotionCount:
    """Predictions are taken every 50 ms whatever the input's rate, so that all inputs face the same test.

    Times run from the onset: the last rest before the first prediction of any movement.
    """

    def __init__(self, target: str, needed: int = PREDICTIONS_NEEDED) -> None:
        self._target = _parts(target)
        self._needed = needed
        self._taken = 0
        self._since_onset = 0
        self._correct = 0
        self._selected_after = 0

    @property
    def progress(self) -> float:
        return self._correct / self._needed

    @property
    def complete(self) -> bool:
        return self._correct >= self._needed

    def count(self, predicted: str, elapsed_s: float) -> None:
        parts = _parts(predicted)
        while (self._taken + 1) * PREDICTION_S <= elapsed_s + ROUNDING_S and not self.complete:
            self._taken += 1
            if self._since_onset or parts != {REST}:
                self._since_onset += 1
            if parts == self._target:
                self._correct += 1
                self._selected_after = self._selected_after or self._since_onset

    def outcome(self) -> Outcome:
        measures = {"selection_time_s": self._selected_after * PREDICTION_S} if self._correct else {}
        if self.complete:
            measures["completion_time_s"] = self._since_onset * PREDICTION_S
            measures["real_time_accuracy_percent"] = 100 * self._correct / self._since_onset
        return Outcome(self.complete, float(self.complete), measures)
