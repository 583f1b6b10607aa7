"""The Motion Test: make each movement until the decoder has recognised it 20 times."""

from typing import ClassVar

from game.exercises.attempt import Attempt, Hand, Posture, scaled
from game.exercises.level import Level
from game.exercises.results import Outcome
from game.scene import Hud, Limb, Scene
from intent.hand.movements import REST, parts_of
from intent.hand.spellings import movement_named
from intent.messages import Intent

PREDICTION_S = 0.05
PREDICTIONS_NEEDED = 20
TIME_LIMIT_S = 10.0
COMFORTABLE_EFFORT = 0.7
ROUNDING_S = 1e-6


def _parts(label: str) -> set[str]:
    return set(parts_of(movement_named(label) or label))


class MotionCount:
    """Predictions are taken every 50 ms whatever the input's rate, so that all inputs face the same test.

    Times run from the onset: the last rest before the first prediction of any movement.
    """

    def __init__(self, target: str) -> None:
        self._target = _parts(target)
        self._taken = 0
        self._since_onset = 0
        self._correct = 0
        self._selected_after = 0

    @property
    def progress(self) -> float:
        return self._correct / PREDICTIONS_NEEDED

    @property
    def complete(self) -> bool:
        return self._correct >= PREDICTIONS_NEEDED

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


class MotionTest(Attempt[Level]):
    level_model: ClassVar[type[Level]] = Level
    standard_test = True

    def start(self) -> None:
        self.count = MotionCount(self.task.movement)

    @property
    def asked(self) -> Posture:
        return scaled(self.target, COMFORTABLE_EFFORT)

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        self.count.count(intent.movement, min(self.elapsed_s, TIME_LIMIT_S))
        over = self.count.complete or self.elapsed_s >= TIME_LIMIT_S - ROUNDING_S
        return self.count.outcome() if over else None

    def scene(self, hand: Hand) -> Scene:
        hud = Hud(instruction=self.instruction, ring=self.count.progress)
        return Scene((Limb(hand.pose), *self.ghost(self.asked)), hud=hud)


EXERCISE = MotionTest
