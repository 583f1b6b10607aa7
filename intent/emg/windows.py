"""Cutting a stream of samples into overlapping windows, the same way however it arrives."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from intent.arrays import Floats

WINDOW_S = 0.2
STEP_S = 0.025
_LEAST_GAP_S = 0.02
"""A radio that drops a packet or two should not blank the hand for a whole window."""
_BATCH_VALUES = 100_000


@dataclass(frozen=True, slots=True)
class Windows:
    """Consecutive windows from one unbroken run of samples."""

    time_s: Floats
    """Of each window's newest sample."""
    values: Floats
    """(windows, channels, samples), contiguous."""
    first: bool
    """The first of them starts the stream, or follows a gap."""


def gap_s(rate_hz: float) -> float:
    """Return the longest time between two samples that is not a gap."""
    return max(2.5 / rate_hz, _LEAST_GAP_S)


def window_samples(rate_hz: float) -> int:
    return round(WINDOW_S * rate_hz)


def step_samples(rate_hz: float) -> int:
    return max(1, round(STEP_S * rate_hz))


def batch_windows(samples: int, channels: int) -> int:
    return max(1, _BATCH_VALUES // (samples * channels))


class Windower:
    def __init__(self, rate_hz: float, channels: int) -> None:
        self._length = window_samples(rate_hz)
        self._step = step_samples(rate_hz)
        self._gap_s = gap_s(rate_hz)
        self._batch = batch_windows(self._length, channels)
        self._held = np.empty((channels, 0))
        self._latest_s = -np.inf
        self._first = True

    def push(self, time_s: Floats, values: Floats) -> Iterator[Windows]:
        """Yield the windows that these (samples, channels) values complete, in batches of bounded size."""
        if not len(time_s):
            return
        breaks = (abs(time_s[1:] - time_s[:-1]) > self._gap_s).nonzero()[0].tolist()
        start = 0
        for last in [*breaks, len(time_s) - 1]:
            yield from self._run(time_s[start : last + 1], values[start : last + 1])
            start = last + 1

    def _run(self, time_s: Floats, values: Floats) -> Iterator[Windows]:
        if abs(time_s[0] - self._latest_s) > self._gap_s:
            self._held, self._first = self._held[:, :0], True
        self._latest_s = time_s[-1]
        ends_s = time_s[self._length - 1 - self._held.shape[1] :: self._step]
        joined = np.empty((len(self._held), self._held.shape[1] + len(values)))
        np.concatenate((self._held, values.T), axis=1, out=joined)
        self._held = joined[:, len(ends_s) * self._step :]
        across, along = joined.strides
        strides = (along * self._step, across, along)
        for done in range(0, len(ends_s), self._batch):
            times = ends_s[done : done + self._batch]
            shape = (len(times), len(joined), self._length)
            stack = np.ndarray(shape, joined.dtype, joined, done * strides[0], strides).copy()
            first, self._first = self._first, False
            yield Windows(times, stack, first)
