"""The two standard measures of smoothness. Both are negative, and nearer zero is smoother.

Balasubramanian, Melendez-Calderon, Roby-Brami and Burdet (2015), "On the analysis of movement smoothness".
"""

import numpy as np

from intent.arrays import Floats

HIGHEST_HZ = 10.0
FAINTEST_SHARE = 0.05
PADDING_LEVEL = 4
_FINEST_SPECTRUM = 8192
"""Long trials are padded less: their spectra are fine already, and it would only cost time and memory."""


def spectral_arc_length(speeds: Floats, rate_hz: float) -> Floats:
    """Return the SPARC of each column of (samples, joints) speeds, which must not be all zero."""
    size = 2 ** (int(np.ceil(np.log2(len(speeds)))) + PADDING_LEVEL)
    while size > max(_FINEST_SPECTRUM, 4 * len(speeds)):
        size //= 2
    spectrum = np.abs(np.fft.rfft(speeds.T, size)[:, : int(HIGHEST_HZ * size / rate_hz) + 1])
    spectrum /= spectrum[:, :1]
    steps = spectrum.shape[1] - 1 - np.argmax(spectrum[:, ::-1] >= FAINTEST_SHARE, axis=1)[:, None]
    rises = np.diff(spectrum[:, : steps.max() + 1], axis=1)
    arcs = np.sqrt(1.0 / steps**2 + rises**2)
    length: Floats = (arcs * (np.arange(arcs.shape[1]) < steps)).sum(axis=1)
    return -length


def log_dimensionless_jerk(velocities: Floats, rate_hz: float, duration_s: Floats | float) -> Floats:
    """Return the LDLJ of each column of (samples, joints) velocities, which must not be all zero."""
    jerks = np.diff(velocities, 2, axis=0) * rate_hz**2
    energy = (jerks**2).sum(axis=0) / rate_hz
    dimensionless: Floats = energy * duration_s**3 / np.abs(velocities).max(axis=0) ** 2
    return -np.log(np.maximum(dimensionless, 1.0))
