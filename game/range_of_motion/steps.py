"""The positions that a guided measurement asks for, and the joints that each one shows well."""

from typing import NamedTuple

import numpy as np

from intent.arrays import Bools
from intent.camera.methods import ERROR_DEG
from intent.hand.joints import FINGERS, JOINT_INDEX, JOINTS, Pose
from intent.hand.movements import pose_of


class Step(NamedTuple):
    name: str
    """Its words are under `range.step` in the catalogue."""
    pose: Pose
    joints: Bools


def _joints(*endings: str) -> Bools:
    return np.array([joint.endswith(endings) for joint in JOINTS])


def _flat_with(**angles_deg: float) -> Pose:
    """Return the flat hand with its fingers together; `mcp=80` sets that joint of every finger."""
    pose = pose_of({"open": 1.0}).copy()
    for joint, angle_deg in ({"abd": 0.0} | angles_deg).items():
        names = [joint] if joint in JOINT_INDEX else [f"{finger}_{joint}" for finger in FINGERS]
        pose[[JOINT_INDEX[name] for name in names]] = angle_deg
    return pose


_THUMB = np.array([joint.startswith("thumb") for joint in JOINTS])
_BENDS = _joints("mcp", "pip", "dip") & ~_THUMB
_SPREAD = _joints("abd") & ~_THUMB

_STEPS_BY_PART = {
    "fingers": (
        Step("spread", pose_of({"open": 1.0}), _BENDS | _SPREAD | _THUMB),
        Step("together", _flat_with(thumb_cmc_flex=15, thumb_cmc_abd=0), _SPREAD | _THUMB),
        # A fist hides the fingertips, so the last joints are measured in a hook.
        Step("hook", _flat_with(pip=100, dip=70), _BENDS),
        Step("fist", pose_of({"close": 1.0}), _BENDS),
    ),
    "thumb": (
        Step(
            "thumb_across", _flat_with(thumb_cmc_flex=45, thumb_cmc_abd=35, thumb_mcp=50, thumb_ip=60), _THUMB
        ),
        Step("thumb_out", _flat_with(thumb_cmc_flex=10, thumb_cmc_abd=60), _THUMB),
    ),
    "wrist": (
        Step("toward_thumb", _flat_with(wrist_dev=20), _joints("wrist_dev")),
        Step("toward_little", _flat_with(wrist_dev=-32), _joints("wrist_dev")),
        Step("wrist_forward", _flat_with(wrist_flex=65), _joints("wrist_flex")),
        Step("wrist_back", _flat_with(wrist_flex=-60), _joints("wrist_flex")),
    ),
    "forearm": (
        Step("palm_to_camera", _flat_with(forearm_rot=80), _joints("forearm_rot")),
        Step("palm_to_you", _flat_with(forearm_rot=-80), _joints("forearm_rot")),
    ),
}


def steps_for(method: str) -> tuple[Step, ...]:
    """Return the steps for the parts that a method measures."""
    return tuple(step for part in ERROR_DEG[method] for step in _STEPS_BY_PART[part])
