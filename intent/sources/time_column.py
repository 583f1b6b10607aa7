"""Finds the column that holds time, and its unit."""

import re
from dataclasses import dataclass

import numpy as np

from intent.arrays import Floats
from intent.tables.cells import letters
from intent.tables.reading import Table

_PER_SECOND = {
    "": None,
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e3),
    **dict.fromkeys(("us", "μs", "micros", "microseconds"), 1e6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e9),
}
_UNITS = "|".join(_PER_SECOND)
_TIME = re.compile(
    rf"(?:unix|lsl|elapsed|host|device|system)?(?:timestamps?|time|t|zeit|temps|tiempo|)({_UNITS})"
)
_DELSYS_TIME = re.compile(r"xs\d*")

# Clocks that count from 1970 read between these, in seconds, from 2001 to 2096.
_UNIX_S = (1e9, 4e9)


@dataclass(frozen=True, slots=True)
class TimeColumn:
    name: str
    per_second: float
    unit_is_known: bool

    def seconds(self, table: Table) -> Floats:
        return table.numbers(self.name) / self.per_second


def time_column_named(table: Table, name: str) -> TimeColumn | None:
    """Return the column as time, if its name says that it is."""
    key = letters(name)
    if _DELSYS_TIME.fullmatch(key):
        return TimeColumn(name, 1.0, True)
    match = _TIME.fullmatch(key) if len(key) > 1 or key == "t" else None
    if match is None:
        return None
    per_second = _PER_SECOND[match[1]] or _PER_SECOND.get(letters(table.layout.units.get(name, "")))
    if per_second is None and not table.holds_numbers(name):
        return None
    per_second = per_second or unix_ticks_per_second(table.numbers(name))
    return TimeColumn(name, per_second or 1.0, per_second is not None)


def find_time_column(table: Table) -> TimeColumn | None:
    """Return `time_s` if it is there, or else the first column whose name says time."""
    names = [table.find("time_s"), *table.names]
    return next((time for name in names if name and (time := time_column_named(table, name))), None)


def unix_ticks_per_second(stamps: Floats) -> float | None:
    """Return the unit of stamps that count from 1970, or None if they do not."""
    first = stamps[~np.isnan(stamps)][:1]
    units = (1.0, 1e3, 1e6, 1e9)
    return next((unit for unit in units if len(first) and _UNIX_S[0] < first[0] / unit < _UNIX_S[1]), None)


def first_row_back_in_time(time_s: Floats, before_s: float = -np.inf, by_s: float = 0.0) -> int | None:
    """Return the first row whose time is more than `by_s` earlier than one above it."""
    back = np.flatnonzero(time_s < np.fmax.accumulate(np.r_[before_s, time_s[:-1]]) - by_s)
    return int(back[0]) if len(back) else None
