"""A made-up hand that plays levels by their real rules, with no signal to decode, so that it is quick."""

from collections.abc import Mapping
from random import Random

import numpy as np

from game.activity import Tick
from game.exercises.run import LevelRun
from game.exercises.staging import glide
from intent.hand.joints import JOINTS
from intent.hand.movements import REST, pose_of
from intent.messages import Intent, Status

STEP_S = 0.05
_STATUSES = (Status("emg", "ok", 1 / STEP_S, "sample"),)
_WEIGHTS = np.ones(len(JOINTS))
_REACTION_S = (0.2, 0.6)
_REACH_S = (0.9, 2.0)
_MISS = 0.25
"""The spread of a reach's end, as a share of its length. Another reach then corrects it."""
_MISREAD = 0.15
_MOVING = 0.2
_STUCK = 0.12
"""The share of repetitions in which the hand barely moves."""


class SampleHand:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._pace = random.uniform(0.85, 1.15)
        self._now_s = 0.0
        self._posture: Mapping[str, float] = {}
        self._wanted: Mapping[str, float] = {}
        self._strength = 1.0
        self._reach_for({})

    def _reach_for(self, wanted: Mapping[str, float]) -> None:
        random = self._random
        if wanted != self._wanted:
            self._strength = 0.3 if random.random() < _STUCK else 1.0
        self._wanted, self._from = wanted, self._posture
        self._start_s = self._now_s + random.uniform(*_REACTION_S) * bool(wanted)
        self._length_s = self._pace * random.uniform(*_REACH_S)
        self._to = {
            movement: self._strength
            * min(max(amount + random.gauss(0, _MISS) * (amount - self._from.get(movement, 0)), 0), 1)
            for movement, amount in wanted.items()
        }

    def _intent(self, wanted: Mapping[str, float]) -> Intent:
        if wanted != self._wanted or self._now_s > self._start_s + self._length_s:
            self._reach_for(wanted)
        share = glide(max(self._now_s - self._start_s, 0) / self._length_s)
        ends = {name: (self._from.get(name, 0), self._to.get(name, 0)) for name in (*self._from, *self._to)}
        posture = {name: start + share * (end - start) for name, (start, end) in ends.items()}
        self._posture = posture = {name: amount for name, amount in posture.items() if amount > 0}
        moving = [
            name for name in wanted if posture.get(name, 0) > _MOVING and self._random.random() > _MISREAD
        ]
        movement = next(iter(moving), REST)
        return Intent(self._now_s, movement, 1.0, posture, posture, pose_of(posture), _WEIGHTS, "ok")

    def play(self, run: LevelRun) -> None:
        while not run.finished:
            self._now_s += STEP_S
            pressed = run.unattended_choice()
            run.update(
                Tick(self._now_s, [self._intent(run.prompt.posture)], _STATUSES, [pressed] if pressed else [])
            )
