"""From the stickers' shifts to the amount of each movement, one frame at a time.

Every likely posture is weighed by how well it explains the visible stickers, and the answer is their weighted
mean. What no posture explains is drift, and slowly moves the zero. A held posture is explained, so it stays.
"""

import math
from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats
from intent.tags.arm_shape import VIEW_TERMS
from intent.tags.skin_model import PER_TAG, RIGID_VARIANCE_MM2, SkinModel, terms_of

SMOOTHING_S = 0.06
STALE_S = 1.0
"""After a gap this long, the zero is in as much doubt as at the start."""

# Doubts are variances, as multiples of the calibration's noise.
_CAUTION = 3.0
"""No model of skin is quite right, so its noise is taken to be this many times what was measured."""
_USUAL_MISFIT = 1.2
_REST_WHEN_UNEXPLAINED = 1.5
_BETWEEN_POSTURES = 0.15
_UNSURE, _SURE = 0.05, 0.35
"""A movement less likely than the first is not played at all, and one likelier than the second in full."""
_PATTERNS_KEPT = 64

_NOISE_LASTS_S = 1.0
_DRIFT_S = 5.0
_TRUST_WHILE_MOVING = 0.05
_TRUST_IN_KNOWN_REST = 10.0
_FIRST_DOUBT = 1.0
_UNSEEN_VIEW_DOUBT = 150.0
_VIEW_DRIFT_PER_S = 0.003
_VIEW_SPREAD_SEEN = math.radians(1.0) ** 2
_UNSEEN_TURN_MM = 0.12


@dataclass(frozen=True, slots=True)
class _Judge:
    """The model, worked out for one set of visible stickers."""

    precision: Floats
    weights: Floats
    overlaps: Floats
    energies: Floats
    filling: Floats
    freedom: int


class _Zero:
    """Where the corners lie at rest, for each view of the arm: a Kalman filter, alike for every corner."""

    def __init__(self, model: SkinModel, unseen: Floats) -> None:
        self.shifts_mm = np.vstack([model.rest_mm, model.view_effects_mm])
        self._first_doubt = np.diag([_FIRST_DOUBT, *(_UNSEEN_VIEW_DOUBT * unseen)])
        self._drift = np.diag([_NOISE_LASTS_S / _DRIFT_S**2] + [_VIEW_DRIFT_PER_S] * VIEW_TERMS)
        self.doubt = self._first_doubt

    def forget(self) -> None:
        self.doubt = self._first_doubt

    def learn(self, causes: Floats, left_mm: Floats, elapsed_s: float, trust: float) -> None:
        doubt = self.doubt @ causes
        weight = trust * elapsed_s / _NOISE_LASTS_S
        gain = doubt * weight / (weight * causes @ doubt + 1)
        self.shifts_mm = self.shifts_mm + np.outer(gain, left_mm)
        # Doubt stands still during a hold, or it would wear the hold away.
        self.doubt = self.doubt - np.outer(gain, doubt) + self._drift * elapsed_s * min(trust, 1.0)


class EffortFilter:
    def __init__(self, model: SkinModel) -> None:
        self._model = model
        self._count = model.postures.shape[1]
        self._terms = terms_of(model.postures)
        self._facts = np.hstack([model.postures, model.postures != 0])
        self._log_shares = np.log(model.shares)
        # An arm that kept still for the calibration has not shown what turning does to its skin.
        unseen = _VIEW_SPREAD_SEEN / (_VIEW_SPREAD_SEEN + model.view_spread)
        turning_mm = _UNSEEN_TURN_MM * unseen[:2].max() * model.shape.turning_shifts
        rigid = model.shape.rigid_motions
        self._noise = model.noise_mm2 + turning_mm.T @ turning_mm + RIGID_VARIANCE_MM2 * rigid @ rigid.T
        self._zero = _Zero(model, unseen)
        self._judges: dict[bytes, _Judge] = {}
        self._last_s = -math.inf
        self._amounts = np.zeros(self._count)

    def step(
        self, time_s: float, shifts_mm: Floats, seen: Bools, view: Floats, resting: bool = False
    ) -> Floats:
        """Return each movement's amount. `resting`, a hand known to be relaxed, only sets the zero."""
        elapsed_s, self._last_s = time_s - self._last_s, time_s
        if elapsed_s > STALE_S:
            self._zero.forget()
            self._amounts, elapsed_s = np.zeros(self._count), SMOOTHING_S
        judge, causes = self._judge(seen), np.concatenate(([1.0], view))
        moved_mm = np.where(seen.repeat(PER_TAG), shifts_mm - causes @ self._zero.shifts_mm, 0.0)
        amounts, likely = self._explain(moved_mm, judge, 1 + causes @ self._zero.doubt @ causes / 2)

        if resting:
            left_mm, trust = moved_mm, _TRUST_IN_KNOWN_REST
        else:
            left_mm = moved_mm - terms_of(amounts) @ self._model.effects_mm
            trust = max(1 - float(likely.max()), _TRUST_WHILE_MOVING)
        self._zero.learn(causes, judge.filling @ left_mm, elapsed_s, trust)

        played = amounts * np.minimum(np.maximum(likely - _UNSURE, 0.0) / (_SURE - _UNSURE), 1.0)
        self._amounts = self._amounts - (played - self._amounts) * math.expm1(-elapsed_s / SMOOTHING_S)
        return self._amounts

    def _explain(self, moved_mm: Floats, judge: _Judge, doubt: float) -> tuple[Floats, Floats]:
        """Return the amounts that best explain a frame, and how likely each movement is to be made at all."""
        pulls = judge.weights @ moved_mm
        fits = self._terms @ pulls - judge.energies
        # When even the best posture fits badly, something else is going on: the evidence counts for less, and
        # rest for more, since a hand that moves by itself is worse than one that starts late.
        misfit = (moved_mm @ judge.precision @ moved_mm - 2 * fits.max()) / judge.freedom
        excess = max(misfit / _USUAL_MISFIT, 1.0)
        variance = _CAUTION * max(doubt, excess)
        scores = fits / variance + self._log_shares
        scores[0] += _REST_WHEN_UNEXPLAINED * math.log(excess)
        chances = np.exp(scores - scores.max())
        facts = chances @ self._facts / chances.sum()
        amounts, likely = facts[: self._count], facts[self._count :]

        # The postures are a coarse grid; one Newton step along the movements being made goes between them.
        bending = np.sign(amounts) * np.where(np.abs(amounts) < 1, 4 - 8 * np.abs(amounts), 0.0)
        slopes = np.hstack([np.diag(likely), np.diag(likely * bending)])
        stiffness = slopes @ judge.overlaps @ slopes.T + np.eye(self._count) * variance / _BETWEEN_POSTURES**2
        step = np.linalg.solve(stiffness, slopes @ (pulls - judge.overlaps @ terms_of(amounts)))
        return amounts + likely * step, likely

    def _judge(self, seen: Bools) -> _Judge:
        """Leaving a sticker out of a Gaussian model is the same as giving it its likeliest shift."""
        key = seen.tobytes()
        if key not in self._judges:
            if len(self._judges) == _PATTERNS_KEPT:
                self._judges.pop(next(iter(self._judges)))
            shown = np.ix_(*[seen.repeat(PER_TAG)] * 2)
            precision = np.zeros_like(self._noise)
            precision[shown] = np.linalg.inv(self._noise[shown])
            weights = self._model.effects_mm @ precision
            overlaps = weights @ self._model.effects_mm.T
            energies = ((self._terms @ overlaps) * self._terms).sum(axis=1) / 2
            rigid = self._model.shape.rigid_motions
            filling = (self._noise - rigid @ (rigid.T @ self._noise)) @ precision
            freedom = PER_TAG * int(seen.sum()) - rigid.shape[1]
            self._judges[key] = _Judge(precision, weights, overlaps, energies, filling, freedom)
        return self._judges[key]
