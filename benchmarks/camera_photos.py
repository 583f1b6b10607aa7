"""Both camera methods on public photos of real hands. Nothing was trained on them.

    python benchmarks/camera_photos.py [FOLDER]

FOLDER holds ge2019_real, hagrid_gestures and asl_digits (see docs/camera.md), each with `images/` and a
`labels.npz` of `image` and either `xyz`, `right` and `block`, or `curled` and perhaps `person`.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from game.places import networks_folder, shipped
from intent.camera.angles import FINGER_JOINTS, AngleMeter
from intent.camera.direct import DirectMeter
from intent.camera.following import hand_in_photo
from intent.camera.search import HandSearch
from intent.hand.kinematics import pose_from_landmarks
from intent.sources.photos import read_photo

CURLED_ABOVE_DEG = 110


def figures(angles: np.ndarray, labels: dict[str, np.ndarray]) -> str:
    found = np.isfinite(angles[:, 0, 0])
    angles, labels = angles[found], {name: column[found] for name, column in labels.items()}
    if "xyz" in labels:
        sides = np.where(labels["right"], "right", "left")
        truth = np.array([pose_from_landmarks(*each) for each in zip(labels["xyz"], sides, strict=True)])
        return f"found {found.mean():6.1%}, error {np.abs(angles - truth[:, FINGER_JOINTS]).mean():.1f}°"
    total, curled = angles.sum(axis=2), labels["curled"]
    right = ((total > CURLED_ABOVE_DEG) == curled)[curled >= 0].mean()
    straight_deg = np.median(total[curled == 0])
    return f"found {found.mean():6.1%}, curl right {right:.1%}, straight reads {straight_deg:.1f}°"


def main(folder: Path) -> None:
    cv2.setNumThreads(1)
    search = HandSearch(networks_folder(), shipped("assets"))
    meters = {"landmarks": AngleMeter(shipped("assets")), "direct": DirectMeter(shipped("assets"))}
    for name in ("ge2019_real", "hagrid_gestures", "asl_digits"):
        with np.load(folder / name / "labels.npz") as stored:
            labels = dict(stored)
        angles = np.full((len(meters), len(labels["image"]), 4, 3), np.nan)
        for row, file in enumerate(labels["image"]):
            image = read_photo(folder / name / "images" / Path(file).name)
            if hand := hand_in_photo(search, image, "left"):
                angles[:, row] = [meter.measure(image, hand).pose[FINGER_JOINTS] for meter in meters.values()]
        groups = labels.get("person", labels.get("block", np.arange(len(labels["image"]))))
        choosing = np.isin(groups, np.unique(groups)[::2])
        for method, measured in zip(meters, angles, strict=True):
            for half, rows in {
                "choosing half": choosing,
                "other half": ~choosing,
                "all": slice(None),
            }.items():
                chosen = {key: column[rows] for key, column in labels.items()}
                print(f"{name:16}{method:10}{half:14}", figures(measured[rows], chosen), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared/data/camera")
