"""The same ridge regression for other sensors of forearm deformation, such as a band of force sensors."""

import numpy as np
from scipy.ndimage import median_filter
from scipy.signal import lfilter

from intent.arrays import Floats
from intent.learning.validation import nested_guesses

PENALTIES = np.logspace(-1, 4, 11)
_BASELINES_S = (0.15, 0.6, 3.0, 15.0)
_SATURATION = 4.0
"""In multiples of a feature's usual size. A knock on the band must not outweigh a press."""


def deformation_features(signal: Floats, rate_hz: float) -> Floats:
    """Return each of (samples, channels) as its distance from several running means, with and without sign.

    Every row uses only the samples up to it, its scaling included.
    """
    despiked = median_filter(np.asarray(signal, float), (3, 1), origin=(1, 0), mode="nearest")
    despiked -= despiked[0].copy()
    shares = -np.expm1(-1 / (rate_hz * np.array(_BASELINES_S)))
    changes = np.hstack([despiked - lfilter([share], [1, share - 1], despiked, axis=0) for share in shares])
    usual = np.cumsum(np.abs(changes), axis=0) / np.arange(1, len(changes) + 1)[:, None]
    squashed = np.tanh(changes / (_SATURATION * usual + np.finfo(float).tiny))
    return np.hstack([squashed, np.abs(squashed)])


def cross_validated(signal: Floats, targets: Floats, rate_hz: float) -> Floats:
    """Return held-out guesses at (samples, targets) from 0 to 1, in five consecutive folds."""
    features = deformation_features(signal, rate_hz)
    return np.clip(nested_guesses(features, np.asarray(targets, float), PENALTIES), 0.0, 1.0)
