"""The pose of a few marked points, followed so that it is still at rest and does not lag in motion.

The hand is far from the marker, so a tilt too small to see there would shake it by many pixels. This is an
iterated Kalman filter: it trusts each direction as far as the picture shows it, and expects as much change as
the corners' own movement suggests.
"""

import cv2
import numpy as np

from intent.arrays import Floats

_CORNER_NOISE_PX = 0.3
_STILL_BELOW_PX = 0.2
_DRIFT_PX_S = 0.15
_TURN_RAD_PER_M = 4.0
"""A stump swings about the elbow or the shoulder, so it turns about this much for each metre moved."""
_WORST_MISFIT_PX = 8.0
_MOST_STEPS = 8
_SETTLED = 1e-4
_SPREADS = np.array([_TURN_RAD_PER_M] * 3 + [1.0] * 3)


class SteadyPose:
    def __init__(self, rotation: Floats, position_m: Floats, focal_px: float) -> None:
        self._rotation, self._position_m, self._focal_px = rotation, position_m, focal_px
        self._covariance = np.diag(np.square(0.01 * _SPREADS))

    @property
    def matrix(self) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self._rotation, self._position_m
        return matrix

    def _misfit(self, points_m: Floats, rays: Floats, change: Floats) -> tuple[Floats, Floats]:
        """Return the (n, 2) pixels by which the changed pose misses, and their (2n, 6) slopes."""
        expected, slopes = cv2.projectPoints(
            points_m @ self._rotation.T, change[:3], self._position_m + change[3:], np.eye(3), np.zeros(4)
        )
        return self._focal_px * (rays - expected[:, 0]), self._focal_px * np.asarray(slopes[:, :6], float)

    def update(self, points_m: Floats, rays: Floats, elapsed_s: float) -> bool:
        """Take (n, 3) points and their (n, 2) x/z and y/z in a new picture. Return whether they fit."""
        change = np.zeros(6)
        misfit_px, slopes = self._misfit(points_m, rays, change)
        # What the rigid shape can never explain, such as moving skin, must not be taken for motion.
        explicable_px = slopes @ np.linalg.lstsq(slopes, misfit_px.ravel())[0]
        moved_px = float(np.sqrt(2 * np.mean(np.square(explicable_px))))
        expected_px = 3 * max(moved_px - _STILL_BELOW_PX, 0.0) + _DRIFT_PX_S * elapsed_s
        spread = _SPREADS * expected_px * self._position_m[2] / self._focal_px
        stiffness = np.linalg.inv(self._covariance + np.diag(np.square(spread))) * _CORNER_NOISE_PX**2
        for _ in range(_MOST_STEPS):
            information = slopes.T @ slopes + stiffness
            step = np.linalg.solve(information, slopes.T @ misfit_px.ravel() - stiffness @ change)
            change += step
            if np.abs(step).max() < _SETTLED:
                break
            misfit_px, slopes = self._misfit(points_m, rays, change)
        self._covariance = np.linalg.inv(information) * _CORNER_NOISE_PX**2
        self._rotation = cv2.Rodrigues(change[:3])[0] @ self._rotation
        self._position_m = self._position_m + change[3:]
        return bool(self._position_m[2] > 0 and np.abs(misfit_px).mean() < _WORST_MISFIT_PX)
