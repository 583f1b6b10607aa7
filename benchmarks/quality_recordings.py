"""The public motion-capture sets that the quality benchmarks use. docs/quality.md gives their layout."""

import argparse
from pathlib import Path

import numpy as np

from game.scoring.trial import Trial

SOUND = ("healthy", "correct")


def data_folder(description: str) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", nargs="?", type=Path, default=Path(__file__).parents[2] / "shared/data/quality"
    )
    folder: Path = parser.parse_args().data
    if not folder.is_dir():
        parser.error(f"{folder} does not exist. docs/quality.md says what it should hold.")
    return folder


def load(folder: Path) -> dict[Trial, str]:
    """Return every trial of a set, with its condition."""
    conditions = {}
    for file in sorted(folder.glob("*.npz")):
        data = dict(np.load(file))
        joints = tuple(data["channels"].tolist())
        for at, angles in enumerate(np.split(data["x"].astype(float).round(3), data["offsets"][1:-1])):
            time_s = np.arange(len(angles)) / data["fs"]
            trial = Trial(file.stem, str(data["task"][at]), str(at), time_s, joints, angles)
            conditions[trial] = str(data["condition"][at])
    return conditions
