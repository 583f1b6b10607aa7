"""A decoded file, or an exported session, played again at its own pace."""

import math
from collections import deque
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

import numpy as np

from intent.arrays import Floats
from intent.decoding import Reading
from intent.errors import UserError
from intent.hand.joints import JOINTS, REST_POSE, within_limits
from intent.hand.movements import REST
from intent.hand.spellings import movement_named
from intent.messages import Signal
from intent.sources.time_column import needed_time_column, refuse_going_back
from intent.tables.reading import Table, read_batches

_SIGNALS: dict[str, Signal] = {"": "ok", "ok": "ok", "degraded": "degraded", "lost": "lost"}
_PAUSE_BETWEEN_LAPS_S = 0.02
_MOST_ROWS_A_READ = 4096
_ADVICE = "Replay a file made by `mirrorhand decode`."


class Replay:
    """A `Source` of readings. The file is read a batch at a time, so its length costs no memory."""

    live = False

    def __init__(self, path: Path, loop: bool = False) -> None:
        self.name = path.name
        self.progress = 0.0
        self.movements: tuple[str, ...] = ()
        """The file's columns of effort."""
        self._path = path
        self._batches = self._laps(loop)
        self._unread = deque(next(self._batches))
        self.start_s = self._unread[0].time_s
        span_s = self._unread[-1].time_s - self.start_s
        self.rate_hz = (len(self._unread) - 1) / span_s if span_s else 0.0

    @property
    def finished(self) -> bool:
        return not self._unread

    def read(self, until_s: float) -> list[Reading]:
        readings: list[Reading] = []
        while self._unread and self._unread[0].time_s <= until_s and len(readings) < _MOST_ROWS_A_READ:
            readings.append(self._unread.popleft())
            if not self._unread:
                self._unread.extend(next(self._batches, ()))
        return readings

    def close(self) -> None:
        self._batches.close()

    def _laps(self, loop: bool) -> Generator[list[Reading], None, None]:
        first_s = math.nan
        for readings in self._lap():
            first_s = readings[0].time_s if math.isnan(first_s) else first_s
            yield readings
        lap_s = readings[-1].time_s - first_s + _PAUSE_BETWEEN_LAPS_S
        shift_s = 0.0
        while loop:
            shift_s += lap_s
            for readings in self._lap():
                yield [replace(reading, time_s=reading.time_s + shift_s) for reading in readings]

    def _lap(self) -> Generator[list[Reading], None, None]:
        before_s = -math.inf
        for table in read_batches(self._path):
            if before_s == -math.inf:
                time = needed_time_column(table, _ADVICE)
                self.movements = _effort_columns(table)
            time_s = time.unbroken_seconds(table)
            refuse_going_back(table, time.name, time_s, before_s)
            before_s, self.progress = time_s[-1], table.progress
            yield _readings(table, time_s, self.movements)


def _effort_columns(table: Table) -> tuple[str, ...]:
    """Return the columns named for a movement. A cue in a unit of its own is not an effort."""
    named = [name for name in table.names if movement_named(name) not in (None, REST)]
    efforts = tuple(name for name in named if not (np.abs(table.numbers(name) - 0.5) > 0.5).any())
    if not efforts and not any(table.find(joint) for joint in JOINTS):
        raise UserError(f"{table.file} has no joint angles or movements. {_ADVICE}")
    return efforts


def _numbers(table: Table, name: str) -> Floats:
    column = table.find(name)
    return table.numbers(column) if column else np.full(len(table), np.nan)


def _signals(table: Table) -> list[Signal]:
    name = table.find("signal")
    if name is None:
        return ["ok"] * len(table)
    words = np.char.lower(table.text(name))
    table.refuse(name, ~np.isin(words, list(_SIGNALS)), "is not ok, degraded or lost. Correct it")
    return [_SIGNALS[word] for word in words.tolist()]


def _readings(table: Table, time_s: Floats, movements: tuple[str, ...]) -> list[Reading]:
    angles_deg = np.column_stack([_numbers(table, joint) for joint in JOINTS])
    known = ~np.isnan(angles_deg)
    poses, weights = within_limits(np.where(known, angles_deg, REST_POSE)), known.astype(np.float64)
    efforts = {name: np.nan_to_num(table.numbers(name)).clip(0, 1).tolist() for name in movements}
    confidences = np.nan_to_num(_numbers(table, "confidence"), nan=1.0).clip(0, 1).tolist()
    label_column = table.find("movement")
    labels = table.text(label_column).tolist() if label_column else [""] * len(table)
    rows = zip(time_s.tolist(), _signals(table), (weights.max(axis=1) > 0).tolist(), strict=True)
    return [
        Reading(
            at_s,
            signal,
            labels[row] or None,
            confidences[row],
            {name: column[row] for name, column in efforts.items()},
            pose=poses[row] if posed else None,
            weights=weights[row] if posed else None,
        )
        for row, (at_s, signal, posed) in enumerate(rows)
    ]
