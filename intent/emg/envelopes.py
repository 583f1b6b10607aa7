"""The synergy method's causal filters: notch, band-pass, rectify and smooth."""

import numpy as np
from scipy.signal import butter, iirnotch, sosfilt, sosfilt_zi, tf2sos

from intent.arrays import Floats
from intent.emg.form import Form
from intent.emg.ring import turning
from intent.emg.windows import Windows, step_samples

_BAND_HZ = (5.0, 200.0)
_NOTCH_Q = 20.0
_SMOOTHING_HZ = 4.0


class _Filter:
    def __init__(self, sections: Floats) -> None:
        self._sections = sections
        self._state = np.empty(0)

    def start_at(self, values: Floats) -> None:
        self._state = sosfilt_zi(self._sections)[:, None] * values[:, None]

    def __call__(self, values: Floats) -> Floats:
        filtered, self._state = sosfilt(self._sections, values, zi=self._state)
        return np.asarray(filtered)


class Envelopes:
    """A signal that is an envelope already is only smoothed."""

    def __init__(self, form: Form, rate_hz: float) -> None:
        self._step = step_samples(rate_hz)
        self._undoing = turning(len(form.gains), -form.turn)
        self._smoothing = _Filter(butter(2, _SMOOTHING_HZ, fs=rate_hz, output="sos"))
        self._band = None
        if not form.envelope:
            band_hz = (_BAND_HZ[0], min(_BAND_HZ[1], 0.9 * form.top_hz))
            sections = [butter(2, band_hz, "bandpass", fs=rate_hz, output="sos")]
            if form.mains_hz:
                sections.insert(0, tf2sos(*iirnotch(form.mains_hz, _NOTCH_Q, fs=rate_hz)))
            self._band = _Filter(np.vstack(sections))

    def __call__(self, windows: Windows) -> Floats:
        """Return the (windows, channels) envelopes at each window's newest sample."""
        count, channels, _ = windows.values.shape
        fresh = windows.values[:, :, -self._step :].transpose(1, 0, 2).reshape(channels, -1)
        if windows.first:
            lead_in = windows.values[0, :, : -self._step]
            if self._band:
                self._band.start_at(lead_in.mean(axis=1))
            rectified = self._rectified(lead_in)
            self._smoothing.start_at(rectified.mean(axis=1))
            self._smoothing(rectified)
        smooth = self._smoothing(self._rectified(fresh))[:, self._step - 1 :: self._step]
        straight = np.ascontiguousarray(smooth.T)[:, None] @ self._undoing
        return np.maximum(straight.reshape(count, channels), 0.0)

    def _rectified(self, values: Floats) -> Floats:
        return np.abs(self._band(values)) if self._band else values
