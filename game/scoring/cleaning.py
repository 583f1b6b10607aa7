"""Turns a trial of any rate into smooth, evenly spaced angles, and finds the joints whose signal is poor."""

from dataclasses import dataclass

import numpy as np

from game.scoring.trial import Trial
from intent.arrays import Bools, Floats

RATE_HZ = 30.0
FEWEST_SAMPLES = 5
SHORTEST_S = 0.2
SLOWEST_RATE_HZ = 4.0

SMOOTHING_S = 0.08
"""The Gaussian's standard deviation. It halves 2.3 Hz, above which little of a voluntary movement lies."""

MOST_MISSING_SHARE = 0.25
LONGEST_GAP_S = 0.4
"""A straight line across a longer gap would be taken for the movement's shape."""

_DROP_TO_ZERO_DEG = 5.0
_FOURTH_DIFFERENCE_OF_NOISE = 0.6745 * 70**0.5
"""The median size of the fourth differences of unit white noise. Movement and tremor hardly reach them."""


@dataclass(frozen=True, slots=True, eq=False)
class CleanAngles:
    """Arrays are (samples, joints) at `RATE_HZ`, or (joints,)."""

    smooth_deg: Floats
    ripple_deg: Floats
    """What is too quick to be voluntary: tremor, and noise."""
    noise_deg: Floats
    """The white noise at `RATE_HZ` that would disturb a smoothed angle as much as the sensor's does."""
    leap_deg: Floats
    """The most abrupt change of course, as when a tracker swaps two markers."""


def too_sparse(time_s: Floats) -> bool:
    """Say whether samples at these times are too few, too brief or too far apart to show a movement."""
    if len(time_s) < FEWEST_SAMPLES or time_s[-1] - time_s[0] < SHORTEST_S:
        return True
    return bool(median(np.diff(time_s)) > 1 / SLOWEST_RATE_HZ)


def bridged(trial: Trial) -> tuple[Floats, Floats, Bools]:
    """Return times from 0, angles, and which of the trial's joints were measured well enough to be in them.

    Short gaps are crossed by straight lines, and wraps at ±180° are undone.
    """
    rising = np.diff(np.maximum.accumulate(trial.time_s), prepend=-np.inf) > 0
    time_s, angles = trial.time_s[rising], trial.angles_deg[rising].astype(np.float64)
    if too_sparse(time_s) or not _covers(time_s, time_s):
        return time_s, angles[:, :0], np.zeros(len(trial.joints), dtype=np.bool_)
    known = np.isfinite(angles)
    if not trial.measured.kind:
        known &= ~_zeroed(np.where(known, angles, 0.0))
    usable = np.asarray(known.any(axis=0))
    for joint in np.flatnonzero(usable & ~known.all(axis=0)):
        seen = known[:, joint]
        usable[joint] = _covers(time_s[seen], time_s)
        angles[:, joint] = np.interp(time_s, time_s[seen], np.unwrap(angles[seen, joint], period=360))
    if not trial.measured.kind:
        usable &= (angles != angles[0]).any(axis=0)  # A working sensor wavers; only a virtual hand is still.
    angles = angles[:, usable]
    angles[1:] -= 360 * np.cumsum(np.round(np.diff(angles, axis=0) / 360), axis=0)
    return time_s - time_s[0], angles - 360 * np.round(angles.mean(axis=0) / 360), usable


def clean(time_s: Floats, angles_deg: Floats) -> CleanAngles:
    """Resample and smooth what `bridged` gave, and measure its noise."""
    noise_deg = median(np.abs(np.diff(angles_deg, 4, axis=0))) / _FOURTH_DIFFERENCE_OF_NOISE
    noise_deg *= np.sqrt(RATE_HZ * time_s[-1] / (len(time_s) - 1))
    even = _without_spikes(_resampled(time_s, angles_deg))
    smooth = smoothed(even, SMOOTHING_S)
    # Smoothing also rounds off a brisk movement. A second pass gives that back, so it is not called tremor.
    ripple = even - smooth - smoothed(even - smooth, SMOOTHING_S)
    return CleanAngles(smooth, ripple, noise_deg, np.abs(np.diff(even, 2, axis=0)).max(axis=0))


def smoothed(angles: Floats, width_s: float) -> Floats:
    """Blur (samples, joints) at `RATE_HZ` with a Gaussian of that standard deviation."""
    reach = int(np.ceil(3 * width_s * RATE_HZ))
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (width_s * RATE_HZ)) ** 2)
    blurred: Floats = _windows(angles, reach) @ (kernel / kernel.sum())
    return blurred


def median(values: Floats) -> Floats:
    """Return the median down the first axis, without `np.median`'s slow first call."""
    ordered = np.sort(values, axis=0)
    middle: Floats = (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
    return middle


def _windows(angles: Floats, reach: int) -> Floats:
    padded = angles[np.clip(np.arange(-reach, len(angles) + reach), 0, len(angles) - 1)]
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0)


def _without_spikes(angles: Floats) -> Floats:
    before, now, after = np.moveaxis(_windows(angles, 1), -1, 0)
    middle: Floats = np.clip(now, np.minimum(before, after), np.maximum(before, after))
    return middle


def _covers(seen_s: Floats, time_s: Floats) -> bool:
    if len(seen_s) < FEWEST_SAMPLES:
        return False
    step_s = float(median(np.diff(time_s)))
    spans_s = np.diff(np.concatenate([[time_s[0] - step_s], seen_s, [time_s[-1] + step_s]]))
    gaps_s = spans_s[spans_s > 1.75 * step_s] - step_s
    return bool(
        gaps_s.max(initial=0.0) <= LONGEST_GAP_S
        and gaps_s.sum() <= MOST_MISSING_SHARE * (time_s[-1] - time_s[0])
    )


def _zeroed(angles: Floats) -> Bools:
    """Find dropouts that motion capture wrote as exact zeros: runs of them that begin or end with a leap."""
    zero: Bools = angles == 0
    dropped = np.zeros_like(zero)
    for joint in np.flatnonzero(zero.any(axis=0)):
        runs = np.flatnonzero(np.diff(zero[:, joint], prepend=False, append=False)).reshape(-1, 2)
        around = np.pad(angles[:, joint], 2, mode="edge")
        beside = around[runs + np.array([1, 2])]
        beyond = around[runs + np.array([0, 3])]
        leaps = np.abs(beside) > np.maximum(_DROP_TO_ZERO_DEG, 3 * np.abs(beyond - beside))
        for start, end in runs[leaps.any(axis=1)]:
            dropped[start:end, joint] = True
    return dropped


def _resampled(time_s: Floats, angles: Floats) -> Floats:
    """Average the angles over each step at `RATE_HZ`, so that a fast recording's noise does not alias."""
    steps_s = np.diff(time_s)[:, None]
    areas = np.cumsum(steps_s * (angles[1:] + angles[:-1]) / 2, axis=0)
    areas = np.concatenate([np.zeros_like(angles[:1]), areas])
    edges_s = np.linspace(0.0, time_s[-1], round(time_s[-1] * RATE_HZ) + 1)
    left = np.clip(np.searchsorted(time_s, edges_s) - 1, 0, len(time_s) - 2)
    into_s = (edges_s - time_s[left])[:, None]
    slopes = (angles[left + 1] - angles[left]) / steps_s[left]
    so_far = areas[left] + into_s * (angles[left] + slopes * into_s / 2)
    averages: Floats = np.diff(so_far, axis=0) / edges_s[1]
    return averages
