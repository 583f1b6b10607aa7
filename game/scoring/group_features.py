"""The features by which groups are compared: the published study's six, and moving time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from game.scoring.cleaning import RATE_HZ, bridged, clean
from game.scoring.features import moving_time_s
from game.scoring.trial import Trial
from intent.arrays import Floats, Texts

NAMES = ("peak angle", "range", "path", "mean angle", "peak speed", "reversals", "moving time")
PATH_POINTS = 101
"""Every trial is brought to this length before its path is summed."""


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """One group's trials of one task."""

    people: Texts
    """(trials,)."""
    published: Floats
    """(trials, joints, 6) of the angles as recorded, with NaN for a joint whose signal was poor."""
    smoothed: Floats
    """(trials, joints, 7) of the smoothed angles, in which noise and rate count for little."""


def six_features(time_s: Floats, angles_deg: Floats) -> Floats:
    """Return (joints, 6) features of (samples, joints) angles, in the order of `NAMES`."""
    velocities = np.diff(angles_deg, axis=0) / np.diff(time_s)[:, None]
    even_s = np.linspace(time_s[0], time_s[-1], PATH_POINTS)
    same_length = np.array([np.interp(even_s, time_s, joint) for joint in angles_deg.T])
    reversals = [np.count_nonzero(np.diff(signs[signs != 0])) for signs in np.sign(velocities).T]
    return np.column_stack([
        angles_deg.max(axis=0),
        np.ptp(angles_deg, axis=0),
        np.abs(np.diff(same_length, axis=1)).sum(axis=1),
        angles_deg.mean(axis=0),
        velocities.max(axis=0),
        reversals,
    ])  # fmt: skip


def group_of(trials: Sequence[Trial], joints: Sequence[str]) -> Group:
    places = {joint: place for place, joint in enumerate(joints)}
    published = np.full((len(trials), len(joints), len(NAMES) - 1), np.nan)
    smoothed = np.full((len(trials), len(joints), len(NAMES)), np.nan)
    for row, trial in enumerate(trials):
        time_s, angles_deg, usable = bridged(trial)
        if usable.any():
            columns = [places[joint] for joint in compress(trial.joints, usable)]
            published[row, columns] = six_features(time_s, angles_deg)
            cleaned = clean(time_s, angles_deg)
            smooth_deg = cleaned.smooth_deg.round(
                6
            )  # Or rounding errors in a still joint count as reversals.
            smoothed[row, columns, :-1] = six_features(np.arange(len(smooth_deg)) / RATE_HZ, smooth_deg)
            smoothed[row, columns, -1] = moving_time_s(cleaned)
    return Group(np.array([trial.person for trial in trials]), published, smoothed)
