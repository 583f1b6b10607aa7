"""Telling a faulty signal from a working one, in a calibration and afterwards."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats
from intent.calibration.signal_check import ChannelFault
from intent.emg.form import Form
from intent.emg.stored import Stored
from intent.emg.windows import STEP_S, WINDOW_S
from intent.messages import Signal

_LARGEST_VALUE = 1e15
_RAILED_SHARE = 0.4
"""Of a window's samples, at its very top or bottom."""
_CLIPPED_SHARE = 0.01
_BEYOND_ANY_EFFORT = 12.0
"""Times the calibration's widest swing."""
_NOISIER = 4.0
_STILL_WINDOWS = 1.0 / STEP_S
_NEVER = 2**62

Verdict = tuple[Signal, str]
"""The signal's state and a key of `intent.advice.ADVICE`."""
WELL: Verdict = ("ok", "")


def readable(values: Floats) -> Floats:
    """Turn infinite and absurd samples into NaN, which arithmetic carries quietly."""
    sane = np.abs(values) < _LARGEST_VALUE
    return values if sane.all() else np.where(sane, values, np.nan)


def alive_channels(windows: Floats) -> Bools:
    """Return which channels carry anything. An envelope may well be flat for most of the time."""
    known = np.isfinite(windows).all(axis=2)
    changes = np.ptp(windows, axis=2) > 0
    steps = np.abs(np.diff(windows[:, :, 0], axis=0, prepend=windows[:1, :, 0])) > 0
    return np.asarray((known.mean(axis=0) > 0.5) & ((changes | steps).mean(axis=0) > 0.02))


def channel_faults(windows: Floats, form: Form) -> dict[int, ChannelFault]:
    """Judge each channel of a calibration's finite (windows, channels, samples)."""
    alive = form.gains > 0
    quiet = np.percentile(windows.std(axis=2), 15, axis=0)
    level = windows.mean(axis=2) - form.baseline if form.envelope else windows.std(axis=2)
    loud = np.percentile(level, 97, axis=0)
    faults: dict[int, ChannelFault] = {}
    for channel, samples in enumerate(windows.transpose(1, 0, 2)):
        others = alive & (np.arange(len(alive)) != channel)
        usual = np.median(quiet[others]) if others.any() else np.inf
        at_rail = (samples == samples.max()) | ((samples == samples.min()) & (not form.envelope))
        if not alive[channel] or (others.any() and loud[channel] < 0.3 * usual):
            faults[channel] = "dead"
        elif at_rail.mean() > _CLIPPED_SHARE and np.ptp(samples) > 8 * _quantum(samples):
            faults[channel] = "clipped"
        elif quiet[channel] > max(_NOISIER * usual, 0.3 * loud[channel]):
            faults[channel] = "noisy"
    return faults


def _quantum(samples: Floats) -> float:
    """Return the smallest step that the converter makes."""
    steps = np.diff(np.unique(samples))
    return float(steps.min()) if len(steps) else 0.0


@dataclass(frozen=True)
class Limits(Stored):
    """What each channel did while it was known to work, in the device's own unit."""

    wide_swing: Floats
    """A window that swings less than this cannot be hitting the rails."""
    greatest_swing: float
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
    high, low = windows.max(axis=2), windows.min(axis=2)
    swing, alive = high - low, form.gains > 0
    quantum = np.array([_quantum(samples) for samples in windows.transpose(1, 0, 2)])
    # A channel whose noise is within the converter's step goes flat with nothing wrong.
    coarse = np.percentile(swing, 5, axis=0) <= 1.5 * quantum
    if form.envelope and coarse[alive].any():
        coarse[:] = True
    reach = high.max(axis=0) - form.baseline
    halfway = form.baseline + np.maximum(reach / 2, 4 * quantum)
    saturated = np.array([_longest_run(flat) for flat in ((swing == 0) & (low > halfway)).T])
    still = _STILL_WINDOWS if form.envelope else 0.0
    return Limits(
        wide_swing=np.maximum(np.percentile(swing, 70, axis=0), 8 * quantum),
        greatest_swing=_BEYOND_ANY_EFFORT * float(max(swing.max(), reach.max())),
        halfway=halfway,
        low_patience=np.where(coarse, _NEVER, still),
        high_patience=3.0 * saturated * WINDOW_S / STEP_S,
        lowest=low.min(axis=0) - quantum / 2,
        least=low.min(axis=0) - 0.1 * reach.max(),
        signed=not form.envelope and bool(((low <= 0) & (high >= 0))[:, alive].mean() > 0.99),
    )


def _longest_run(flags: Bools) -> int:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return int((edges[1::2] - edges[::2]).max(initial=0))


class Watch:
    """Passes a verdict on each window of a stream."""

    def __init__(self, limits: Limits, form: Form) -> None:
        self._limits, self._envelope = limits, form.envelope
        self._alive = form.gains > 0
        self._flat_for = np.zeros(len(form.gains))

    def verdicts(self, windows: Floats) -> list[Verdict]:
        limits, alive = self._limits, self._alive
        high, low = windows.max(axis=2), windows.min(axis=2)
        swing = high - low
        changing = ((swing > 0) & (swing < limits.greatest_swing)) | ~alive
        if self._envelope:
            usual = changing & (
                ((low >= limits.least) & (high < limits.greatest_swing + limits.least)) | ~alive
            )
        else:
            railed = self._railed(windows, high, low) if (swing > limits.wide_swing).any() else swing < 0
            usual = changing & ~railed
        plain = usual.all(axis=1)
        if limits.signed:
            plain &= ((low < 0) & alive).any(axis=1)
        verdicts = []
        for index, is_plain in enumerate(plain.tolist()):
            if is_plain:
                self._flat_for.fill(0)
            verdicts.append(WELL if is_plain else self._examine(windows[index], high[index], low[index]))
        return verdicts

    def _railed(self, windows: Floats, high: Floats, low: Floats) -> Bools:
        at_rail = ((windows == high[..., None]) | (windows == low[..., None])).sum(axis=-1)
        # A window's own top and bottom are two samples, which is a large share of a slow device's window.
        many = at_rail > _RAILED_SHARE * windows.shape[-1] + 2
        return np.asarray(many & (high - low > self._limits.wide_swing) & self._alive)

    def _examine(self, window: Floats, high: Floats, low: Floats) -> Verdict:
        limits, alive = self._limits, self._alive
        swing = high - low
        self._flat_for = np.where(swing == 0, self._flat_for + 1, 0.0)
        patience = np.where(low > limits.halfway, limits.high_patience, limits.low_patience)
        patience = np.where(low < limits.lowest, np.minimum(patience, _STILL_WINDOWS), patience)
        silent = (np.isnan(swing) | (self._flat_for > patience))[alive]
        if silent.any():
            all_still = not (swing[alive] > 0).any()
            return ("lost", "no_signal") if all_still else ("degraded", "check_contact")
        if self._envelope and (low < limits.least)[alive].any():
            return "degraded", "other_form" if (low < limits.least)[alive].all() else "check_contact"
        if limits.signed and (low > 0)[alive].all():
            return "degraded", "other_form"
        reach = high - limits.least if self._envelope else swing
        if (reach >= limits.greatest_swing)[alive].any():
            return "degraded", "too_strong"
        if not self._envelope and self._railed(window, high, low).any():
            return "degraded", "too_strong"
        return WELL
