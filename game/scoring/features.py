"""What is measured of each joint in a trial.

Every feature is the logarithm of a positive amount, so that a difference is a ratio and sizes weigh alike.
A small amount is added first: beside it, what a sensor adds to a still joint does not count.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from game.scoring.cleaning import RATE_HZ, SMOOTHING_S, CleanAngles, bridged, clean, smoothed
from game.scoring.smoothness import log_dimensionless_jerk, spectral_arc_length
from game.scoring.trial import Trial
from intent.arrays import Floats


class Feature(IntEnum):
    RANGE = 0
    RISE = 1
    FALL = 2
    MOVING_TIME = 3
    PEAK_SPEED = 4
    ARC_LENGTH = 5
    JERK = 6
    BACKTRACKING = 7
    TREMOR = 8


SMALL_AMOUNTS = np.array([3.0, 5.0, 5.0, 0.1, 10.0, 0.0, 0.0, 0.0, 0.5])
"""In the order of `Feature`: three in degrees, seconds, degrees a second, three ratios, degrees."""

STILL_DEG = 2.0
"""A joint that moves less than this has no timing or smoothness."""

JERK_ROOT = 4
"""Dimensionless jerk grows as the fourth power of a duration. Its fourth root varies as the others do."""

_COURSE_S = 0.25
"""Smoothing that leaves only the course of a movement, for its timing."""
_SLIGHT_PATH_DEG = 10.0

# What white noise of 1° leaves of itself in each amount, and is taken off again.
_NOISE_IN_RANGE_DEG = 1.0
_NOISE_IN_SPEED_DEG_S = 5.0
_NOISE_IN_COURSE_DEG_S = 1.5
_NOISE_IN_TREMOR_DEG = 0.55


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    joints: tuple[str, ...]
    values: Floats
    """(features, joints). NaN for a joint that was not measured, and for the timing of a still one."""
    faults_deg: Floats
    """(2, joints): the noise and the largest leap."""

    def of_joints(self, wanted: tuple[str, ...]) -> "Features":
        """Return the features of the `wanted` joints, with NaN for any that the trial lacks."""
        if self.joints == wanted:
            return self
        places = {joint: place for place, joint in enumerate(self.joints)}
        table = np.pad(np.vstack([self.values, self.faults_deg]), [(0, 0), (0, 1)], constant_values=np.nan)
        table = table[:, [places.get(joint, -1) for joint in wanted]]
        return Features(wanted, table[: len(Feature)], table[len(Feature) :])


def amounts(values: Floats) -> Floats:
    """Turn (features, joints) values back into their own units."""
    own: Floats = np.maximum(np.exp(values) - SMALL_AMOUNTS[:, None], 0.0)
    return own


def features_of(trial: Trial) -> Features:
    values = np.full((len(Feature), len(trial.joints)), np.nan)
    faults_deg = np.full((2, len(trial.joints)), np.nan)
    time_s, angles_deg, usable = bridged(trial)
    if usable.any():
        cleaned = clean(time_s, angles_deg)
        values[:, usable] = np.log(_measure(cleaned) + SMALL_AMOUNTS[:, None])
        faults_deg[:, usable] = cleaned.noise_deg, cleaned.leap_deg
    return Features(trial.joints, values, faults_deg)


def moving_time_s(cleaned: CleanAngles) -> Floats:
    """Return how long each joint's path would take at its own typical speed. Waiting adds nothing to it."""
    course = np.diff(smoothed(cleaned.smooth_deg, _COURSE_S), axis=0) * RATE_HZ
    pace = _less_noise(course, _NOISE_IN_COURSE_DEG_S * cleaned.noise_deg)
    samples: Floats = (pace.sum(axis=0) ** 2 + 1) / ((pace**2).sum(axis=0) + 1)
    return samples / RATE_HZ


def _measure(cleaned: CleanAngles) -> Floats:
    angles, noise_deg = cleaned.smooth_deg, cleaned.noise_deg
    speeds = _less_noise(np.diff(angles, axis=0) * RATE_HZ, _NOISE_IN_SPEED_DEG_S * noise_deg)
    path_deg = speeds.sum(axis=0) / RATE_HZ
    blur_deg = _NOISE_IN_RANGE_DEG * noise_deg
    range_deg = _less_noise(np.ptp(angles, axis=0), blur_deg)
    found = np.full((len(Feature), angles.shape[1]), np.nan)
    found[Feature.RANGE] = range_deg
    found[Feature.RISE] = _less_noise(angles.max(axis=0) - angles[0], blur_deg)
    found[Feature.FALL] = _less_noise(angles[0] - angles.min(axis=0), blur_deg)
    found[Feature.PEAK_SPEED] = speeds.max(axis=0)
    found[Feature.BACKTRACKING] = (path_deg + _SLIGHT_PATH_DEG) / (range_deg + _SLIGHT_PATH_DEG)
    found[Feature.TREMOR] = _less_noise(cleaned.ripple_deg.std(axis=0), _NOISE_IN_TREMOR_DEG * noise_deg)

    moving = np.minimum(range_deg, path_deg) >= STILL_DEG
    if moving.any():
        moving_s = moving_time_s(cleaned)[moving]
        # A third derivative magnifies noise, so it takes a second pass of smoothing.
        velocities = np.diff(smoothed(angles[:, moving], SMOOTHING_S), axis=0) * RATE_HZ
        found[Feature.MOVING_TIME, moving] = moving_s
        found[Feature.ARC_LENGTH, moving] = -spectral_arc_length(speeds[:, moving], RATE_HZ)
        jerk = log_dimensionless_jerk(velocities, RATE_HZ, moving_s)
        found[Feature.JERK, moving] = np.exp(-jerk / JERK_ROOT)
    return found


def _less_noise(signed: Floats, noise: Floats) -> Floats:
    """Return sizes with the noise's share of their squares taken off."""
    return np.sqrt(np.maximum(signed**2 - noise**2, 0.0))
