"""The six features by which two groups are compared, from the clustering study named in docs/quality.md."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.scoring.cleaning import RATE_HZ, bridged, clean
from game.scoring.trial import Trial
from intent.arrays import Floats, Texts

NAMES = ("peak angle", "range", "path", "mean angle", "peak speed", "reversals")
PATH_POINTS = 101
"""Every trial is brought to this length before its path is summed."""


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """One group's trials of one task."""

    people: Texts
    """(trials,)."""
    features: Floats
    """(trials, joints, 6), with NaN for a joint whose signal was poor."""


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


def group_of(trials: Sequence[Trial], joints: Sequence[str], smooth: bool) -> Group:
    features = np.full((len(trials), len(joints), len(NAMES)), np.nan)
    for row, trial in zip(features, trials, strict=True):
        time_s, angles_deg, usable = bridged(trial)
        if not usable.any():
            continue
        if smooth:
            angles_deg = clean(time_s, angles_deg).smooth_deg.round(6)
            time_s = np.arange(len(angles_deg)) / RATE_HZ
        found = dict(
            zip(np.array(trial.joints)[usable].tolist(), six_features(time_s, angles_deg), strict=True)
        )
        for place, joint in enumerate(joints):
            row[place] = found.get(joint, np.nan)
    return Group(np.array([trial.person for trial in trials]), features)
