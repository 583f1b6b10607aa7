"""Tags on real public data: photos of tags, photos of boards, and force-myography recordings.

docs/tags.md names each set and its origin.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from intent.learning.deformation import cross_validated
from intent.learning.validation import rms_error
from intent.sources.video import frames_of, open_video
from intent.tags.finder import grey_of, survey
from intent.tags.lens_calibration import LensCalibration

PUBLISHED_FOCAL_PX = {"calib_charuco": 452.5, "calib_chessboard_720p": 1157.0}
SAME_TAG_PX = 2.0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path(__file__).parents[2] / "shared/data/tags")
    data = parser.parse_args().data
    if not data.is_dir():
        raise SystemExit(f"{data} does not exist. docs/tags.md says where the data sets come from.")
    for folder in sorted(data.glob("tags_*")):
        reference, hits = json.loads((folder / "reference.json").read_text()), []
        for frame in frames_of(open_video(str(folder))):
            found = survey(grey_of(frame.image), thorough=True)
            for known in reference[frame.file]:
                distances = [
                    np.abs(tag.corners - known["corners"]).max() for tag in found if tag.id == known["id"]
                ]
                hits.append(min(distances, default=np.inf) < SAME_TAG_PX)
        print(f"{folder.name}: {sum(hits)} of {len(hits)} reference tags")
    for name, published_px in PUBLISHED_FOCAL_PX.items():
        calibration = LensCalibration(name, live=False)
        for frame in frames_of(open_video(str(data / name))):
            calibration.push(frame)
        focal_px = calibration.result().lens.matrix[0][0]
        print(
            f"{name}: focal length {focal_px:.1f} px, {focal_px / published_px - 1:+.1%} from {published_px}"
        )
    errors = []
    for path in sorted((data / "fmg_openmuscle").glob("*.npz")):
        with np.load(path) as recording:
            targets = recording["target"]
            guesses = cross_validated(recording["signal"], targets, float(recording["rate_hz"]))
        errors.append([rms_error(targets, guesses).mean(), targets.std(axis=0).mean()])
        print(f"{path.stem}: NRMSE {errors[-1][0]:.3f}; guessing the mean {errors[-1][1]:.3f}")
    print("Force myography: mean NRMSE {:.4f}; guessing the mean {:.3f}".format(*np.mean(errors, axis=0)))


if __name__ == "__main__":
    main()
