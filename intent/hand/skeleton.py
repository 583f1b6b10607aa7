"""The bones of a right arm, as plain data.

With every angle at 0, each bone's frame is parallel to the shoulder's: the arm points along -z, the thumb
side is +y and the palm faces -x. A bone's transform in its parent is its offset, then its turns in order.
"""

import math
from typing import NamedTuple

import numpy as np

from intent.arrays import Floats
from intent.hand.joints import JOINT_INDEX, REST_POSE

Vector = tuple[float, float, float]

UPPER_ARM_M = 0.27
FOREARM_M = 0.245
FINGER_RADIUS_M = 0.0085

SHOULDER_TILT_DEG = -float(REST_POSE[JOINT_INDEX["elbow_flex"]])
"""The upper arm is fixed, turned by this about x, so that the resting forearm lies along -z."""


class Turn(NamedTuple):
    """A right-handed turn about a unit axis, by a share of one joint's angle."""

    joint: str
    axis: Vector
    share: float = 1.0


class Bone(NamedTuple):
    name: str
    parent: str | None
    offset_m: Vector
    """Where it starts, in its parent's frame."""
    reach_m: Vector
    """Where it ends, in its own frame."""
    turns: tuple[Turn, ...] = ()


_X: Vector = (1.0, 0.0, 0.0)
_Y: Vector = (0.0, 1.0, 0.0)
_Z: Vector = (0.0, 0.0, 1.0)


def _along(fan_deg: float, length: float = 1.0) -> Vector:
    """Return a vector in the palm's plane, `fan_deg` from straight ahead toward the thumb."""
    return (0.0, length * math.sin(math.radians(fan_deg)), -length * math.cos(math.radians(fan_deg)))


def _finger(name: str, knuckle_m: Vector, fan_deg: float, lengths_m: Vector) -> tuple[Bone, ...]:
    # Knuckle flexion is measured from the line through the wrist, so its axis is square to that line. The
    # lines fan out, and bending about them alone would cross the fingers; two small coupled turns, which
    # leave the measured angle as it is, keep them side by side in a fist.
    ray_deg = math.degrees(math.atan2(knuckle_m[1], -knuckle_m[2]))
    first, second, third = (_along(fan_deg, length_m) for length_m in lengths_m)
    hinge = _along(fan_deg + 90)
    knuckle_turns = (
        Turn(f"{name}_mcp", _along(ray_deg + 90)),
        Turn(f"{name}_abd", _X),
        Turn(f"{name}_mcp", _X, (0.7 * ray_deg - fan_deg) / 90),
        Turn(f"{name}_mcp", _along(fan_deg), 0.7 * ray_deg / 90),
    )
    return (
        Bone(f"{name}_proximal", "hand", knuckle_m, first, knuckle_turns),
        Bone(f"{name}_intermediate", f"{name}_proximal", first, second, (Turn(f"{name}_pip", hinge),)),
        Bone(f"{name}_distal", f"{name}_intermediate", second, third, (Turn(f"{name}_dip", hinge),)),
    )


def _thumb(base_m: Vector, fan_deg: float, lengths_m: Vector) -> tuple[Bone, ...]:
    first, second, third = (_along(fan_deg, length_m) for length_m in lengths_m)
    # The pad starts by facing the index, a little toward the palm's side, and rolls to face the fingertips as
    # the thumb comes across and away from the palm.
    pad_rad = math.radians(25)
    hinge = (-math.cos(pad_rad), *_along(fan_deg + 90, math.sin(pad_rad))[1:])
    base_turns = (
        Turn("thumb_cmc_flex", (-1.0, 0.0, 0.0)),
        Turn("thumb_cmc_abd", _along(fan_deg + 90)),
        Turn("thumb_cmc_flex", _along(fan_deg), -0.7),
        Turn("thumb_cmc_abd", _along(fan_deg), -0.7),
    )
    return (
        Bone("thumb_metacarpal", "hand", base_m, first, base_turns),
        Bone("thumb_proximal", "thumb_metacarpal", first, second, (Turn("thumb_mcp", hinge),)),
        Bone("thumb_distal", "thumb_proximal", second, third, (Turn("thumb_ip", hinge),)),
    )


_SHOULDER_M = (
    0.0,
    -UPPER_ARM_M * math.sin(math.radians(SHOULDER_TILT_DEG)),
    FOREARM_M + UPPER_ARM_M * math.cos(math.radians(SHOULDER_TILT_DEG)),
)
_HALF_FOREARM_M = _along(0, FOREARM_M / 2)
_HALF_TWIST = (Turn("forearm_rot", _Z, 0.5),)

# Parents come before their children. The forearm is three bones so that its twist is spread along it.
BONES: tuple[Bone, ...] = (
    Bone("upper_arm", None, _SHOULDER_M, _along(0, UPPER_ARM_M)),
    Bone("forearm", "upper_arm", _along(0, UPPER_ARM_M), _HALF_FOREARM_M, (Turn("elbow_flex", _X),)),
    Bone("forearm_middle", "forearm", _HALF_FOREARM_M, _HALF_FOREARM_M, _HALF_TWIST),
    Bone("forearm_end", "forearm_middle", _HALF_FOREARM_M, (0.0, 0.0, 0.0), _HALF_TWIST),
    Bone(
        "hand",
        "forearm_end",
        (0.0, 0.0, 0.0),
        _along(0, 0.093),
        (Turn("wrist_flex", _Y), Turn("wrist_dev", _X)),
    ),
    *_thumb((-0.010, 0.016, -0.022), 40, (0.043, 0.036, 0.027)),
    *_finger("index", (0.0, 0.0235, -0.092), 3, (0.039, 0.024, 0.024)),
    *_finger("middle", (0.0, 0.002, -0.093), 0, (0.044, 0.0265, 0.0255)),
    *_finger("ring", (0.0, -0.018, -0.086), -3, (0.041, 0.025, 0.025)),
    *_finger("little", (0.0, -0.036, -0.077), -7, (0.033, 0.018, 0.021)),
)
BONE_INDEX = {bone.name: index for index, bone in enumerate(BONES)}


def _zero_pose_heads() -> Floats:
    heads = np.zeros((len(BONES), 3))
    for index, bone in enumerate(BONES):
        if bone.parent:
            heads[index] = heads[BONE_INDEX[bone.parent]] + bone.offset_m
    return heads - heads[BONE_INDEX["hand"], None]


ZERO_POSE_HEADS_M = _zero_pose_heads()
"""(bones, 3) where each bone starts, from the wrist, with every angle at 0. The arm's mesh is modelled so."""
