"""Finds the column that holds time, and its unit."""

import re
from dataclasses import dataclass

import numpy as np

from intent.arrays import Floats
from intent.errors import UserError
from intent.tables.cells import letters, words
from intent.tables.reading import Table

_PER_SECOND = {
    "": None,
    **dict.fromkeys(("min", "mins", "minutes"), 1 / 60),
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e3),
    **dict.fromkeys(("us", "μs", "micros", "microseconds"), 1e6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e9),
}
_UNITS = "|".join(_PER_SECOND)
_TIME = re.compile(
    r"(?!min)(?:unix|lsl|elapsed|host|device|system|date(?=time))?(?:timestamps?|time|t|zeit|temps|tiempo|)"
    rf"(?:in)??({_UNITS})"
)
_HAS_TIME_IN_IT = re.compile(rf"\b(?:time|timestamps?|ts|^onset|^start)\b(?:.* ({_UNITS})$)?")
_DELSYS_TIME = re.compile(r"xs\d*")

# Clocks that count from 1970 read between these, in seconds, from 2001 to 2096.
_UNIX_S = (1e9, 4e9)
_DAY_S = 86_400


@dataclass(frozen=True, slots=True)
class TimeColumn:
    name: str
    per_second: float
    unit_is_known: bool
    first_on_clock_s: float | None = None
    """Set if the cells are written like `10:05:30`."""

    def seconds(self, table: Table) -> Floats:
        if self.first_on_clock_s is None:
            return table.numbers(self.name) / self.per_second
        on_clock_s = table.clock_times(self.name)
        past_midnight = on_clock_s < self.first_on_clock_s - _DAY_S / 2
        return on_clock_s + _DAY_S * past_midnight

    def unbroken_seconds(self, table: Table) -> Floats:
        """Return the times of a table in which every row must have one."""
        time_s = self.seconds(table)
        table.refuse(self.name, np.isnan(time_s), "is not a time. Fill it in, or delete the row")
        return time_s


def time_column_named(table: Table, name: str) -> TimeColumn | None:
    """Return the column as time, if its name says that it is."""
    if _DELSYS_TIME.fullmatch(letters(name)):
        return TimeColumn(name, 1.0, True)
    match = _plainly_time(name) or _HAS_TIME_IN_IT.search(words(name))
    if match is None:
        return None
    if table.holds_clock_times(name):
        on_clock_s = table.clock_times(name)
        return TimeColumn(name, 1.0, True, on_clock_s[~np.isnan(on_clock_s)][0])
    per_second = _PER_SECOND[match[1] or ""] or _PER_SECOND.get(letters(table.layout.units.get(name, "")))
    if per_second is None and not table.holds_numbers(name):
        return None
    per_second = per_second or unix_ticks_per_second(table.numbers(name))
    return TimeColumn(name, per_second or 1.0, per_second is not None)


def _plainly_time(name: str) -> re.Match[str] | None:
    key = letters(name)
    return _TIME.fullmatch(key) if len(key) > 1 or key == "t" else None


def find_time_column(table: Table) -> TimeColumn | None:
    """Return `time_s`, or else the first column named as time, or else the first with time in its name."""
    # Beside a time in numbers, one like `10:05:30` is only the wall clock.
    plain = sorted(filter(_plainly_time, table.names), key=table.holds_clock_times)
    names = [table.find("time_s"), *plain, *table.names]
    return next((time for name in names if name and (time := time_column_named(table, name))), None)


def needed_time_column(table: Table, advice: str) -> TimeColumn:
    if time := find_time_column(table):
        return time
    raise UserError(f"{table.file} has no time_s column. {advice}")


def unix_ticks_per_second(stamps: Floats) -> float | None:
    """Return the unit of stamps that count from 1970, or None if they do not."""
    first = stamps[~np.isnan(stamps)][:1]
    units = (1.0, 1e3, 1e6, 1e9)
    return next((unit for unit in units if len(first) and _UNIX_S[0] < first[0] / unit < _UNIX_S[1]), None)


def refuse_going_back(
    table: Table, name: str, time_s: Floats, before_s: float = -np.inf, by_s: float = 0.0
) -> None:
    """Refuse the first row whose time is more than `by_s` earlier than one above it."""
    back = time_s < np.fmax.accumulate(np.r_[before_s, time_s[:-1]]) - by_s
    advice = "Sort the rows by time, or give each recording its own file"
    table.refuse(name, back, f"is earlier than a row above. {advice}")
