"""EMG in the MATLAB files of Ninapro and BioPatRec, with their labels."""

import math
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from intent.arrays import Floats, Ints
from intent.calibration.cues import Labels
from intent.errors import UserError
from intent.hand.joints import FINGERS
from intent.hand.movements import REST
from intent.sources.channels import chosen_channels, numbered_channels
from intent.sources.cue_files import changes
from intent.sources.emg_limits import agreed_rate
from intent.sources.recording import EmgRecording, in_batches, parsing
from intent.tables.input_files import check_fits_in_memory

_BIOPATREC_PAUSE_S = 1.0
# Older Ninapro files do not give their rate: DB1 has 10 Otto Bock electrodes; DB2, DB3 and DB7, 12 by Delsys.
_NINAPRO_RATE_HZ = {10: 100.0, 12: 2000.0}
# Exercises A and B of Atzori et al. (2014). Their numbers differ between databases, but not their lengths.
_FINGER_EXERCISE = (
    *(f"{finger}_{way}" for finger in FINGERS for way in ("flexion", "extension")),
    *("thumb_adduction", "thumb_abduction", "thumb_flexion", "thumb_extension"),
)
_HAND_EXERCISE = (
    "thumb_up", "two fingers up", "three fingers up", "thumb_rotation", "open", "close", "point", "flat hand",
    "supination", "pronation", "supination about the little finger", "pronation about the little finger",
    "wrist_flexion", "wrist_extension", "radial_deviation", "ulnar_deviation", "close+wrist_extension",
)  # fmt: skip


class _Contents(NamedTuple):
    rate_hz: float
    time_s: Floats
    values: Floats
    labels: Labels | None


def open_matlab(path: Path, rate_hz: float | None, wanted: Sequence[str]) -> EmgRecording:
    check_fits_in_memory(path)
    path.open("rb").close()  # So that a lack of permission is not called damage.
    with parsing(path, "a Ninapro or BioPatRec file"):
        variables = _load(path)
        if "tdata" in variables:
            contents = _biopatrec(variables, path.name, rate_hz)
        elif "emg" in variables:
            contents = _ninapro(variables, path.name, rate_hz)
        else:
            raise UserError(
                f"{path.name} holds neither Ninapro's emg nor BioPatRec's recSession. Export it as CSV."
            )
        names = numbered_channels(contents.values.shape[1])
        places = chosen_channels(path.name, names, range(len(names)), wanted)
        batches = in_batches(contents.time_s, contents.values[:, places].astype(np.float64, copy=False))
    labels = contents.labels
    return EmgRecording(path.name, contents.rate_hz, [names[at] for at in places], batches, lambda: labels)


def _load(path: Path) -> dict[str, Any]:
    """A damaged file can crash scipy's reader outright, so it runs in a process of its own."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("matlab_unpacking.py")), str(path)]
    with tempfile.TemporaryFile() as arrays:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=arrays, stderr=subprocess.DEVNULL)
        if done.returncode:
            raise ValueError(done.returncode)
        arrays.seek(0)
        variables = dict(np.load(arrays))
    if "refusal" in variables:
        raise UserError(f"{path.name} {variables['refusal']}")
    return variables


def _biopatrec(session: dict[str, Any], name: str, given_hz: float | None) -> _Contents:
    """Each movement is its own recording: `nR` times, a contraction of `cT` seconds then a rest of `rT`."""
    rate_hz = agreed_rate(name, float(session["sF"]), given_hz)
    movements = [str(movement).strip() for movement in np.atleast_1d(session["mov"])]
    takes = np.reshape(session["tdata"], (len(session["tdata"]), -1, len(movements)))
    within_s = np.arange(len(takes)) / rate_hz
    starts_s = np.arange(len(movements)) * (len(takes) / rate_hz + _BIOPATREC_PAUSE_S)
    hold_s, rest_s = float(session["cT"]), float(session["rT"])
    repetitions = range(min(int(session["nR"]), math.ceil(within_s[-1] / (hold_s + rest_s))))
    rows = [
        (start_s + repetition * (hold_s + rest_s) + after_s, label, repetition + 1)
        for start_s, movement in zip(starts_s, movements, strict=True)
        for repetition in repetitions
        for after_s, label in ((0.0, movement), (hold_s, REST))
    ]
    labels = Labels(*(np.array(column) for column in zip(*rows, strict=True)))
    values = takes.transpose(2, 0, 1).reshape(-1, takes.shape[1])
    return _Contents(rate_hz, np.add.outer(starts_s, within_s).ravel(), values, labels)


def _ninapro(variables: dict[str, Any], name: str, given_hz: float | None) -> _Contents:
    values = np.reshape(variables["emg"], (len(variables["emg"]), -1))
    own_hz = float(variables["frequency"]) if "frequency" in variables else None
    if own_hz is None and given_hz is None and "stimulus" in variables:
        own_hz = _NINAPRO_RATE_HZ.get(values.shape[1])
    rate_hz = agreed_rate(name, own_hz, given_hz)
    time_s = np.arange(len(values)) / rate_hz
    # The `re` columns are the prompts, moved to where the muscles were seen to start.
    codes = variables.get("restimulus", variables.get("stimulus"))
    if codes is None:
        return _Contents(rate_hz, time_s, values, None)
    counts = variables.get("rerepetition", variables.get("repetition", np.zeros(len(codes))))
    rows = min(len(time_s), len(codes), len(counts))
    codes, counts = codes[:rows].astype(np.int64), _with_the_next_movement(counts[:rows].astype(np.int64))
    new = np.flatnonzero(np.r_[True, (np.diff(codes) != 0) | (np.diff(counts) != 0)])
    first_exercise = variables.get("exercise") == 1
    exercises = {17: _HAND_EXERCISE, 12: _FINGER_EXERCISE if first_exercise else ()}
    known = dict(enumerate((REST, *exercises.get(int(codes.max()), ()))))
    labels = np.array([known.get(code, f"movement {code}") for code in codes[new].tolist()])
    return _Contents(rate_hz, time_s, values, changes(time_s[new], labels, counts[new]))


def _with_the_next_movement(repetitions: Ints) -> Ints:
    """Ninapro numbers every rest 0; give each the repetition that follows it, so that folds hold rest too."""
    moving = np.flatnonzero(repetitions)
    if not len(moving):
        return repetitions
    following = np.minimum(np.searchsorted(moving, np.arange(len(repetitions))), len(moving) - 1)
    return repetitions[moving[following]]
