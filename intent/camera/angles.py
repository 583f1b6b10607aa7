"""Our own step from a sighting to anatomical angles. `scripts/camera/train_angles.py` trains it."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from intent.arrays import Floats, Image
from intent.camera.forearm import turn_deg
from intent.camera.landmarks import Sighting
from intent.camera.networks import load
from intent.camera.regions import Region, network_input
from intent.hand.joints import FINGERS, JOINT_INDEX, JOINTS, REST_POSE, Pose, within_limits

_WRIST_PX = 64
_WRIST_PER_HAND = 0.8
FINGER_JOINTS = np.array(
    [[JOINT_INDEX[f"{name}_{joint}"] for joint in ("mcp", "pip", "dip")] for name in FINGERS]
)
"""(4, 3) where each finger's three bends are in a pose."""
TURN = JOINT_INDEX["forearm_rot"]
"""The network gives every angle before this one."""

# The part whose being in view shows each joint: one of the digits' 15 bones, or the forearm.
_SHOWN_BY = [0, 0, 1, 2, *(3 * finger + bone for finger in range(1, 5) for bone in (0, 0, 1, 2)), 15, 15, 15]


@dataclass(frozen=True, slots=True)
class Measure:
    pose: Pose
    seen: Floats
    """(24,) the chance that each joint is in view; 0 for one that the method does not measure."""
    advice: str = ""


def wrist_crop(image: Image, sighting: Sighting) -> Image:
    """Return a small picture of the wrist, as a right one. Landmarks say nothing of the forearm."""
    x, y = sighting.points_px[0]
    crop = Region(x, y, _WRIST_PER_HAND * sighting.region.size_px, sighting.region.turn_rad).cut(
        image, _WRIST_PX
    )
    return crop if sighting.side == "right" else np.asarray(cv2.flip(crop, 1))


class AngleMeter:
    """The default method."""

    def __init__(self, assets: Path) -> None:
        self._network = load(assets / "angles.onnx")

    def measure(self, image: Image, sighting: Sighting) -> Measure:
        mirror = np.array([1 if sighting.side == "right" else -1, 1, 1], np.float32)
        inputs = {
            "landmarks": np.array([[sighting.screen, sighting.world]], np.float32),
            "mirror": mirror[None],
            "features": sighting.features[None],
            "wrist": network_input(wrist_crop(image, sighting)),
        }
        (angles,), (forearm,), (in_view,) = self._network.run(None, inputs)
        forearm = forearm * mirror
        forearm[:, :2] = forearm[:, :2] @ sighting.region.axes.T
        pose, seen = REST_POSE.copy(), np.zeros(len(JOINTS))
        pose[:TURN], pose[TURN] = angles, turn_deg(*forearm * mirror)
        seen[: TURN + 1] = in_view[_SHOWN_BY]
        return Measure(within_limits(pose), seen)
