"""Works out what each column of an EMG table holds, from its opening rows alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from intent.errors import UserError
from intent.sources.channels import chosen_channels, counts_up, may_be_muscle, named_as_muscles
from intent.sources.cue_files import LABEL_SPELLINGS, REPETITION_SPELLINGS
from intent.sources.device_logs import with_device_names
from intent.sources.emg_limits import agreed_rate, is_usable_rate
from intent.sources.time_column import TimeColumn, find_time_column, time_column_named
from intent.sources.timestamps import LONGEST_BURST_S, OPENING_ROWS, are_exact, rate_of, usual_step
from intent.tables.layout import Layout
from intent.tables.reading import Table

_DECLARED_RATE = re.compile(
    r"sampl\w{0,3}[ _]?(?:rate|freq[a-z]*)(?:_?hz)?\W{0,5}(?:hz\W{1,5})?"
    r"(\d+(?:\.\d+)?(?:e[-+]?\d\d?\d?)?) ?(k?)",
    re.IGNORECASE,
)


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
    places = chosen_channels(table.file, table.names, _muscles(table, label), wanted)
    muscles = tuple(table.names[place] for place in places)
    time = _clock_of(table, muscles)
    time = time and _in_seconds(table, time, rate_hz)
    stamps_s = time.seconds(table) if time else np.empty(0)
    exact = are_exact(stamps_s)
    declared_hz = _declared_rate(table)
    own_hz = rate_of(stamps_s, None if exact else declared_hz) or declared_hz
    marker = table.find("marker channel", "marker")
    return EmgColumns(
        table.layout, muscles, label, marker, time, exact, agreed_rate(table.file, own_hz, rate_hz)
    )


def _muscles(table: Table, label: str | None) -> list[int]:
    if named := named_as_muscles(table.names):
        return named
    taken = (label, table.find(*REPETITION_SPELLINGS))
    names = [
        name
        for name in table.names
        if name not in taken and may_be_muscle(name) and not time_column_named(table, name)
    ]
    numeric = [name for name in names if table.holds_numbers(name)]
    if names and not numeric:
        table.numbers(names[0])  # Its complaint names the line and the cell.
    return [table.names.index(name) for name in numeric if not counts_up(table.numbers(name))]


def _clock_of(table: Table, muscles: Sequence[str]) -> TimeColumn | None:
    """Return the muscles' time column. Delsys puts one before every channel, each at its sensor's rate."""
    before = (table.names[table.names.index(muscle) - 1] for muscle in muscles)
    own = [time for name in before if (time := time_column_named(table, name))]
    if len(own) < len(muscles) or not own[0].name.startswith("X"):
        return find_time_column(table)
    if len({rate_of(time.seconds(table)) for time in own}) > 1:
        raise UserError(f"{table.file} has EMG at several rates. Choose sensors of one kind with --channels.")
    return own[0]


def _in_seconds(table: Table, time: TimeColumn, given_hz: float | None) -> TimeColumn | None:
    """Settle a bare `time`'s unit, or return None if the column cannot time the samples."""
    stamps = time.seconds(table)
    step, per_tick = usual_step(stamps), rate_of(stamps)
    if time.unit_is_known:
        too_coarse = step > LONGEST_BURST_S and not are_exact(stamps)
        return None if too_coarse else time
    if step == 1 and are_exact(stamps):
        # Whole steps are milliseconds or sample numbers, and only the rate can say which.
        rate_hz = given_hz or _declared_rate(table)
        return replace(time, per_second=rate_hz) if rate_hz else None
    # The usable rates span less than a thousandfold, so at most one unit fits.
    for per_second in (1.0, 1e3, 1e6, 1e9):
        rate_hz = rate_of(stamps / per_second)
        if rate_hz and is_usable_rate(rate_hz) and step / per_second <= LONGEST_BURST_S:
            return replace(time, per_second=per_second)
    return time if per_tick else None


def _declared_rate(table: Table) -> float | None:
    match = _DECLARED_RATE.search("\n".join(table.preamble))
    return float(match[1]) * (1000 if match[2] else 1) if match else None
