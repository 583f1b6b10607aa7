"""A causal filter for angles that is steady at rest and quick in motion.

It is the 1€ filter (Casiez et al. 2012): a low-pass whose cut-off rises with speed. Here the cut-off rises
with the square of speed, so that noise hardly opens it. The joints of one digit share their speed, since
noise on them is seldom sustained together and movement is.
"""

import math

import numpy as np

from intent.arrays import Floats
from intent.hand.joints import JOINTS, Pose

_RESTING_CUTOFF_HZ = 0.7
_SPEED_CUTOFF_HZ = 0.7
_SPEED_FOR_1_HZ_DEG_S = 15.0
_LONGEST_GAP_S = 0.5

_PARTS = np.array([joint.split("_")[0] for joint in JOINTS])
_SAME_PART = _PARTS[:, None] == _PARTS
_PART_MEAN = _SAME_PART / _SAME_PART.sum(axis=1, keepdims=True)


def _share(cutoff_hz: float | Floats, step_s: float) -> Floats:
    return -np.expm1(-math.tau * step_s * np.asarray(cutoff_hz, np.float64))


class Smoother:
    def __init__(self) -> None:
        self._time_s = -math.inf
        self._pose = self._raw = self._speed_deg_s = np.zeros(len(JOINTS))

    def smoothed(self, pose: Pose, time_s: float) -> Pose:
        step_s, self._time_s = time_s - self._time_s, time_s
        if step_s > _LONGEST_GAP_S:
            self._pose, self._speed_deg_s = pose, np.zeros(len(JOINTS))
        elif step_s > 0:
            change = (pose - self._raw) / step_s - self._speed_deg_s
            self._speed_deg_s = self._speed_deg_s + _share(_SPEED_CUTOFF_HZ, step_s) * change
            cutoff_hz = _RESTING_CUTOFF_HZ + _PART_MEAN @ np.square(self._speed_deg_s / _SPEED_FOR_1_HZ_DEG_S)
            self._pose = self._pose + _share(cutoff_hz, step_s) * (pose - self._pose)
        self._raw = pose
        return self._pose
