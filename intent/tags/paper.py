"""The methods of "Optical Myography" (Nissler et al. 2016): each tag's pose, band-passed, then ridge."""

import math

import cv2
import numpy as np
from scipy.signal import butter, sosfilt, sosfiltfilt

from intent.arrays import Floats
from intent.errors import UserError
from intent.learning.regression import Regression
from intent.tags.family import SQUARE
from intent.tags.lens import Lens
from intent.tags.take import Take

BAND_HZ = (0.01, 0.5)
PENALTIES = np.logspace(-6, 0, 10)
SIGMAS = {"ridge": None, "rff": np.logspace(-3, 3, 10)}
FOLDS = 5
_LONGEST_CATCH_UP = 300
_FLIP_Y_Z = np.array([1.0, -1.0, -1.0])


def tag_pose(corners: Floats, lens: Lens) -> list[float]:
    """Return x, y and z in metres, then yaw, pitch and roll in radians, all 0 when upright and facing."""
    square_m = np.column_stack([SQUARE * [1, -1], np.zeros(4)]) * lens.tag_size_m / 2
    _, turn, position_m = cv2.solvePnP(square_m, corners, *lens.arrays, flags=cv2.SOLVEPNP_IPPE_SQUARE)
    rotation = cv2.Rodrigues(turn)[0] * _FLIP_Y_Z
    yaw, roll = math.atan2(rotation[1, 0], rotation[0, 0]), math.atan2(rotation[2, 1], rotation[2, 2])
    return [*position_m.ravel().tolist(), yaw, math.asin(min(max(-rotation[2, 0], -1.0), 1.0)), roll]


class _Poses:
    """Each tag's change of pose since it was first seen. A hidden tag keeps its last, as in the paper."""

    def __init__(self, tags: int, lens: Lens) -> None:
        self._lens = lens
        self._first = np.full((tags, 6), np.nan)
        self._changes = np.zeros((tags, 6))

    def update(self, corners: Floats) -> Floats:
        for tag in np.flatnonzero(~np.isnan(corners[:, 0, 0])):
            pose = np.array(tag_pose(corners[tag], self._lens))
            if np.isfinite(pose).all():
                self._first[tag] = np.where(np.isnan(self._first[tag]), pose, self._first[tag])
                self._changes[tag] = pose - self._first[tag]
        self._changes[:, 3] = (self._changes[:, 3] + np.pi) % (
            2 * np.pi
        ) - np.pi  # A sticker may be upside down.
        return self._changes.flatten()


def _band_pass(period_s: float) -> Floats:
    if not 0 < period_s < 0.5 / BAND_HZ[1]:
        raise UserError("The paper's methods need a video of more than one frame a second.")
    return np.asarray(butter(2, BAND_HZ, "bandpass", fs=1 / period_s, output="sos"))


def pose_features(take: Take, causal: bool) -> Floats:
    """Return (frames, 6 × tags) band-passed poses. Offline, the filter runs both ways and so has no lag."""
    poses = _Poses(len(take.ids), take.lens)
    changes = np.array([poses.update(corners) for corners in take.corners])
    band = _band_pass(take.period_s)
    if causal:
        return np.asarray(sosfilt(band, changes, axis=0))
    # The lower edge takes a minute to settle, far longer than the default padding.
    return np.asarray(sosfiltfilt(band, changes, axis=0, padtype="even", padlen=len(changes) - 1))


class PaperReader:
    """The paper's method run causally. Its filter keeps to the calibration's frame rate."""

    advice = ""

    def __init__(self, regression: Regression, tags: int, lens: Lens, period_s: float) -> None:
        self._regression, self._period_s = regression, period_s
        self._poses = _Poses(tags, lens)
        self._band = _band_pass(period_s)
        self._state = np.zeros((len(self._band), 2, 6 * tags))
        self._amounts = regression.predict(np.zeros((1, 6 * tags)))[0]
        self._filtered_s: float | None = None

    def read(self, time_s: float, corners: Floats, resting: bool) -> Floats:
        changes = self._poses.update(corners)
        filtered_s = time_s - self._period_s if self._filtered_s is None else self._filtered_s
        ticks = round((time_s - filtered_s) / self._period_s)
        self._filtered_s = filtered_s + ticks * self._period_s
        if ticks > 0:
            held = np.tile(changes, (min(ticks, _LONGEST_CATCH_UP), 1))
            features, self._state = sosfilt(self._band, held, axis=0, zi=self._state)
            self._amounts = self._regression.predict(features[-1:])[0]
        return np.asarray(self._amounts)
