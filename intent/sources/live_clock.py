"""Puts a live device's samples on our clock, and notices when they do not come as they should."""

from collections import deque

import numpy as np

from intent.arrays import Bools, Floats
from intent.sources.timestamps import LONGEST_BURST_S

RATE_TOLERANCE = 0.15
"""Cheap boards run a few percent off, and radio loses a few more. Beyond this, the filters are mistuned."""

_DOUBT_S = 0.3
_RATE_SPAN_S = 2.0
_RATE_MARK_S = 0.1
_CATCHING_UP_S = 0.2
_MOST_STRETCH = 0.5
_MOST_HASTE = 2.0
_REMEMBERED_NUMBERS = 4096
_WRAPPED_BELOW = 1 / 8


class LiveClock:
    """Stamps samples as they arrive: rising, nearly even, never in the future and never far behind.

    Time is passed in. A stall becomes a gap, and of a backlog only the newest part is kept.
    """

    def __init__(self, rate_hz: float, now_s: float) -> None:
        self._period_s = 1 / rate_hz
        self._stamp_s = self._arrival_s = now_s
        self._room_s = LONGEST_BURST_S
        self._doubted_until_s = -np.inf
        self._count = 0
        self._marks: deque[tuple[float, int]] = deque()

    def doubt(self, now_s: float) -> None:
        self._doubted_until_s = now_s + _DOUBT_S

    def is_steady(self, now_s: float) -> bool:
        return now_s >= self._doubted_until_s

    def stamps(self, count: int, now_s: float) -> Floats:
        """Return times for the newest of `count` samples that have just arrived. The rest are too old."""
        waited_s, self._arrival_s = now_s - self._arrival_s, now_s
        # A backlog may also trickle in, faster than any device samples.
        self._room_s = min(self._room_s + _MOST_HASTE * waited_s, LONGEST_BURST_S + self._period_s)
        kept = min(count, int(self._room_s / self._period_s)) if now_s > self._stamp_s else 0
        span_s = kept * self._period_s
        self._room_s -= span_s
        lag_s = now_s - (self._stamp_s + span_s)
        interrupted = kept < count or waited_s - self._period_s > LONGEST_BURST_S
        if interrupted:
            self._marks.clear()
        if interrupted or lag_s > LONGEST_BURST_S:
            self.doubt(now_s)
            start_s, end_s = max(self._stamp_s, now_s - span_s), now_s
        else:
            stretch = min(max(lag_s, 0.0) / _CATCHING_UP_S, _MOST_STRETCH)
            start_s, end_s = self._stamp_s, min(now_s, self._stamp_s + span_s * (1 + stretch))
        self._watch_rate(count, now_s)
        if not kept:
            return np.empty(0)
        self._stamp_s = end_s
        return end_s - np.arange(kept - 1, -1, -1) * ((end_s - start_s) / kept)

    def _watch_rate(self, count: int, now_s: float) -> None:
        self._count += count
        if self._marks and now_s - self._marks[-1][0] < _RATE_MARK_S:
            return
        self._marks.append((now_s, self._count))
        while now_s - self._marks[0][0] > _RATE_SPAN_S:
            self._marks.popleft()
        then_s, count_then = self._marks[0]
        missing_s = now_s - then_s - (self._count - count_then) * self._period_s
        if abs(missing_s) > RATE_TOLERANCE * _RATE_SPAN_S:
            self.doubt(now_s)


class SampleOrder:
    """Tells new samples from repeated and late ones, by the device's own counter or timestamps."""

    def __init__(self, opening: Floats) -> None:
        """Learn from the device's first numbers how it counts."""
        steps = np.diff(opening)
        # Timestamps are not distinct: a sender's chunks may share one, or overlap, with nothing wrong.
        self._distinct = bool((opening % 1 == 0).all() and np.mean(steps == 0) < 0.02)
        # A Ganglion counts from 101 to 200.
        self._lowest = float(opening.min()) if (steps < -np.ptp(opening) / 2).any() else 0.0
        self._highest = -np.inf
        self._seen: deque[float] = deque(maxlen=_REMEMBERED_NUMBERS)
        self._stale_since_s: float | None = None

    def fresh(self, numbers: Floats, now_s: float) -> Bools:
        if self._stale_since_s is not None and now_s - self._stale_since_s > LONGEST_BURST_S:
            # Repeats would have caught up by now, so the device has started counting afresh.
            self.start_afresh()
        fresh = [self._takes(number) for number in numbers.tolist()]
        if any(fresh):
            self._stale_since_s = None
        elif self._stale_since_s is None:
            self._stale_since_s = now_s
        return np.array(fresh)

    def start_afresh(self) -> None:
        self._highest = -np.inf
        self._seen.clear()

    def _takes(self, number: float) -> bool:
        if number >= 0 and number - self._lowest < (self._highest - self._lowest) * _WRAPPED_BELOW:
            self.start_afresh()
        elif (number <= self._highest and self._distinct) or (
            number < self._highest and number != self._seen[-1] and number in self._seen
        ):
            return False
        self._highest = max(self._highest, number)
        self._seen.append(number)
        return True
