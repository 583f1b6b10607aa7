"""Cutting one repetition out of the stream of intents."""

from collections.abc import Sequence

import numpy as np

from game.exercises.signal_watch import measurement_of, uses_intact_hand
from game.scoring.trial import Measurement, Trial
from intent.hand.joints import JOINTS
from intent.messages import Intent, Status


class RepetitionLog:
    def __init__(self, start_s: float) -> None:
        self.start_s = start_s
        self.intact = False
        self._intents: list[Intent] = []
        self._measured = Measurement()

    def watch(self, statuses: Sequence[Status]) -> None:
        self.intact |= uses_intact_hand(statuses)
        if not self._measured.kind:
            self._measured = measurement_of(statuses)

    def add(self, intent: Intent) -> None:
        # Fused inputs can report the same moment twice; the later intent knows more.
        if self._intents and intent.time_s <= self._intents[-1].time_s:
            if intent.time_s == self._intents[-1].time_s:
                self._intents[-1] = intent
        else:
            self._intents.append(intent)

    def trial(self, task: str, number: int) -> Trial:
        poses = np.array([intent.pose for intent in self._intents]).reshape(-1, len(JOINTS))
        weights = np.array([intent.weights for intent in self._intents]).reshape(poses.shape)
        time_s = np.array([intent.time_s for intent in self._intents])
        return Trial(
            "", task, str(number), time_s, JOINTS, np.where(weights > 0, poses, np.nan), self._measured
        )
