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
from intent.camera.methods import SEEN_ABOVE
from intent.camera.search import HandSearch
from intent.hand.kinematics import pose_from_landmarks
from intent.sources.photos import read_photo

CURLED_ABOVE_DEG = 110


def figures(angles: np.ndarray, seen: np.ndarray, labels: dict[str, np.ndarray]) -> str:
    found = np.isfinite(angles[:, 0, 0])
    angles, seen = angles[found], seen[found]
    labels = {name: column[found] for name, column in labels.items()}
    if "xyz" in labels:
        sides = np.where(labels["right"], "right", "left")
        truth = np.array([pose_from_landmarks(*each) for each in zip(labels["xyz"], sides, strict=True)])
        off = np.abs(angles - truth[:, FINGER_JOINTS])
        return (
            f"found {found.mean():6.1%}, error {off.mean():.1f}°; "
            f"{off[seen].mean():.1f}° on the {seen.mean():.0%} of joints that it takes as seen"
        )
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
        seen, palm_shown = np.zeros(angles.shape, bool), np.zeros(angles.shape[1], bool)
        for row, file in enumerate(labels["image"]):
            image = read_photo(folder / name / "images" / Path(file).name)
            if hand := hand_in_photo(search, image, "left"):
                measures = [meter.measure(image, hand) for meter in meters.values()]
                angles[:, row] = [measure.pose[FINGER_JOINTS] for measure in measures]
                seen[:, row] = [measure.seen[FINGER_JOINTS] >= SEEN_ABOVE for measure in measures]
                palm_shown[row] = not any(measure.advice for measure in measures)
        groups = labels.get("person", labels.get("block", np.arange(len(labels["image"]))))
        choosing = np.isin(groups, np.unique(groups)[::2])
        for method, measured, counted in zip(meters, angles, seen, strict=True):
            for half, rows in {
                "choosing half": choosing,
                "other half": ~choosing,
                "all": slice(None),
                f"{palm_shown.sum()} palms": palm_shown,
            }.items():
                chosen = {key: column[rows] for key, column in labels.items()}
                print(
                    f"{name:16}{method:10}{half:14}",
                    figures(measured[rows], counted[rows], chosen),
                    flush=True,
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared/data/camera")
