"""A window's spectrum with drift and mains hum projected out.

A projection has no state, so unlike a notch filter it never rings after a gap or a knock.
"""

import numpy as np

from intent.arrays import Floats
from intent.emg.windows import WINDOW_S, window_samples

MAINS_HZ = (50.0, 60.0)
HIGHEST_HZ = 480.0
"""Surface EMG has next to no power above this."""
WIDE_BAND_HZ = 200.0
_ABOVE_MOVEMENT_ARTEFACT_HZ = 15.0
_LEAST_RATE_FOR_HUM_HZ = 130.0
_HUM_ABOVE_NEIGHBOURS = 2.5


def top_hz_at(rate_hz: float) -> float:
    return min(rate_hz / 2, HIGHEST_HZ)


def frequencies_hz(top_hz: float) -> Floats:
    """A slow device has too few frequencies to give up the lowest."""
    spacing_hz = 1 / WINDOW_S
    lowest_hz = _ABOVE_MOVEMENT_ARTEFACT_HZ if top_hz > WIDE_BAND_HZ else spacing_hz
    return np.arange(lowest_hz, top_hz + spacing_hz / 2, spacing_hz)


def waves(time_s: Floats, frequency_hz: Floats) -> Floats:
    """Return (times, 2 × frequencies): every cosine, then every sine."""
    phase = 2 * np.pi * np.outer(time_s, frequency_hz)
    return np.hstack([np.cos(phase), np.sin(phase)])


def clean_basis(rate_hz: float, top_hz: float, mains_hz: float) -> Floats:
    """Return (samples, 2 × frequencies), scaled so that the coefficients' norm is the window's RMS."""
    length = window_samples(rate_hz)
    time_s = np.arange(length) / rate_hz
    centred = np.linspace(-1, 1, length)[:, None]
    unwanted = [np.ones_like(centred), centred]
    if mains_hz:
        harmonics = waves(time_s, np.arange(mains_hz, max(top_hz, mains_hz + 1), mains_hz))
        # The sloped copy takes up hum that is a little off its frequency, or that swells.
        unwanted += [harmonics, centred * waves(time_s, np.array([mains_hz]))]
    elif top_hz > WIDE_BAND_HZ:
        # There is band to spare, and tomorrow's room may hum where today's does not.
        unwanted.append(waves(time_s, np.array(MAINS_HZ)))
    hum = np.hstack(unwanted)
    basis = waves(time_s, frequencies_hz(top_hz)) * np.sqrt(2) / length
    return np.ascontiguousarray(basis - hum @ np.linalg.lstsq(hum, basis, rcond=1e-6)[0])


def find_mains_hz(windows: Floats, rate_hz: float) -> float:
    """Return 50 or 60 if (windows, channels, samples) hum at it or its first harmonics, else 0."""
    if rate_hz < _LEAST_RATE_FOR_HUM_HZ:
        return 0.0
    steps = np.diff(windows)
    time_s = np.arange(steps.shape[2]) / rate_hz

    def prominence(line_hz: float) -> float:
        parts = steps @ waves(time_s, line_hz + np.array([0, -1, 1]) / WINDOW_S)
        power = np.median(parts[..., :3] ** 2 + parts[..., 3:] ** 2, axis=0)
        beside = power[:, 1:].max(axis=1)
        return float(np.divide(power[:, 0], beside, out=np.zeros_like(beside), where=beside > 0).max())

    def hum(mains_hz: float) -> float:
        return max(prominence(n * mains_hz) for n in (1, 2, 3) if n == 1 or n * mains_hz < 0.45 * rate_hz)

    mains_hz = max(MAINS_HZ, key=hum)
    return mains_hz if hum(mains_hz) > _HUM_ABOVE_NEIGHBOURS else 0.0
