"""Noticing, while decoding, that the signal is no longer a muscle's."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats
from intent.emg.form import Form
from intent.emg.health import quantum
from intent.emg.stored import Stored
from intent.emg.windows import STEP_S, WINDOW_S
from intent.messages import Signal

_RAILED_SHARE = 0.8
"""Of a window's samples, at its very top or bottom. A strong arm can clip half of a Myo's."""
_LOOKED_AT = 50
"""About this many of a window's samples are enough to tell."""
_BEYOND_ANY_EFFORT = 12.0
"""Times the calibration's greatest size."""
_LEAST_LONE = 6.0
_STILL_WINDOWS = 1.0 / STEP_S
_NEVER = 1e15

Verdict = tuple[Signal, str]
"""The signal's state and a key of `intent.advice.ADVICE`."""
WELL: Verdict = ("ok", "")
_POOR_CONTACT: Verdict = ("degraded", "check_contact")
_OTHER_FORM: Verdict = ("degraded", "other_form")


@dataclass(frozen=True)
class Limits(Stored):
    """What each live channel did while it was known to work, in the device's own unit.

    A window's size is its swing if the signal is raw, and its height if it is an envelope.
    """

    wide_swing: Floats
    """A window that swings less than this cannot be hitting the rails."""
    greatest: float
    lone: float
    """A channel this many times the size of every other is a loose electrode: muscles reach neighbours."""
    halfway: Floats
    """An envelope that is flat above this is at its rail; below, it may be at rest."""
    low_patience: Floats
    """For how many windows a channel may be flat."""
    high_patience: Floats
    lowest: Floats
    """A channel that is flat below this has lost its power, however flat it was at rest."""
    least: Floats
    """An envelope that dips below this is no longer an envelope."""
    signed: bool
    """The signal is raw and swings about zero."""


def find_limits(windows: Floats, form: Form) -> Limits:
    windows, baseline = windows[:, form.gains > 0], form.baseline[form.gains > 0]
    high, low = windows.max(axis=2), windows.min(axis=2)
    swing, reach = high - low, high.max(axis=0) - baseline
    steps = np.array([quantum(samples) for samples in windows.transpose(1, 0, 2)])
    # A channel whose noise is within the converter's step goes flat with nothing wrong.
    coarse = np.percentile(swing, 5, axis=0) <= 1.5 * steps
    coarse |= form.envelope and coarse.any()
    halfway = baseline + np.maximum(reach / 2, 4 * steps)
    saturated = np.array([_longest_run(flat) for flat in ((swing == 0) & (low > halfway)).T])
    least = low.min(axis=0) - 0.1 * reach.max()
    ranked = np.sort(high - least if form.envelope else swing, axis=1)
    lone = np.percentile(ranked[:, -1] / (ranked[:, -2] + steps.max()), 99) if len(steps) > 2 else _NEVER
    return Limits(
        wide_swing=np.maximum(np.percentile(swing, 70, axis=0), 8 * steps),
        greatest=float(ranked.max()),
        lone=max(3 * float(lone), _LEAST_LONE),
        halfway=halfway,
        low_patience=np.where(coarse, _NEVER, _STILL_WINDOWS if form.envelope else 0.0),
        high_patience=3.0 * saturated * WINDOW_S / STEP_S,
        lowest=low.min(axis=0) - steps / 2,
        least=least,
        signed=not form.envelope and bool(((low < 0) & (high >= 0)).any(axis=1).all()),
    )


def _longest_run(flags: Bools) -> int:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return int((edges[1::2] - edges[::2]).max(initial=0))


class Watch:
    """Passes a verdict on each window of a stream."""

    def __init__(self, limits: Limits, form: Form) -> None:
        self._limits, self._envelope = limits, form.envelope
        self._alive = slice(None) if form.gains.all() else np.flatnonzero(form.gains)
        self._wide_swing = limits.wide_swing.tolist()
        self._flat_for = np.zeros(np.count_nonzero(form.gains))
        self._loose: tuple[int, float] | None = None
        """A channel, and the size that it must fall back below."""

    def verdicts(self, windows: Floats) -> list[Verdict]:
        windows = windows[:, self._alive]
        high, low = windows.max(axis=2), windows.min(axis=2)
        swings = high - low
        sizes = high - self._limits.least if self._envelope else swings
        return [
            self._stillness(low[index], swings[index], changing)
            or self._wrong_form(low[index])
            or self._excess(windows[index], high[index], low[index], sizes[index].tolist())
            or WELL
            for index, changing in enumerate((swings.min(axis=1) > 0).tolist())
        ]

    def _stillness(self, low: Floats, swing: Floats, changing: bool) -> Verdict | None:
        if changing:
            self._flat_for.fill(0)
            return None
        limits = self._limits
        self._flat_for = np.where(swing == 0, self._flat_for + 1, 0.0)
        patience = np.where(low > limits.halfway, limits.high_patience, limits.low_patience)
        patience = np.where(low < limits.lowest, np.minimum(patience, _STILL_WINDOWS), patience)
        if not (np.isnan(swing) | (self._flat_for > patience)).any():
            return None
        return _POOR_CONTACT if (swing > 0).any() else ("lost", "no_signal")

    def _wrong_form(self, low: Floats) -> Verdict | None:
        if self._envelope and (dips := low < self._limits.least).any():
            return _OTHER_FORM if dips.all() else _POOR_CONTACT
        return _OTHER_FORM if self._limits.signed and min(low.tolist()) >= 0 else None

    def _excess(self, window: Floats, high: Floats, low: Floats, sizes: list[float]) -> Verdict | None:
        limits = self._limits
        second, largest = sorted([0.0, *sizes])[-2:]
        # A contraction hides a loose electrode, so one stays suspect until it has calmed down itself.
        if self._loose and sizes[self._loose[0]] > self._loose[1]:
            return _POOR_CONTACT
        self._loose = None
        lone = limits.lone / 2 if largest > 2 * limits.greatest else limits.lone
        if len(sizes) > 2 and largest > max(limits.greatest / 2, lone * second):
            self._loose = (sizes.index(largest), max(limits.greatest, largest / 2) / 2)
            return _POOR_CONTACT
        railed = not self._envelope and self._railed(window, high, low, sizes)
        return (
            ("degraded", "too_strong") if railed or largest > _BEYOND_ANY_EFFORT * limits.greatest else None
        )

    def _railed(self, window: Floats, high: Floats, low: Floats, swings: list[float]) -> bool:
        wide = [swing > usual for swing, usual in zip(swings, self._wide_swing, strict=True)]
        if not any(wide):
            return False
        window = window[:, :: 1 + window.shape[1] // _LOOKED_AT]
        at_rail = ((window == high[:, None]) | (window == low[:, None])).sum(axis=1).tolist()
        many = _RAILED_SHARE * window.shape[1]
        return any(is_wide and count > many for is_wide, count in zip(wide, at_rail, strict=True))
