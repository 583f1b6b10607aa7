"""What kind of signal a device gives, and how to bring it to a common scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intent.arrays import Bools, Floats
from intent.emg.spectrum import clean_basis, find_mains_hz, top_hz_at
from intent.emg.stored import Stored

_STEADY_MEAN = 0.4
"""Raw EMG's mean wanders by less than this share of its ripple, unless the amplifier passes drift."""
_BURSTY = 1.8
_RIPPLE_FOLLOWS_MEAN = 0.4
_LASTING = 0.3
_LASTING_WINDOWS = 3
_RAW_FLOOR = 0.1
"""Of the quiet level. Added before logarithms, so that a silent channel cannot shout."""
_ENVELOPE_FLOOR = 0.06
"""Of the loud level: an envelope may rest at exactly zero."""


@dataclass(frozen=True)
class Form(Stored):
    envelope: bool
    mains_hz: float
    """0 where there is no hum."""
    top_hz: float
    """The highest frequency used."""
    baseline: Floats
    gains: Floats
    """For each channel; 0 for a dead one. They bring the floor of all logarithms to 1."""
    turn: float = 0.0
    """How far the armband was turned at the last refresh, in electrode spacings."""

    def summary(self, rate_hz: float) -> dict[str, str | float | None]:
        return {
            "rate_hz": rate_hz,
            "channels": len(self.gains),
            "signal": "envelope" if self.envelope else "raw",
            "mains_hz": self.mains_hz or None,
        }

    def prepared(self, windows: Floats) -> Floats:
        """Return (windows, channels, samples) on the common scale."""
        scaled = windows - self.baseline[:, None]
        scaled *= self.gains[:, None]
        if self._dead:
            scaled[:, self._dead] = 0.0  # They may hold NaN.
        return scaled

    @cached_property
    def _dead(self) -> list[int]:
        return [channel for channel, gain in enumerate(self.gains.tolist()) if not gain]


def find_form(windows: Floats, rate_hz: float, alive: Bools) -> Form:
    """Work the form out from finite (windows, channels, samples), in order of time and not overlapping."""
    top_hz = top_hz_at(rate_hz)
    means = windows.mean(axis=2)
    mains_hz = find_mains_hz(windows[:, alive], rate_hz)
    ripple = _ripple(windows[:, alive], rate_hz, mains_hz)
    if _is_envelope(means[:, alive], ripple):
        baseline = np.percentile(means, 1, axis=0)
        loud = np.percentile(means - baseline, 95, axis=0)[alive].mean()
        floor = _ENVELOPE_FLOOR * max(loud, 0.1 * (means - baseline).max())
        return Form(True, 0.0, top_hz, baseline, alive / floor)
    typical = np.median(ripple, axis=1)
    floor = _RAW_FLOOR * max(
        np.percentile(typical, 10), 0.005 * np.percentile(ripple, 99), 1e-6 * ripple.max()
    )
    return Form(False, mains_hz, top_hz, np.median(means, axis=0), alive / floor)


def is_envelope(windows: Floats, rate_hz: float) -> bool:
    """Tell a rectified signal from a raw one, given windows as for `find_form`."""
    return _is_envelope(windows.mean(axis=2), _ripple(windows, rate_hz, find_mains_hz(windows, rate_hz)))


def _ripple(windows: Floats, rate_hz: float, mains_hz: float) -> Floats:
    return np.asarray(np.linalg.norm(windows @ clean_basis(rate_hz, top_hz_at(rate_hz), mains_hz), axis=2))


def _is_envelope(means: Floats, ripple: Floats) -> bool:
    votes = [_channel_is_envelope(mean, own) for mean, own in zip(means.T, ripple.T, strict=True)]
    return 2 * sum(votes) > len(votes)


def _channel_is_envelope(mean: Floats, ripple: Floats) -> bool:
    """Effort shows in an envelope's mean, and in raw EMG's ripple whatever its mean does."""
    if mean.std() <= _STEADY_MEAN * np.sqrt(np.mean(ripple**2)):
        return False
    quiet, loud = np.percentile(ripple, [10, 90])
    lasting = _correlation(ripple[_LASTING_WINDOWS:], ripple[:-_LASTING_WINDOWS]) > _LASTING
    return not (loud > _BURSTY * quiet and lasting and _correlation(mean, ripple) < _RIPPLE_FOLLOWS_MEAN)


def _correlation(one: Floats, other: Floats) -> float:
    spread = one.std() * other.std() if len(one) else 0.0
    return float(np.mean((one - one.mean()) * (other - other.mean())) / spread) if spread else 0.0
