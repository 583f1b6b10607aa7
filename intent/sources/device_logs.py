"""Names the columns of the logs that devices save with no header."""

import re
from dataclasses import replace

import numpy as np

from intent.arrays import Floats
from intent.sources.brainflow_boards import Board, emg_boards
from intent.sources.channels import counts_up, numbered_channels
from intent.sources.time_column import unix_ticks_per_second
from intent.sources.timestamps import rate_of, usual_step
from intent.tables.reading import Table

_MYO_CHANNELS = 8
_MYO_GREATEST = 128
_MOST_LABEL_CHANGES = 0.02
_OPENBCI_CHANNELS = re.compile(r"Number of channels = (\d{1,3})")
_OPENBCI_MOTION_COLUMNS = 3


def with_device_names(table: Table) -> Table:
    """Return a headerless table with its channels, time and labels named as in our own files."""
    columns = {name: table.numbers(name) for name in table.names if table.holds_numbers(name)}
    clocks = [name for name, values in columns.items() if _is_clock(values)]
    names = dict.fromkeys([*clocks, *filter(table.holds_clock_times, table.names)][:1], "time")
    muscles = [name for name, values in columns.items() if name not in clocks and not counts_up(values)]
    preamble = table.preamble
    if any("OpenBCI" in line for line in preamble):
        stated = _OPENBCI_CHANNELS.search("\n".join(preamble))
        muscles = muscles[: int(stated[1]) if stated else -_OPENBCI_MOTION_COLUMNS]
    elif clocks and (board := _brainflow_board(table, clocks[-1])):
        muscles = [table.names[row] for row in board.muscle_rows]
        names = {clocks[-1]: "time", table.names[board.marker_row]: "marker"}
        preamble = (*preamble, f"Sample rate: {board.rate_hz}")
    elif _ends_in_labels(table, columns, muscles):
        names[table.names[-1]] = "label"
        muscles = [name for name in muscles if name not in names]
    names |= dict(zip(muscles, numbered_channels(len(muscles)), strict=True))
    places = {names.get(name, name): place for name, place in table.layout.places.items()}
    return replace(table, layout=replace(table.layout, places=places, preamble=preamble))


def _is_clock(values: Floats) -> bool:
    """A counter goes up in ones, and says nothing of the rate."""
    if unix_ticks_per_second(values):
        return bool(np.nanmax(values) < 1.001 * np.nanmin(values))
    return counts_up(values) and not (np.diff(values) < 0).any() and usual_step(values) < 1


def _brainflow_board(table: Table, clock: str) -> Board | None:
    """BrainFlow saves a board's rows as columns, ending in the time since 1970 and a marker."""
    stamps_s = table.numbers(clock)
    if clock != table.names[-2:][0] or unix_ticks_per_second(stamps_s) != 1:
        return None
    rate_hz = rate_of(stamps_s) or 0.0
    boards = [board for board in emg_boards().values() if board.rows == len(table.names)]
    return min(boards, key=lambda board: abs(board.rate_hz - rate_hz), default=None)


def _ends_in_labels(table: Table, columns: dict[str, Floats], muscles: list[str]) -> bool:
    last = table.names[-1]
    if last not in columns:
        return bool(muscles) and not any(":" in text for text in table.text(last).tolist())
    if last not in muscles or len(muscles) < 2:
        return False
    values = np.column_stack([columns[name] for name in muscles])
    values = values[~np.isnan(values).any(axis=1)]
    codes = values[:, -1]
    if len(codes) < 2 or (codes < 0).any() or (codes % 1).any():
        return False
    changes = np.mean(values[1:] != values[:-1], axis=0)
    from_myo = len(muscles) == _MYO_CHANNELS + 1 and abs(values).max() <= _MYO_GREATEST
    # Outside a Myo's log, a column that never changes is more likely a dead channel.
    return bool(changes[-1] < _MOST_LABEL_CHANGES * changes[:-1].mean() and (from_myo or changes[-1] > 0))
