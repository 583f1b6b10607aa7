"""Works out what each column of an EMG table holds, from its opening rows alone."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from intent.errors import UserError
from intent.sources.channels import chosen_channels, counts_up, may_be_muscle, named_as_muscles, ticks
from intent.sources.cue_files import LABEL_SPELLINGS
from intent.sources.device_logs import with_device_names
from intent.sources.emg_limits import agreed_rate, is_usable_rate
from intent.sources.time_column import TimeColumn, find_time_column, time_column_named
from intent.sources.timestamps import LONGEST_BURST_S, OPENING_ROWS, are_exact, rate_of, usual_step
from intent.tables.layout import Layout
from intent.tables.reading import Table

_DECLARED_RATE = re.compile(
    r"(?:sampl\w{0,3}[ _]?(?:rate|freq[a-z]*)|\bfs|\bsrate)(?:_?hz)?\W{0,5}(?:hz\W{1,5})?"
    r"((?:\d[, ](?=\d{3}\b(?! ?k)))?\d+(?:(?:\.|,(?=\d+ ?k?hz))\d+)?(?:e[-+]?\d\d?\d?)?) ?(k?)",
    re.IGNORECASE,
)
_THOUSANDS_MARK = re.compile(r"(?<=^\d)[, ](?=\d{3}\b)")
_RATE_BELOW_NAME = re.compile(r"(\d+(?:[.,]\d+)?) Hz")
_OWN_CLOCK = re.compile(r"^X|Time Series")


@dataclass(frozen=True, slots=True)
class EmgColumns:
    layout: Layout
    """The file's own, with names for the columns of a device's log that has no header."""
    muscles: tuple[str, ...]
    label: str | None
    marker: str | None
    """Holds a code where something begins, and 0 elsewhere."""
    time: TimeColumn | None
    exact_times: bool
    rate_hz: float


def find_emg_columns(table: Table, rate_hz: float | None, wanted: Sequence[str]) -> EmgColumns:
    table = replace(table, cells=table.cells[:OPENING_ROWS], lines=table.lines[:OPENING_ROWS])
    if not table.layout.has_header:
        table = with_device_names(table)
    label = table.find(*LABEL_SPELLINGS)
    places = chosen_channels(table.file, table.names, _muscles(table), wanted)
    muscles = tuple(table.names[place] for place in places)
    declared_hz = _declared_rate(table, muscles)
    time = _clock_of(table, muscles)
    _check_none_is_sparse(table, muscles)
    time = time and _in_seconds(table, time, rate_hz or declared_hz)
    stamps_s = time.seconds(table) if time else np.empty(0)
    exact = are_exact(stamps_s)
    own_hz = rate_of(stamps_s, None if exact else declared_hz) or declared_hz
    marker = table.find("marker channel", "marker")
    return EmgColumns(
        table.layout, muscles, label, marker, time, exact, agreed_rate(table.file, own_hz, rate_hz)
    )


def _muscles(table: Table) -> list[int]:
    if named := [at for at in named_as_muscles(table.names) if not _is_counter(table, table.names[at])]:
        return named
    names = [name for name in table.names if may_be_muscle(name) and not time_column_named(table, name)]
    numeric = [name for name in names if table.holds_numbers(name)]
    if names and not numeric:
        table.numbers(names[0])  # Its complaint names the line and the cell.
    return [table.names.index(name) for name in numeric if not counts_up(table.numbers(name))]


def _is_counter(table: Table, name: str) -> bool:
    return table.holds_numbers(name) and ticks(table.numbers(name))


def _clock_of(table: Table, muscles: Sequence[str]) -> TimeColumn | None:
    """Return the muscles' time column. Delsys puts one before every channel, each at its sensor's rate."""
    before = (table.names[table.names.index(muscle) - 1] for muscle in muscles)
    own = [time for name in before if (time := time_column_named(table, name))]
    if len(own) < len(muscles) or not _OWN_CLOCK.search(own[0].name):
        return find_time_column(table)
    _check_one_rate(table, {rate_of(time.seconds(table)) for time in own})
    return own[0]


def _check_one_rate(table: Table, rates_hz: Collection[float | None]) -> None:
    if len(rates_hz) > 1:
        raise UserError(f"{table.file} has EMG at several rates. Choose sensors of one kind with --channels.")


def _check_none_is_sparse(table: Table, muscles: Sequence[str]) -> None:
    """A sample needs every channel, so one that is mostly empty would leave nothing but gaps."""
    filled = np.array([np.isfinite(table.numbers(name)).sum() for name in muscles])
    if 2 * filled.min() <= filled.max() > 0:
        raise UserError(
            f"In {table.file}, the channel {muscles[int(filled.argmin())]} is mostly empty. "
            "Choose the others with --channels."
        )


def _in_seconds(table: Table, time: TimeColumn, rate_hz: float | None) -> TimeColumn | None:
    """Settle a bare `time`'s unit, or return None if the column cannot time the samples."""
    stamps = time.seconds(table)
    step, per_tick = usual_step(stamps), rate_of(stamps)
    if time.unit_is_known:
        too_coarse = not 0 < step <= LONGEST_BURST_S and not are_exact(stamps)
        return None if too_coarse else time
    if step == 1 and are_exact(stamps):
        # Whole steps are milliseconds or sample numbers, and only the rate can say which.
        return replace(time, per_second=rate_hz) if rate_hz else None
    # The usable rates span less than a thousandfold, so at most one unit fits.
    for per_second in (1.0, 1e3, 1e6, 1e9):
        own_hz = rate_of(stamps / per_second)
        if own_hz and is_usable_rate(own_hz) and step / per_second <= LONGEST_BURST_S:
            return replace(time, per_second=per_second)
    return time if per_tick else None


def _declared_rate(table: Table, muscles: Sequence[str]) -> float | None:
    """Return the rate that stands below the channels' names, or else above the header."""
    below = (_RATE_BELOW_NAME.match(table.layout.units.get(name, "")) for name in muscles)
    if rates_hz := {float(match[1].replace(",", ".")) for match in below if match}:
        _check_one_rate(table, rates_hz)
        return rates_hz.pop()
    match = _DECLARED_RATE.search("\n".join(table.preamble))
    if match is None:
        return None
    if match[2]:
        return 1000 * float(match[1].replace(",", "."))
    return float(_THOUSANDS_MARK.sub("", match[1]).replace(",", "."))
