"""Rows of numbers from a sender that does not describe them: a serial line or OSC."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from intent.arrays import Floats
from intent.sources.channels import counts_up, muscles_by_name, numbered_channels
from intent.sources.live_emg import Columns


class UsualRows:
    """Keeps the rows of the usual length. The others are torn, or are something else."""

    def __init__(self) -> None:
        self._lengths: Counter[int] = Counter()

    def of(self, rows: Sequence[Sequence[float]]) -> Floats | None:
        self._lengths.update(len(row) for row in rows if row)
        if not self._lengths:
            return None
        usual = max(self._lengths, key=self._lengths.__getitem__)
        kept = [row for row in rows if len(row) == usual]
        return np.array(kept, dtype=np.float64) if kept else None


def columns_by_values(opening: Floats, labels: Sequence[str] = ()) -> Columns:
    """Take every column for a muscle, but a counter, a clock, or one whose label says otherwise."""
    width = opening.shape[1]
    counters = [place for place in range(width) if counts_up(opening[:, place])]
    labelled = len(set(labels)) == len(labels) == width
    muscles = [
        place for place in (muscles_by_name(labels) if labelled else range(width)) if place not in counters
    ]
    numbered = dict(zip(muscles, numbered_channels(len(muscles)), strict=True))
    names = labels if labelled else [numbered.get(place, f"column {place + 1}") for place in range(width)]
    return Columns(names, muscles, counters[0] if counters else None)
