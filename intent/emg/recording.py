"""A calibration's samples, held whole and seen as windows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from intent.arrays import Floats, Ints
from intent.emg.health import readable
from intent.emg.windows import batch_windows, gap_s, step_samples, window_samples
from intent.errors import UserError
from intent.sources.source import Samples

_SURVEYED_VALUES = 1_500_000
_LEAST_SURVEYED_WINDOWS = 200
_LEAST_WINDOWS = 20


class Recording:
    """Its windows are those that a `Windower` would cut from the same samples."""

    def __init__(self, name: str, rate_hz: float, runs: Sequence[Samples]) -> None:
        self.name, self.rate_hz = name, rate_hz
        self._length, step = window_samples(rate_hz), step_samples(rate_hz)
        self.step_s = step / rate_hz
        self._runs = list(runs)
        time_s = np.concatenate([np.empty(0), *(run.time_s for run in runs)])
        edges = [0, *(np.flatnonzero(np.abs(np.diff(time_s)) > gap_s(rate_hz)) + 1).tolist(), len(time_s)]
        starts = [np.arange(start, end - self._length + 1, step) for start, end in pairwise(edges)]
        self._starts = np.concatenate(starts)
        if len(self._starts) < _LEAST_WINDOWS:
            raise UserError(f"{name} gave too little signal to learn from. Record for longer, without gaps.")
        self._values = np.concatenate(
            [np.full_like(run.values, np.nan) if run.advice else readable(run.values) for run in runs]
        )
        self.time_s = time_s[self._starts + self._length - 1]
        self.first = np.diff(self._starts, prepend=-self._length) != step

    def __len__(self) -> int:
        return len(self._starts)

    def cut(self, index: Ints) -> Floats:
        """Return those (windows, channels, samples)."""
        return np.ascontiguousarray(
            sliding_window_view(self._values, self._length, axis=0)[self._starts[index]]
        )

    def batches(self, index: Ints) -> Iterator[Ints]:
        """Split windows' indices into lots that are safe to cut at once."""
        size = batch_windows(self._length, self._values.shape[1])
        return (index[start : start + size] for start in range(0, len(index), size))

    def survey(self, among: Ints) -> Floats:
        """Return some of these windows, evenly spread and not overlapping."""
        most = max(_LEAST_SURVEYED_WINDOWS, _SURVEYED_VALUES // (self._length * self._values.shape[1]))
        apart = self._length // step_samples(self.rate_hz)
        return self.cut(among[:: max(apart, len(among) // most)])

    def with_faint_copy(self, baseline: Floats, share: float, length_s: float) -> "Recording":
        """Return this recording and then, after a gap, pieces of it weakened by `share`."""
        pieces = self.cut(
            np.linspace(0, len(self) - 1, round(length_s * self.rate_hz / self._length), dtype=int)
        )
        values = baseline + share * (pieces.transpose(0, 2, 1).reshape(-1, len(baseline)) - baseline)
        time_s = self._runs[-1].time_s[-1] + 1 + np.arange(len(values)) / self.rate_hz
        return Recording(self.name, self.rate_hz, [*self._runs, Samples(time_s, values)])
