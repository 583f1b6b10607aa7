"""Our own table of trials: `person`, `task`, `trial`, `time_s`, then a column for each angle."""

import re
import unicodedata
from functools import lru_cache
from math import tau

import numpy as np
from numpy.typing import NDArray

from game.scoring.trial import Measurement, Trial
from intent.arrays import Floats, Ints
from intent.errors import UserError
from intent.hand.joints import JOINTS
from intent.sources.time_column import needed_time_column
from intent.tables.reading import Table

SharedTexts = NDArray[np.object_]
"""Rows point to the same few strings, so a long name takes no more memory than a short one."""

UNNAMED_TASK = "movement"
LARGEST_ANGLE_DEG = 3600.0

_LABEL_SPELLINGS = (
    ("person", "person id", "participant", "subject", "patient"),
    ("task", "exercise"),
    ("trial", "rep", "repetition"),
)
_UNIT = re.compile(r"[\s_]*(?:[\s_(\[](deg|degrees|rad|radians)[)\]]?|[(\[]?(°)[)\]]?)$", re.IGNORECASE)
_COUNTER = re.compile(r"(column|unnamed)_\d+|(sub_)?frame|index|row|sample|rep|repetition|time.*")


def joint_name(heading: str) -> str:
    """Return one spelling for a joint, however its heading was typed: `Elbow Flex (deg)` is `elbow_flex`."""
    return re.sub(r"[\W_]+", "_", _UNIT.sub("", heading).casefold()).strip("_") or heading


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Return what tells a person, task or trial from another: not case, spacing, a full stop or `.0`."""
    return re.sub(r"[\s_\u200b\ufeff]+|\.0?$", "", unicodedata.normalize("NFKC", name).casefold())


def trials_in(table: Table, person: str, task: str, trial: str) -> list[Trial]:
    """Return the trials in the order they first appear. The three names stand in for absent columns."""
    time = needed_time_column(table, "It needs person, task, trial, time_s and the joint angles.")
    time_s = time.unbroken_seconds(table)
    label_columns = [table.find(*spellings) for spellings in _LABEL_SPELLINGS]
    labels = [
        _labels(table, column, default)
        for column, default in zip(label_columns, (person, task, trial), strict=True)
    ]
    how_columns = [table.find(name) for name in ("input", "input_rate_hz", "input_filter")]
    joints, angles_deg, in_known_units = _angles(table, {time.name, *label_columns, *how_columns})
    kinds, filters = (_texts(table, name, "") for name in how_columns[::2])
    rates_hz = np.nan_to_num(table.numbers(how_columns[1])) if how_columns[1] else np.zeros(len(table))

    trials = []
    for unsorted in _rows_of_each_trial(labels):
        rows = unsorted[np.argsort(time_s[unsorted], kind="stable")]
        _refuse_repeated_times(table, time.name, rows, time_s, angles_deg)
        first = rows[0]
        who, what, which = (column[first] for column in labels)
        measured = Measurement(kinds[first].casefold(), float(rates_hz[first]), filters[first])
        trials.append(Trial(who, what, which, time_s[rows], joints, angles_deg[rows], measured))
    if not in_known_units:
        _refuse_radians(trials, table.file)
    return trials


def _texts(table: Table, column: str | None, default: str) -> SharedTexts:
    codes, texts = table.coded_text(column) if column else (np.zeros(len(table), np.int64), [default])
    return np.array(texts, dtype=np.object_)[codes]


def _labels(table: Table, column: str | None, default: str) -> SharedTexts:
    labels = _texts(table, column, default)
    if column:
        table.refuse(column, labels == "", "needs a name. Fill it in on every row")
    return labels


def _rows_of_each_trial(labels: list[SharedTexts]) -> list[Ints]:
    changes = np.flatnonzero(np.any([column[1:] != column[:-1] for column in labels], axis=0)) + 1
    runs: dict[tuple[str, ...], list[Ints]] = {}
    for run in np.split(np.arange(len(labels[0])), changes):
        runs.setdefault(tuple(name_key(column[run[0]]) for column in labels), []).append(run)
    return [np.concatenate(rows) for rows in runs.values()]


def _angles(table: Table, taken: set[str | None]) -> tuple[tuple[str, ...], Floats, bool]:
    """Return the joints, their angles in degrees, and whether the file says what unit they are in."""
    columns: dict[str, Floats] = {}
    units = set()
    for heading in table.names:
        joint = joint_name(heading)
        if heading in taken or _COUNTER.fullmatch(joint):
            continue
        try:
            values = table.numbers(heading)
        except UserError:
            if table.holds_numbers(heading):
                raise
            continue  # Notes and other words beside the angles.
        if joint in columns or heading.removesuffix(" (2)") in set(table.names) - {heading}:
            raise UserError(f"{table.file} has two columns for the same joint: {heading}. Remove one.")
        wild = np.abs(values) > LARGEST_ANGLE_DEG
        table.refuse(heading, wild, "is not an angle. Correct it, or empty the cell")
        stated = _UNIT.search(f"{heading} {table.layout.units.get(heading, '')}".strip())
        unit = (stated[1] or stated[2]).lower() if stated else ""
        units.add(unit)
        columns[joint] = np.degrees(values) if unit.startswith("rad") else values
    if set(JOINTS) <= set(columns):
        columns = {joint: columns[joint] for joint in JOINTS}  # A decoded file also has activations.
    if not columns:
        raise UserError(f"{table.file} has no joint angles. Add a column of degrees for each joint.")
    return tuple(columns), np.column_stack(list(columns.values())), "" not in units


def _refuse_repeated_times(table: Table, column: str, rows: Ints, time_s: Floats, angles_deg: Floats) -> None:
    for at in np.flatnonzero(np.diff(time_s[rows]) == 0):
        if not np.array_equal(angles_deg[rows[at]], angles_deg[rows[at + 1]], equal_nan=True):
            raise table.error_at(
                int(rows[at + 1]),
                column,
                f"repeats the time on line {table.lines[rows[at]]} of the same trial. "
                "Give each trial its own number, and save times with all their decimals",
            )


def _refuse_radians(trials: list[Trial], file: str) -> None:
    largest: dict[str, float] = {}
    for trial in trials:
        if not trial.measured.kind:
            size = float(np.abs(np.nan_to_num(trial.angles_deg)).max())
            largest[trial.person] = max(size, largest.get(trial.person, 0.0))
    for person, size in largest.items():
        if 0 < size <= tau:
            raise UserError(
                f"In {file}, no angle of {person} is larger than {size:.2f}, so they look like radians. "
                "Convert them to degrees, or end each joint's heading with _rad (_deg if they are degrees)."
            )
