"""A program that writes the plain arrays of a Ninapro or BioPatRec file to standard output, as NPZ."""

import math
import sys
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import scipy.io

MOST_VALUES = 250_000_000
"""In one matrix, once unpacked: the file is compressed, so its size says little."""

_NINAPRO = ("emg", "frequency", "exercise", "stimulus", "restimulus", "repetition", "rerepetition")
_BIOPATREC = ("tdata", "sF", "cT", "rT", "nR")
_TOO_LARGE = f"holds more than {MOST_VALUES:,} values. Split it into smaller files."


def _arrays(file: BinaryIO) -> dict[str, Any]:
    """Return the arrays by name, or a `refusal` that ends a sentence about the file."""
    if scipy.io.matlab.matfile_version(file)[0] > 1:
        return {"refusal": "is in MATLAB's 7.3 format. Save it again with the -v7 flag."}
    if any(math.prod(shape) > MOST_VALUES for _, shape, _ in scipy.io.whosmat(file)):
        return {"refusal": _TOO_LARGE}
    variables = scipy.io.loadmat(file, simplify_cells=True, variable_names=("recSession", *_NINAPRO))
    session = variables.get("recSession")
    if session is None:
        return {name: variables[name] for name in _NINAPRO if name in variables}
    if np.size(session["tdata"]) > MOST_VALUES:
        return {"refusal": _TOO_LARGE}
    return {name: session[name] for name in _BIOPATREC} | {"mov": np.array(session["mov"], dtype=np.str_)}


if __name__ == "__main__":
    with Path(sys.argv[1]).open("rb") as matlab_file:
        np.savez(sys.stdout.buffer, **_arrays(matlab_file))
