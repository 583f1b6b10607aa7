"""Letting the states follow a signal that changes from day to day, without letting them run away."""

import numpy as np

from intent.arrays import Floats
from intent.emg.lesson import REST_CLASS
from intent.emg.pattern_learning import States

_HEARD_EVERY = 4
_SETTLED_WINDOWS = 8
"""Before this, a window still holds some of the last movement."""
_LAST_WINDOW = 120
"""Only a contraction's first three seconds count, so one long mistake cannot teach much."""
_SURE = 0.95
_LEAST_EFFORT = 0.45
"""A movement does not learn from faint signal, or it would creep toward rest and take it over."""
_OWN_PACE = 0.007
_SHARED_PACE = 0.012
_REST_PACE = 0.012
_PULL_HOME = 0.5
"""The calibration keeps pulling, so a state can go only part of the way."""


class Drift:
    """Each class has a drift of its own, and the movements also share one. None of it is saved."""

    def __init__(self, states: States) -> None:
        self._states = states
        self._moving = (states.classes != REST_CLASS)[:, None].astype(float)
        self._own = np.zeros((states.classes.max() + 1, states.means.shape[1]))
        self._shared = np.zeros(states.means.shape[1])
        self._leader, self._led_for = REST_CLASS, 0
        self._place()

    def _place(self) -> None:
        self._means = self._states.means + self._own[self._states.classes] + self._moving * self._shared
        self._offsets = -0.5 * np.einsum("ij,ij->i", self._means, self._means)

    def fits(self, point: Floats) -> Floats:
        """Return each state's log-likelihood, up to a constant, for whitened features."""
        return np.asarray(self._means @ point + self._offsets)

    def follow(self, point: Floats, nearest: int, leader: int, chance: float, effort: float) -> None:
        """Learn from a window only if the nearest state and the decision agree beyond doubt."""
        self._led_for = self._led_for + 1 if leader == self._leader else 0
        self._leader = leader
        due = _SETTLED_WINDOWS <= self._led_for < _LAST_WINDOW and self._led_for % _HEARD_EVERY == 0
        if (
            not due
            or chance < _SURE
            or self._states.classes[nearest] != leader
            or self._states.faint[nearest]
        ):
            return
        miss = point - self._means[nearest]
        if leader == REST_CLASS:
            self._own[leader] += _REST_PACE * (miss - _PULL_HOME * self._own[leader])
        elif effort > _LEAST_EFFORT:
            self._own[leader] += _OWN_PACE * (miss - _PULL_HOME * self._own[leader])
            self._shared += _SHARED_PACE * (miss - _PULL_HOME * self._shared)
        self._place()
