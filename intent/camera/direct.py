"""`--method direct`: 12 finger angles straight from the picture, by MobileNetV2.

The method is from "Deep Learning Techniques Applied to Predict and Measure Finger Movement in Patients with
Multiple Sclerosis". `scripts/camera/train_direct.py` trains it on renders.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from intent.arrays import Floats, Image
from intent.camera.angles import FINGER_JOINTS, Measure
from intent.camera.landmarks import Sighting
from intent.camera.networks import load
from intent.camera.silhouette import SIZE_PX, WRIST_AND_FINGERS, tight_region, without_background
from intent.hand.joints import JOINTS, REST_POSE, Side, within_limits

_LEAST_FACING = 0.3
"""The cosine of the furthest that the palm may turn from the camera. The paper's camera faces the palm."""
_GUESSED = 0.1
_HIDDEN_ABOVE_DEG = 12
"""A joint that the network expects to be this far off has a weight of one half."""
_MISFRAMED = 0.15
"""The landmarks pull an unusual finger toward a usual place. This far off, as a share of the crop, they may
have cut it away."""


class Look(NamedTuple):
    angles_deg: Floats
    """(4, 3)"""
    doubts_deg: Floats
    """(4, 3) how far off the network expects each to be."""
    covered: Floats
    """(4, 3) the chance that something other than the hand shows where the bone beyond each joint lies."""
    points_px: Floats
    """(21, 2) the landmarks, with the wrist and fingers where the network saw them."""
    misframed: bool


def _facing(sighting: Sighting) -> float:
    wrist, index, little = sighting.screen[[0, 5, 17]]
    out_of_palm = np.cross(index - wrist, little - wrist) * (1 if sighting.side == "right" else -1)
    return float(-out_of_palm[2] / max(np.linalg.norm(out_of_palm), 1e-9))


def _weights(look: Look) -> Floats:
    """A joint is seen if the network is sure of it, and the bones on both its sides show."""
    covered = look.covered.copy()
    covered[:, 1:] = np.maximum(look.covered[:, 1:], look.covered[:, :-1])
    return (1 - covered) / (1 + (look.doubts_deg / _HIDDEN_ABOVE_DEG) ** 4)


class DirectMeter:
    """Landmarks only frame the hand and cut the background away; the network never sees them."""

    def __init__(self, assets: Path) -> None:
        self._network = load(assets / "direct.onnx")

    def measure(self, image: Image, sighting: Sighting) -> Measure:
        look = self.look(image, sighting.points_px, sighting.side)
        if look.misframed:
            look = self.look(image, look.points_px, sighting.side)
        pose, seen = REST_POSE.copy(), np.zeros(len(JOINTS))
        pose[FINGER_JOINTS] = look.angles_deg
        faces_camera = _facing(sighting) > _LEAST_FACING
        seen[FINGER_JOINTS] = _weights(look) if faces_camera else _GUESSED
        return Measure(within_limits(pose), seen, "" if faces_camera else "face_palm")

    def look(self, image: Image, points_px: Floats, side: Side) -> Look:
        """Read the hand that lies about these (21, 2) landmarks."""
        height, width = SIZE_PX
        region = tight_region(points_px)
        points = region.from_picture(points_px)
        crop = without_background(region.cut(image, height), (points + 0.5) * height)
        flip = 1 if side == "right" else -1
        picture = crop[:, (height - width) // 2 : (height + width) // 2][:, ::flip, ::-1].transpose(2, 0, 1)
        inputs = {"picture": np.ascontiguousarray(picture[None], np.float32)}
        (angles,), (doubts,), (joints,), (covered,) = self._network.run(None, inputs)
        own = points.copy()
        own[WRIST_AND_FINGERS] = joints * (flip, 1)
        return Look(angles, doubts, covered, region.to_picture(own), np.abs(own - points).max() > _MISFRAMED)
