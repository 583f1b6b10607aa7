"""`--method direct`: 12 finger angles straight from the picture, by MobileNetV2.

The method is from "Deep Learning Techniques Applied to Predict and Measure Finger Movement in Patients with
Multiple Sclerosis". `scripts/camera/train_direct.py` trains it on renders.
"""

from pathlib import Path

import cv2
import numpy as np

from intent.arrays import Image
from intent.camera.angles import FINGER_JOINTS, Measure
from intent.camera.landmarks import Sighting
from intent.camera.networks import load
from intent.camera.regions import network_input
from intent.camera.silhouette import SIDE_PX, outline, tight_region
from intent.hand.joints import JOINTS, REST_POSE, within_limits

_LEAST_FACING = 0.3
"""The cosine of the furthest that the palm may turn from the camera. The paper's camera faces the palm."""
_GUESSED = 0.1


def _facing(sighting: Sighting) -> float:
    wrist, index, little = sighting.screen[[0, 5, 17]]
    out_of_palm = np.cross(index - wrist, little - wrist) * (1 if sighting.side == "right" else -1)
    return float(-out_of_palm[2] / max(np.linalg.norm(out_of_palm), 1e-9))


class DirectMeter:
    """Landmarks only frame the hand and cut the background away; the network never sees them."""

    def __init__(self, assets: Path) -> None:
        self._network = load(assets / "direct.onnx")

    def measure(self, image: Image, sighting: Sighting) -> Measure:
        points_px = sighting.points_px
        region = tight_region(points_px)
        crop, mask = region.cut(image, SIDE_PX), outline(region, points_px)
        if sighting.side == "left":
            crop, mask = np.asarray(cv2.flip(crop, 1)), mask[:, ::-1]
        pose, seen = REST_POSE.copy(), np.zeros(len(JOINTS))
        pose[FINGER_JOINTS.ravel()] = self._network.run(None, {"picture": network_input(crop) * (mask > 0)})[
            0
        ][0]
        faces_camera = _facing(sighting) > _LEAST_FACING
        seen[FINGER_JOINTS] = 1.0 if faces_camera else _GUESSED
        return Measure(within_limits(pose), seen, "" if faces_camera else "face_palm")
