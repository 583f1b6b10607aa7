"""Muscle bars for a signal that has not been calibrated yet."""

from collections.abc import Sequence

import numpy as np

from intent.arrays import Floats
from intent.emg.form import is_envelope
from intent.emg.health import readable
from intent.emg.spectrum import clean_basis, find_mains_hz, top_hz_at
from intent.emg.windows import window_samples
from intent.sources.source import Samples

_SURVEYED_WINDOWS = 40
_SURVEY_EVERY_WINDOWS = 5
_FULL_BAR = 12.0
"""Times the quietest ripple, until something louder has been seen."""
_SMOOTHER = 3.0
"""An envelope ripples about this much less than the raw signal that it came from."""


def _newest_windows(runs: Sequence[Samples], count: int, length: int) -> Floats:
    parts, wanted = [], count * length
    for run in reversed(runs):
        parts.append(run.values[-wanted:])
        wanted -= len(parts[-1])
        if not wanted:
            break
    values = readable(np.concatenate(parts[::-1]))
    return values[len(values) % length :].reshape(-1, length, values.shape[1]).transpose(0, 2, 1)


class Bars:
    """Works the signal's form and scale out as it goes."""

    def __init__(self, rate_hz: float) -> None:
        self._rate_hz, self._length = rate_hz, window_samples(rate_hz)
        self._basis = np.empty(0)
        self._envelope = False
        self._surveyed_at = -np.inf
        self._lowest_mean: Floats | float = np.inf
        self._quietest, self._loudest = np.inf, 0.0

    def levels(self, runs: Sequence[Samples], samples: int) -> Floats:
        """Return each channel's level, 0 to 1, at the end of `runs`; NaN for one that gives nothing."""
        if samples < self._length:
            return np.empty(0)
        if samples - self._surveyed_at >= _SURVEY_EVERY_WINDOWS * self._length:
            self._survey(np.nan_to_num(_newest_windows(runs, _SURVEYED_WINDOWS, self._length)))
            self._surveyed_at = samples
        window = _newest_windows(runs, 1, self._length)[0]
        mean, ripple = window.mean(axis=1), np.linalg.norm(window @ self._basis, axis=1)
        changing = np.ptp(window, axis=1) > 0
        self._lowest_mean = np.fmin(self._lowest_mean, mean)
        levels = mean - self._lowest_mean if self._envelope else np.where(changing, ripple, np.nan)
        if changing.any():
            self._quietest = min(self._quietest, float(np.median(ripple[changing])))
            least_full = _FULL_BAR * self._quietest * (_SMOOTHER if self._envelope else 1.0)
            self._loudest = max(self._loudest, float(levels[changing].max()), least_full)
        return np.minimum(levels / (self._loudest or 1.0), 1.0)

    def _survey(self, windows: Floats) -> None:
        self._basis = clean_basis(
            self._rate_hz, top_hz_at(self._rate_hz), find_mains_hz(windows, self._rate_hz)
        )
        # At rest an envelope is only noise about a level, and looks raw.
        self._envelope = self._envelope or is_envelope(windows, self._rate_hz)
