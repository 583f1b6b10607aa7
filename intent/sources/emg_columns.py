"""Works out what each column of an EMG table holds, from its opening rows alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from intent.sources.channels import chosen_channels, counts_up, muscles_by_name
from intent.sources.cue_files import LABEL_SPELLINGS, REPETITION_SPELLINGS
from intent.sources.emg_limits import agreed_rate, is_usable_rate
from intent.sources.time_column import TimeColumn, find_time_column, time_column_named
from intent.sources.timestamps import OPENING_ROWS, are_exact, rate_of
from intent.tables.reading import Table

_DECLARED_RATE = re.compile(
    r"sampl\w*[ _]*(?:rate|freq\w*)\W*(?:hz\W*)?(\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)", re.I
)
_JUDGED_ROWS = 400


@dataclass(frozen=True, slots=True)
class EmgColumns:
    muscles: tuple[str, ...]
    label: str | None
    time: TimeColumn | None
    exact_times: bool
    rate_hz: float


def find_emg_columns(table: Table, rate_hz: float | None, wanted: Sequence[str]) -> EmgColumns:
    table = replace(table, cells=table.cells[:OPENING_ROWS], lines=table.lines[:OPENING_ROWS])
    label = table.find(*LABEL_SPELLINGS)
    time = find_time_column(table)
    candidates = _candidates(table, {label, table.find(*REPETITION_SPELLINGS)})
    places = chosen_channels(
        table.file, table.names, [table.names.index(name) for name in candidates], wanted
    )
    muscles = tuple(table.names[place] for place in places)
    own_hz = None
    if time is not None:
        time = _in_likeliest_unit(table, time, rate_hz)
        own_hz = rate_of(time.seconds(table))
    exact = time is not None and are_exact(time.seconds(table))
    return EmgColumns(muscles, label, time, exact, agreed_rate(table.file, own_hz, rate_hz))


def _candidates(table: Table, taken: set[str | None]) -> list[str]:
    names = [name for name in table.names if name not in taken and not time_column_named(table, name)]
    named = [names[place] for place in muscles_by_name(names)]
    numeric = [name for name in named if table.holds_numbers(name)]
    if named and not numeric:
        table.numbers(named[0])
    return [name for name in numeric if not counts_up(table.numbers(name)[:_JUDGED_ROWS])]


def _in_likeliest_unit(table: Table, time: TimeColumn, rate_hz: float | None) -> TimeColumn:
    """Settle a bare `time`'s unit. The usable rates span less than a thousandfold, so only one can fit."""
    per_tick = None if time.unit_is_known else rate_of(time.seconds(table))
    fitting = [unit for unit in (1.0, 1e3, 1e6, 1e9) if per_tick and is_usable_rate(per_tick * unit)]
    return replace(time, per_second=fitting[0]) if fitting else time
