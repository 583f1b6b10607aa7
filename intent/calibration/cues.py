"""What the person was asked to do over a recording. Each row holds until the next."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Floats, Ints, Texts


@dataclass(frozen=True, slots=True)
class Labels:
    """One movement at a time. An empty label marks time that must not be learnt from."""

    time_s: Floats
    labels: Texts
    repetitions: Ints | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The labels, in order of first appearance."""
        return tuple(label for label in dict.fromkeys(self.labels.tolist()) if label)

    def at(self, time_s: Floats) -> Texts:
        """Return the label in force at each time; empty before the first row."""
        rows = rows_in_force(self.time_s, time_s)
        return np.where(rows >= 0, self.labels[rows], "")


@dataclass(frozen=True, slots=True)
class Amounts:
    """Several numbers at once, each in its own unit. NaN marks time that must not be learnt from."""

    time_s: Floats
    names: tuple[str, ...]
    values: Floats
    """(rows, names)."""

    def at(self, time_s: Floats) -> Floats:
        """Return the (times, names) values in force; NaN before the first row."""
        rows = rows_in_force(self.time_s, time_s)
        return np.where(rows[:, None] >= 0, self.values[rows], np.nan)


Cues = Labels | Amounts

_ROUNDING_S = 1e-6


def rows_in_force(row_time_s: Floats, time_s: Floats) -> Ints:
    """Return the index of the last row at or before each time, or -1."""
    return np.searchsorted(row_time_s, time_s + _ROUNDING_S).astype(np.int64) - 1
