"""Turning ticks into timed intents for the rules, and into a smoothly moving hand for the screen."""

import math
from collections.abc import Iterator

import numpy as np

from game.activity import Tick
from game.exercises.attempt import Hand, Posture
from game.exercises.phantom import Phantom
from intent.hand.joints import REST_POSE
from intent.hand.movements import REST
from intent.messages import Intent

SILENCE_S = 0.6
"""A longer time between intents is a gap: none of it is counted."""
SMOOTHING_S = 0.025
"""Enough to hide the steps of a 20 Hz input on a 60 Hz screen. The rules never see it."""
FURTHEST_AHEAD_S = 0.15
_UNMEASURED = np.zeros_like(REST_POSE)


def resting_intent(time_s: float) -> Intent:
    return Intent(time_s, REST, 1.0, {}, {}, REST_POSE, _UNMEASURED, "ok")


class HandFeed:
    def __init__(self, phantom: Phantom, needs_sensor: bool) -> None:
        self._phantom = phantom
        self._needs_sensor = needs_sensor
        self._latest: Intent | None = None
        self._now_s: float | None = None
        self._silent_s = 0.0
        self._pose = REST_POSE
        self._posture: Posture = {}
        self.tick_s = 0.0
        """The time between the last two ticks."""

    @property
    def lost(self) -> bool:
        return self._silent_s > SILENCE_S or (self._latest is not None and self._latest.signal == "lost")

    def steps(self, tick: Tick) -> Iterator[tuple[Intent, float]]:
        """Yield each intent whose signal is not lost, with the time that it stands for."""
        self.tick_s = 0.0 if self._now_s is None else min(max(tick.now_s - self._now_s, 0.0), SILENCE_S)
        self._now_s = tick.now_s
        intents = tick.intents if self._needs_sensor else (resting_intent(tick.now_s),)
        self._silent_s = 0.0 if intents else self._silent_s + self.tick_s
        for intent in intents:
            before = self._latest
            step_s = intent.time_s - before.time_s if before and before.signal != "lost" else 0.0
            step_s = step_s if self._needs_sensor else self.tick_s
            self._latest = self._phantom.limited(intent)
            if intent.signal != "lost":
                yield self._latest, step_s if 0 < step_s <= SILENCE_S else 0.0
        if self._latest:
            self._ease_toward(self._latest, 1 - math.exp(-self.tick_s / SMOOTHING_S))

    def _ease_toward(self, intent: Intent, share: float) -> None:
        self._pose = self._pose + (intent.pose - self._pose) * share
        self._posture = {
            movement: amount + (self._posture.get(movement, 0.0) - amount) * (1 - share)
            for movement, amount in intent.posture.items()
        }

    def hand(self, moving: bool) -> Hand:
        ahead_s = 0.0
        if moving and self._latest and self._now_s is not None and not self.lost:
            ahead_s = min(max(self._now_s - self._latest.time_s, 0.0), FURTHEST_AHEAD_S)
        return Hand(self._phantom.as_felt(self._pose), self._posture, self._pose, ahead_s)
