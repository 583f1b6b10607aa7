"""Reads trials from a file or a folder of any supported format, and writes them as our own CSV."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.scoring.cleaning import FEWEST_SAMPLES, SLOWEST_RATE_HZ, median
from game.scoring.motion_capture import is_vicon_export, read_c3d, read_opensim, read_vicon
from game.scoring.trial import Trial
from game.scoring.trial_table import UNNAMED_TASK, name_key, trials_in
from intent.errors import UserError
from intent.tables.cells import letters, tidy
from intent.tables.input_files import check_is_file
from intent.tables.reading import read_table
from intent.tables.writing import table_writer

SUFFIXES = (".mot", ".csv", ".tsv", ".c3d", ".sto")
"""Of files that differ only in this, the first is read."""
MOST_FILES = 20_000
MOST_JOINTS = 500


def read_trials(path: Path) -> list[Trial]:
    """Return the trials in a file, or in a folder laid out as PERSON/TASK/TRIAL, PERSON/TRIAL or PERSON."""
    trials = _read_folder(path) if path.is_dir() else _read_file(path, tidy(path.stem), UNNAMED_TASK, "1")
    if len({joint for trial in trials for joint in trial.joints}) > MOST_JOINTS:
        raise UserError(f"{path.name} has more than {MOST_JOINTS} angles. Keep the ones that matter.")
    timed = [trial.time_s for trial in trials if len(trial.time_s) >= FEWEST_SAMPLES]
    if timed and all(median(np.diff(time_s)) > 1 / SLOWEST_RATE_HZ for time_s in timed):
        raise UserError(
            f"{path.name} has fewer than {SLOWEST_RATE_HZ:.0f} samples a second, too few to show a movement. "
            "Check that its times are in seconds, or name the column time_ms."
        )
    return spelt_as(trials, trials)


def spelt_as(trials: Sequence[Trial], others: Sequence[Trial]) -> list[Trial]:
    """Respell each person and task that differs from one in `others` only in how it was typed."""
    people = {name_key(trial.person): trial.person for trial in reversed(others)}
    tasks = {name_key(trial.task): trial.task for trial in reversed(others)}
    return [
        replace(
            trial,
            person=people.get(name_key(trial.person), trial.person),
            task=tasks.get(name_key(trial.task), trial.task),
        )
        for trial in trials
    ]


def write_trials(trials: Sequence[Trial], path: Path) -> None:
    """Write trials with how each was measured, so that the file can serve as a clinic's reference."""
    if not trials:
        raise UserError("There are no repetitions to save. Play a level first.")
    joints = list(dict.fromkeys(joint for trial in trials for joint in trial.joints))
    with table_writer(path) as write:
        for trial in trials:
            count, measured = len(trial.time_s), trial.measured
            angles = dict(zip(trial.joints, trial.angles_deg.T, strict=True))
            names = {"person": trial.person, "task": trial.task, "trial": trial.trial}
            how = {"input": measured.kind, "input_rate_hz": measured.rate_hz, "input_filter": measured.filter}
            write(
                {name: np.full(count, text) for name, text in names.items()}
                | {"time_s": trial.time_s}
                | {joint: angles.get(joint, np.full(count, np.nan)) for joint in joints}
                | {name: np.full(count, value) for name, value in how.items()}
            )


def _read_folder(folder: Path) -> list[Trial]:
    trials: list[Trial] = []
    files = []
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and path.is_file() and not hidden:
            files.append(path)
        if len(files) > MOST_FILES:
            raise UserError(f"{folder} holds more than {MOST_FILES} recordings. Choose a smaller folder.")
    if not files:
        raise UserError(f"{folder} holds no CSV, MOT, STO or C3D file. Choose another folder.")
    # Vicon keeps a trial's C3D beside its export. Read twice, it would count twice.
    one_of_each = {path.with_suffix(""): path for path in sorted(files, key=_preference, reverse=True)}
    for path in sorted(one_of_each.values()):
        person, *below = map(tidy, path.relative_to(folder).with_suffix("").parts)
        task = below.pop(0) if len(below) > 1 else UNNAMED_TASK
        trials += _read_file(path, person, task, "/".join(below) or "1")
    return trials


def _preference(path: Path) -> int:
    return SUFFIXES.index(path.suffix.lower())


def _read_file(path: Path, person: str, task: str, trial: str) -> list[Trial]:
    check_is_file(path)
    if path.suffix.lower() == ".c3d":
        recording = read_c3d(path)
    elif is_vicon_export(path):
        recording = read_vicon(path)
    else:
        table = read_table(path)
        if not any(
            letters(line) == "endheader" or line.startswith("PathFileType") for line in table.preamble
        ):
            return trials_in(table, person, task, trial)
        recording = read_opensim(table)
    return [Trial(person, task, trial, *recording)]
