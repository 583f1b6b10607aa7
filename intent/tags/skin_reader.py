"""The default method, live: locate the arm, leave out a sticker that has moved, and read the rest."""

import math

import numpy as np

from intent.arrays import Bools, Floats
from intent.tags.arm_shape import ArmPose
from intent.tags.effort_filter import EffortFilter
from intent.tags.lens import Lens
from intent.tags.skin_model import PER_TAG, RIGID_VARIANCE_MM2, SkinModel

MOVED_MM = 0.45
"""Skin cannot put a sticker this far from where any movement would. Sticking it again by eye does."""
_SLACK_MM = 0.2
_TURNING_MM = 0.5
_TAGS_FOR_EACH_STRAY = 5
_FAR_TURN = math.sin(math.radians(20))
_TOO_FAR_TURN = math.sin(math.radians(40))
_SURELY_MOVED_S = 1.0


class SkinReader:
    def __init__(self, model: SkinModel, lens: Lens) -> None:
        self.advice = ""
        self._model, self._lens = model, lens
        self._filter = EffortFilter(model)
        self._pose: ArmPose | None = None
        self._fitted_s: float | None = None
        shape = model.shape
        rigid = math.sqrt(RIGID_VARIANCE_MM2) * shape.rigid_motions.T
        possible_mm = np.vstack([model.effects_mm, _TURNING_MM * shape.turning_shifts, rigid])
        self._possible = (possible_mm.T @ possible_mm + model.noise_mm2) / _SLACK_MM**2 + np.eye(
            rigid.shape[1]
        )
        self._unexplaining = np.linalg.inv(self._possible)

    def read(self, time_s: float, corners: Floats, resting: bool) -> Floats | None:
        """Return the amounts for (tags, 4, 2) corners, NaN where hidden, or None if they make no sense."""
        shape, seen = self._model.shape, ~np.isnan(corners[:, 0, 0])
        rays, shifts_mm = np.zeros((2, *corners.shape))
        rays[seen] = self._lens.rays(corners[seen])
        if self._fitted_s is None:
            self._fitted_s = time_s
        last, self._pose, turn = self._pose, None, 0.0
        for strays in range(int(seen.sum()) // _TAGS_FOR_EACH_STRAY + 1):
            if (located := shape.locate(rays[seen], seen, last)) is None:
                break
            last, shifts_mm[seen] = located
            view = shape.view(last)
            if (turn := math.hypot(view[0], view[1])) > _TOO_FAR_TURN:
                break
            off_mm = self._unexplained_mm(shifts_mm.ravel(), seen, view)
            if off_mm.max() < MOVED_MM:
                self._pose, self._fitted_s = last, self._fitted_s if strays else time_s
                self.advice = self._advice(time_s, turn) if strays else ""
                return self._filter.step(time_s, shifts_mm.ravel(), seen, view, resting)
            seen[np.flatnonzero(seen)[off_mm.argmax()]] = False
        self.advice = self._advice(time_s, turn)
        return None

    def _advice(self, time_s: float, turn: float) -> str:
        if turn > _FAR_TURN:
            return "turn_arm"
        return "refresh" if self._fitted_s is not None and time_s - self._fitted_s >= _SURELY_MOVED_S else ""

    def _unexplained_mm(self, shifts_mm: Floats, seen: Bools, view: Floats) -> Floats:
        """Return how far each visible sticker is from anywhere that the calibrated skin could have put it."""
        moved_mm = shifts_mm - self._model.rest_mm - view @ self._model.view_effects_mm
        if seen.all():
            left_mm = self._unexplaining @ moved_mm
        else:
            shown = seen.repeat(PER_TAG)
            left_mm = np.linalg.solve(self._possible[shown][:, shown], moved_mm[shown])
        return np.asarray(np.sqrt(np.square(left_mm).reshape(-1, PER_TAG).sum(axis=1) / 4))
