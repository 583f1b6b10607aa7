"""Cutting one repetition out of the stream of intents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from game.exercises.signal_watch import measurement_of, uses_intact_hand
from game.scoring.trial import Measurement, Trial
from intent.hand.joints import JOINTS
from intent.messages import Intent, Status


class RepetitionLog:
    def __init__(self, start_s: float) -> None:
        self.start_s = start_s
        self.intact = False
        self.interrupted = False
        self.held_back_s = 0.0
        self._intents: list[Intent] = []
        self._judged: list[int] = []
        self._measured = Measurement()

    def watch(self, statuses: Sequence[Status]) -> None:
        self.intact |= uses_intact_hand(statuses)
        if not self._measured.kind:
            self._measured = measurement_of(statuses)

    def add(self, intent: Intent, judged: bool) -> None:
        # Fused inputs can report the same moment twice, and times must rise.
        if not self._intents or intent.time_s > self._intents[-1].time_s:
            self._judged += [len(self._intents)] * judged
            self._intents.append(intent)

    def trials(self, task: str, number: int) -> tuple[Trial, Trial]:
        """Return the whole repetition, and the part to score: all of it, if that part was never reached."""
        poses = np.array([intent.pose for intent in self._intents]).reshape(-1, len(JOINTS))
        weights = np.array([intent.weights for intent in self._intents]).reshape(poses.shape)
        time_s, angles_deg = (
            np.array([intent.time_s for intent in self._intents]),
            np.where(weights > 0, poses, np.nan),
        )
        whole = Trial("", task, str(number), time_s, JOINTS, angles_deg, self._measured)
        if len(self._judged) in (0, len(time_s)):
            return whole, whole
        return whole, replace(whole, time_s=time_s[self._judged], angles_deg=angles_deg[self._judged])
