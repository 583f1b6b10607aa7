"""Finding the dead, clipped and noisy channels of a calibration."""

import numpy as np

from intent.arrays import Bools, Floats
from intent.calibration.signal_check import ChannelFault
from intent.emg.form import Form

_LARGEST_VALUE = 1e15
_CLIPPED_SHARE = 0.01
_NOISIER = 4.0


def readable(values: Floats) -> Floats:
    """Turn infinite and absurd samples into NaN, which arithmetic carries quietly."""
    sizes = np.abs(values)
    return (
        values if sizes.max(initial=0) < _LARGEST_VALUE else np.where(sizes < _LARGEST_VALUE, values, np.nan)
    )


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
        elif at_rail.mean() > _CLIPPED_SHARE and np.ptp(samples) > 8 * quantum(samples):
            faults[channel] = "clipped"
        elif quiet[channel] > max(_NOISIER * usual, 0.3 * loud[channel]):
            faults[channel] = "noisy"
    return faults


def quantum(samples: Floats) -> float:
    """Return the smallest step that the converter makes."""
    steps = np.diff(np.unique(samples))
    return float(steps.min()) if len(steps) else 0.0
