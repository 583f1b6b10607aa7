"""Hands out an EMG recording's samples by time, whatever its format."""

import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from intent.arrays import Floats
from intent.calibration.cues import Cues
from intent.errors import UserError
from intent.sources.source import Samples

Batches = Generator[tuple[Samples, float], None, None]
"""Runs of samples, each with the share of the file that ends with it."""

BATCH_ROWS = 16_384


class EmgRecording:
    """An `EmgSource` over batches of samples. A sample with a missing value is left out, as a gap."""

    live = False

    def __init__(
        self,
        name: str,
        rate_hz: float,
        channels: Sequence[str],
        batches: Batches,
        cues: Callable[[], Cues | None] = lambda: None,
    ) -> None:
        self.name = name
        self.rate_hz = rate_hz
        self.channels = tuple(channels)
        self.finished = False
        self._batches = batches
        self._cues = cues
        self._shares = (0.0, 0.0)
        self._row, self._next_s = 0, 0.0
        self._next_batch()
        if self.finished:
            raise UserError(f"{name} has no sample with a number in every channel. Check --channels.")
        self.start_s = self._next_s

    @property
    def progress(self) -> float:
        before, after = self._shares
        return 1.0 if self.finished else before + (after - before) * self._row / len(self._time_s)

    def read(self, until_s: float) -> Sequence[Samples]:
        runs = []
        while not self.finished and self._next_s <= until_s:
            end = int(self._time_s.searchsorted(until_s, side="right"))
            runs.append(Samples(self._time_s[self._row : end], self._values[self._row : end]))
            if end < len(self._time_s):
                self._row, self._next_s = end, float(self._time_s[end])
            else:
                self._next_batch()
            if until_s == np.inf:
                break
        return runs

    def cues(self) -> Cues | None:
        return self._cues()

    def close(self) -> None:
        self._batches.close()

    def _next_batch(self) -> None:
        for samples, share in self._batches:
            time_s, values = samples.time_s, samples.values
            if not np.isfinite(values).all() or np.isnan(time_s).any():
                whole = np.isfinite(values).all(axis=1) & ~np.isnan(time_s)
                time_s, values = time_s[whole], values[whole]
            if len(time_s):
                self._time_s, self._values = time_s, values
                self._row, self._next_s = 0, float(time_s[0])
                self._shares = (self._shares[1], share)
                return
        self.finished = True


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Turn whatever a format's library raises on a bad file into one sentence."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (UserError, PermissionError):
        raise
    except Exception as error:
        raise damaged(path, kind) from error


def damaged(path: Path, kind: str) -> UserError:
    return UserError(f"{path.name} is cut short, damaged or not {kind}. Copy or export it again.")


def in_batches(time_s: Floats, values: Floats) -> Batches:
    """Yield a recording that is already in memory."""
    for start in range(0, len(time_s), BATCH_ROWS):
        end = min(start + BATCH_ROWS, len(time_s))
        yield (
            Samples(time_s[start:end], np.array(values[start:end], np.float64, order="C")),
            end / len(time_s),
        )
