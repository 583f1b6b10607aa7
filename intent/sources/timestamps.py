"""Turns a recording's timestamps into a rate and rising times, looking only backward."""

import numpy as np

from intent.arrays import Floats

OPENING_ROWS = 4000
LONGEST_BURST_S = 0.25
"""Radio and USB links deliver late by up to about this much. A longer silence is a gap."""

_EXACT_ROWS = 200
_FINEST_STEP_S = 1e-12
_DECLARED_WITHIN = 0.03
_STEERING_ROWS = 64
_STEERING_S = 2.0
_MOST_STEER = 0.1


def are_exact(stamps_s: Floats) -> bool:
    """Say whether the opening stamps are the samples' own times, not coarse ones or times of arrival."""
    steps = np.diff(stamps_s[~np.isnan(stamps_s)][:_EXACT_ROWS])
    if not len(steps) or (step := np.median(steps)) <= 0:
        return False
    return bool(np.mean(abs(steps - step) < 0.1 * step) > 0.9 and np.mean(steps < 0.9 * step) < 0.02)


def usual_step(stamps: Floats) -> float:
    """Return the median rise from one stamp to the next, or 0 if they never rise."""
    steps = np.diff(stamps)
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0


def rate_of(stamps_s: Floats, declared_hz: float | None = None) -> float | None:
    """Return the rate shown by the opening stamps: the declared one if close, or the roundest they allow."""
    exact = are_exact(stamps_s)
    stamps_s = stamps_s[~np.isnan(stamps_s)][: _EXACT_ROWS if exact else OPENING_ROWS]
    steps = np.diff(stamps_s)
    usual = usual_step(stamps_s)
    if not _FINEST_STEP_S < usual < np.inf:
        return None
    gaps = np.flatnonzero(abs(steps) > (1.5 * usual if exact else max(LONGEST_BURST_S, 1.5 * usual)))
    run = max(np.split(stamps_s, gaps + 1), key=len)
    if run[-1] <= run[0]:
        return None
    rows, since_s = np.arange(len(run)) - (len(run) - 1) / 2, run - run[0]
    period_s = float(rows @ since_s / (rows @ rows))
    if period_s <= 0:
        return None
    if declared_hz and abs(declared_hz * period_s - 1) < _DECLARED_WITHIN:
        return declared_hz
    doubt = max(float(np.ptp(since_s - rows * period_s) / since_s[-1]), 1e-6)
    rounded = (float(f"{1 / period_s:.{digits}g}") for digits in range(1, 8))
    return next(rate_hz for rate_hz in rounded if abs(rate_hz * period_s - 1) <= min(doubt, 0.01))


class EvenClock:
    """Spreads bursty or coarse stamps evenly, keeping to their pace over seconds and to their gaps."""

    def __init__(self, rate_hz: float) -> None:
        self._period_s = self._step_s = 1 / rate_hz
        self._base_s = -np.inf
        self._row = self._rows_in_all = 0
        self._lags_s: list[Floats] = []

    def times(self, stamps_s: Floats) -> Floats:
        """Return a time for each stamp. It does not matter how the stamps are cut into calls."""
        times_s = np.empty(len(stamps_s))
        done = 0
        while done < len(stamps_s):
            stamps = stamps_s[done : done + _STEERING_ROWS - self._row]
            even = self._base_s + self._step_s * (self._row + np.arange(len(stamps)))
            late = np.flatnonzero(stamps - even > LONGEST_BURST_S)
            count = int(late[0]) if len(late) else len(stamps)
            times_s[done : done + count] = even[:count]
            self._lags_s.append(stamps[:count] - even[:count])
            done += count
            self._row += count
            if len(late):
                self._base_s, self._row, self._lags_s = float(stamps[count]), 0, []
            elif self._row == _STEERING_ROWS:
                self._steer()
        return times_s

    def _steer(self) -> None:
        lag_s = float(np.concatenate(self._lags_s).mean())
        self._base_s += self._step_s * self._row
        self._rows_in_all += self._row
        if self._rows_in_all < _EXACT_ROWS:
            lag_s = 0.0  # Saved and read again, the opening rows must give the same rate.
        over_s = max(_STEERING_S, 2 * _STEERING_ROWS * self._period_s)
        self._step_s = self._period_s * (1 + min(max(lag_s / over_s, -_MOST_STEER), _MOST_STEER))
        self._row, self._lags_s = 0, []
