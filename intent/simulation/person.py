"""A simulated person who follows prompts late and unevenly, and corrects by watching the hand."""

import math
import threading
from collections import deque
from collections.abc import Mapping

import numpy as np

from intent.arrays import Floats
from intent.hand.movements import CHANGE_DEG, MOVEMENTS, OPPOSITE, REST
from intent.messages import Control, Intent, Prompt

SINGLE_MOVEMENTS = tuple(movement for movement in MOVEMENTS if movement != REST)

REACTION_S = 0.22
MUSCLE_LAG_S = 0.08
TICK_S = 0.01
WOBBLE = 0.04
"""The spread of effort about what was meant, as a share of it."""
_REMEMBERED_TICKS = 1000
_KEYS_RULE_S = 8.0
_CORRECTION_PER_S = 1.2
_CLOSE_ENOUGH_DEG = 2.5
_APPROACH_S = 0.9
_LEAST_PUSH = 0.14

_INDEX = {movement: index for index, movement in enumerate(SINGLE_MOVEMENTS)}
_SPAN_DEG = np.array([np.abs(CHANGE_DEG[movement]).max() for movement in SINGLE_MOVEMENTS])
_OPPOSITE = np.array([_INDEX[OPPOSITE.get(movement, "open")] for movement in SINGLE_MOVEMENTS])


def _vector(amounts: Mapping[str, float]) -> Floats:
    return np.array([amounts.get(movement, 0.0) for movement in SINGLE_MOVEMENTS])


class SimulatedPerson:
    """The effort behind every simulated signal. `seed` picks the person's anatomy and habits."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self.control = Control()
        self.keys: Mapping[str, float] = {}
        """The effort that someone at the keyboard is making. It overrides the prompts."""
        self._keys_rule_until_s = -math.inf
        self._lock = threading.Lock()
        self._random = np.random.default_rng([seed, 1])
        self._unheard: deque[tuple[float, Prompt]] = deque()
        self._prompt = Prompt()
        self._seen: Floats | None = None
        self._effort = _vector({})
        self._correction = _vector({})
        self._wobble = 0.0
        self._history: deque[Floats] = deque(maxlen=_REMEMBERED_TICKS)
        self._next_tick: int | None = None

    def hear(self, prompt: Prompt, now_s: float) -> None:
        self._unheard.append((now_s + REACTION_S, prompt))

    def see(self, intent: Intent | None) -> None:
        """Watch the virtual hand; None when it does not follow, as in a calibration."""
        self._seen = None if intent is None else _vector(intent.posture)

    def effort(self, time_s: Floats) -> Floats:
        """Return (times, `SINGLE_MOVEMENTS`) effort, 0 to 1. Times rise, and span under ten seconds."""
        ticks = np.floor(time_s / TICK_S).astype(np.int64)
        with self._lock:  # Live, the simulated camera asks from a thread of its own.
            first = int(ticks[0]) if self._next_tick is None else self._next_tick
            self._next_tick = max(first, int(ticks[-1]) + 1)
            for tick in range(max(first, self._next_tick - _REMEMBERED_TICKS), self._next_tick):
                self._history.append(self._advance(tick * TICK_S))
            back = np.maximum(ticks - self._next_tick, -len(self._history))
            recent = np.array([self._history[index] for index in range(back[0], back[-1] + 1)])
        efforts: Floats = recent[back - back[0]]
        return efforts

    def _advance(self, now_s: float) -> Floats:
        while self._unheard and self._unheard[0][0] <= now_s:
            self._prompt = self._unheard.popleft()[1]
        self._effort = self._effort + (self._meant(now_s) - self._effort) * (TICK_S / MUSCLE_LAG_S)
        self._wobble += -0.03 * self._wobble + 0.25 * WOBBLE * self._random.standard_normal()
        return np.minimum(self._effort * (1 + self._wobble), 1.0)

    def _meant(self, now_s: float) -> Floats:
        if any(self.keys.values()):
            self._keys_rule_until_s = now_s + _KEYS_RULE_S
        if now_s < self._keys_rule_until_s:
            return _vector(self.keys)
        asked = _vector(self._prompt.posture)
        if self._seen is None or self._prompt.resting:
            return asked
        if self.control.mode == "velocity":
            return self._push_toward(asked, self._seen)
        correction = self._correction + (asked - self._seen) * _CORRECTION_PER_S * TICK_S
        self._correction = np.where(asked > 0, np.clip(correction, -0.3, 0.3), 0.0)
        return np.clip(asked + self._correction, 0.0, 1.0)

    def _push_toward(self, asked: Floats, seen: Floats) -> Floats:
        """Move one joint at a time, the furthest out first, slowing on the approach."""
        short_deg = (asked - seen) * _SPAN_DEG
        worst = int(np.argmax(np.abs(short_deg)))
        meant = np.zeros_like(asked)
        if abs(short_deg[worst]) > _CLOSE_ENOUGH_DEG:
            push = abs(short_deg[worst]) / (self.control.speed_deg_s * _APPROACH_S)
            meant[worst if short_deg[worst] > 0 else _OPPOSITE[worst]] = min(max(push, _LEAST_PUSH), 0.8)
        return meant
