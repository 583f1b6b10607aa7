"""EMG in a text table: our own CSV, and what OpenBCI, BrainFlow, Delsys and Myo programs save."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from intent.arrays import Floats
from intent.calibration.cues import Cues, Labels
from intent.hand.movements import REST
from intent.sources.cue_files import changes, label_changes, labels_from
from intent.sources.emg_columns import EmgColumns, find_emg_columns
from intent.sources.recording import Batches, EmgRecording
from intent.sources.source import Samples
from intent.sources.time_column import refuse_going_back
from intent.sources.timestamps import LONGEST_BURST_S, EvenClock
from intent.tables.reading import Table, read_batches


def open_emg_table(path: Path, rate_hz: float | None, channels: Sequence[str]) -> EmgRecording:
    with closing(read_batches(path)) as tables:
        columns = find_emg_columns(next(tables), rate_hz, channels)
    return EmgRecording(
        path.name, columns.rate_hz, columns.muscles, _batches(path, columns), lambda: _cues(path, columns)
    )


def _batches(path: Path, columns: EmgColumns) -> Batches:
    for table, time_s in _timed_tables(path, columns):
        values = np.column_stack([table.numbers(name) for name in columns.muscles])
        yield Samples(time_s, values), table.progress


def _cues(path: Path, columns: EmgColumns) -> Cues | None:
    tables = _timed_tables(path, columns)
    if columns.label:
        labels = labels_from((label_changes(table, columns.label, at_s) for table, at_s in tables), path.name)
        labels = _held_if_only_marked(labels, columns.rate_hz)
    elif columns.marker:
        labels = labels_from((_markers(table, columns.marker, at_s) for table, at_s in tables), path.name)
    else:
        return None
    if not columns.layout.has_header:
        # In a device's log, as in the public Myo sets, class 0 is rest.
        labels = replace(labels, labels=np.where(labels.labels == "0", REST, labels.labels))
    return labels if labels.names else None


def _held_if_only_marked(labels: Labels, rate_hz: float) -> Labels:
    """A label that is typed only in the row where each movement begins holds until the next."""
    named = labels.labels != ""
    lasts_s = np.diff(labels.time_s)[named[:-1]]
    if not len(lasts_s) or lasts_s.max() > 1.5 / rate_hz:
        return labels
    repetitions = None if labels.repetitions is None else labels.repetitions[named]
    return Labels(labels.time_s[named], labels.labels[named], repetitions)


def _markers(table: Table, name: str, time_s: Floats) -> Labels:
    if table.holds_numbers(name):
        codes = np.nan_to_num(table.numbers(name))
        marked = (codes != 0) & ~np.isnan(time_s)
        return changes(time_s[marked], np.char.mod("%g", codes[marked]))
    texts = table.text(name)
    marked = (texts != "") & ~np.isnan(time_s)
    return changes(time_s[marked], texts[marked])


def _timed_tables(path: Path, columns: EmgColumns) -> Iterator[tuple[Table, Floats]]:
    """Yield each batch with its rows' times, which rise. A row that has no time of its own gets NaN."""
    clock = EvenClock(columns.rate_hz)
    rows, latest_s = 0, -np.inf
    for batch in read_batches(path):
        table = replace(batch, layout=columns.layout)
        if columns.time is None:
            yield table, (rows + np.arange(len(table))) / columns.rate_hz
            rows += len(table)
            continue
        time_s = columns.time.seconds(table)
        leeway_s = 0.0 if columns.exact_times else LONGEST_BURST_S
        refuse_going_back(table, columns.time.name, time_s, latest_s, leeway_s)
        so_far_s = np.fmax.accumulate(np.r_[latest_s, time_s])
        latest_s = so_far_s[-1]
        if columns.exact_times:
            time_s[time_s == so_far_s[:-1]] = np.nan
        else:
            stamped = ~np.isnan(time_s)
            time_s[stamped] = clock.times(time_s[stamped])
        yield table, time_s
