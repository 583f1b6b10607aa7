"""What is measured in each window.

Features come in rows with one entry for each channel, so that turning the armband only shifts each row.
Every window is worked out apart from the others in its batch, which keeps results the same to the last bit.
"""

from typing import NamedTuple, Protocol

import numpy as np

from intent.arrays import Floats
from intent.emg.form import Form
from intent.emg.spectrum import WIDE_BAND_HZ, clean_basis, frequencies_hz, waves
from intent.emg.windows import WINDOW_S, window_samples

_MOST_CHANNELS_FOR_LOGARITHM = 16
_NEWEST_S = 0.08


class Described(NamedTuple):
    rows: Floats
    """(windows, rows, channels)."""
    levels: Floats
    """(windows, channels): each channel's amplitude."""


class Features(Protocol):
    """Each method takes prepared (windows, channels, samples)."""

    gain_rows: Floats
    """How much each row rises with the logarithm of its channel's gain."""

    def levels(self, windows: Floats) -> Floats: ...

    def describe(self, windows: Floats) -> Described: ...

    def weakened(self, windows: Floats, quiet: Floats, share: float) -> Floats:
        """Return the windows as they would be at this share of the effort, given as many of rest."""


def features_for(form: Form, rate_hz: float) -> Features:
    return EnvelopeFeatures(rate_hz) if form.envelope else RawFeatures(form, rate_hz)


class EnvelopeFeatures:
    def __init__(self, rate_hz: float) -> None:
        self._newest = min(window_samples(rate_hz), round(_NEWEST_S * rate_hz))
        self.gain_rows = np.ones(2)

    def levels(self, windows: Floats) -> Floats:
        newest: Floats = windows[:, :, -self._newest :].sum(axis=2) / self._newest
        return np.maximum(newest, 0.0)

    def describe(self, windows: Floats) -> Described:
        levels = self.levels(windows)
        whole = np.maximum(windows.sum(axis=2) / windows.shape[2], 0.0)
        return Described(np.log(np.stack([levels, whole], axis=1) + 1), levels)

    def weakened(self, windows: Floats, quiet: Floats, share: float) -> Floats:
        return share * windows + (1 - share) * quiet


class RawFeatures:
    """The channel covariance's matrix logarithm, phase between channels, band powers and waveform length.

    The covariance tells where under the skin a source lies; the bands tell how deep.
    """

    def __init__(self, form: Form, rate_hz: float) -> None:
        channels = len(form.gains)
        frequency_hz = frequencies_hz(form.top_hz)
        # Single precision halves the cost of the two large products, and is finer than any converter.
        self._basis = clean_basis(rate_hz, form.top_hz, form.mains_hz).astype(np.float32)
        self._bands = np.tile(_bands(frequency_hz), (2, 1))
        points = 2 * len(frequency_hz)
        slopes = np.diff(waves(np.linspace(0, WINDOW_S, points + 1), frequency_hz).T) / points
        self._slopes = np.ascontiguousarray(slopes, np.float32)

        # A dense grid has too many pairs to learn from two minutes, and too large a matrix for each step.
        self._logarithm = channels <= _MOST_CHANNELS_FOR_LOGARITHM
        reach = min(channels // 2, 4 if self._logarithm else 1)
        own = np.arange(channels)
        self._pairs = own * channels + (own + np.arange(reach + 1)[:, None]) % channels
        self._pair_weights = np.where(np.arange(reach + 1) == 0, 1.0, np.sqrt(2))[:, None]
        self.gain_rows = np.array([2.0] + [0.0] * (2 * reach) + [2.0] * (self._bands.shape[1] + 1))

    def levels(self, windows: Floats) -> Floats:
        spectra = (windows.astype(np.float32) @ self._basis).astype(float)
        return np.asarray(np.sqrt((spectra * spectra).sum(axis=2)))

    def describe(self, windows: Floats) -> Described:
        single = windows.astype(np.float32) @ self._basis
        spectra = single.astype(float)
        count, channels, _ = spectra.shape
        # Each channel's cosine parts, then its sine parts: one product gives both covariance and phase.
        parts = spectra.reshape(count, 2 * channels, -1)
        products = parts @ parts.transpose(0, 2, 1)
        covariance, ahead = products[:, ::2, ::2] + products[:, 1::2, 1::2], products[:, ::2, 1::2]
        power = covariance.diagonal(axis1=1, axis2=2)
        spread = np.sqrt(power + 1)
        scale = spread[:, :, None] * spread[:, None]
        if self._logarithm:
            variances, axes = np.linalg.eigh(covariance)
            shape = (axes * np.log(np.abs(variances) + 1)[:, None]) @ axes.transpose(0, 2, 1)
        else:
            shape = covariance / scale
            shape[:, range(channels), range(channels)] = np.log(power + 1)
        phase = (ahead - ahead.transpose(0, 2, 1)) / scale
        length = np.abs(single @ self._slopes).sum(axis=2).astype(float)
        rows = (
            shape.reshape(count, -1).take(self._pairs, axis=1) * self._pair_weights,
            phase.reshape(count, -1).take(self._pairs[1:], axis=1) * 2,
            np.log((spectra * spectra) @ self._bands + 1).transpose(0, 2, 1),
            np.log(length * length + 1)[:, None],
        )
        joined = np.empty((count, len(self.gain_rows), channels))
        return Described(np.concatenate(rows, axis=1, out=joined), np.sqrt(power))

    def weakened(self, windows: Floats, quiet: Floats, share: float) -> Floats:
        return share * windows + float(np.sqrt(1 - share**2)) * quiet


def _bands(frequency_hz: Floats) -> Floats:
    """Return (frequencies, bands) of ones and zeros. A wide spectrum is cut finer at its strong, low end."""
    wide = frequency_hz[-1] > WIDE_BAND_HZ
    count = 6 if wide else int(np.clip(len(frequency_hz) // 3, 1, 5))
    place = np.sqrt(frequency_hz) if wide else frequency_hz
    band = np.searchsorted(np.linspace(place[0], place[-1], count + 1)[1:-1], place)
    return np.eye(count)[band]
