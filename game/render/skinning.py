"""From a limb in a scene to the numbers that the arm's shader needs."""

from dataclasses import dataclass

import numpy as np

from game.render.transforms import MIRROR, placed
from game.scene import MIDLINE_X_M, Appearance, Limb, Vector
from intent.arrays import Floats
from intent.hand.kinematics import bone_transforms
from intent.hand.skeleton import BONE_INDEX, BONES, FOREARM_M, UPPER_ARM_M, ZERO_POSE_HEADS_M

_HAND, _FOREARM = BONE_INDEX["hand"], BONE_INDEX["forearm"]
_REACH_M = np.array([bone.reach_m for bone in BONES])[..., None]
_ACROSS_THE_BODY = placed((2 * MIDLINE_X_M, 0.0, 0.0)) @ MIRROR

# Balls that stand for the hand's flesh when working out how much sky each vertex sees.
_BALL_BONES = [_HAND, _HAND, *range(_HAND + 1, len(BONES))]
_BALL_CENTRES_M = np.array(
    [(0.0, 0.012, -0.07, 1.0), (0.0, -0.02, -0.06, 1.0)]
    + [(*np.multiply(bone.reach_m, 0.55), 1.0) for bone in BONES[_HAND + 1 :]]
)[..., None]
_BALL_RADII_M = np.array([0.02, 0.02, 0.016] + [0.0115] * (len(_BALL_BONES) - 3))
FLESH_BALLS = len(_BALL_BONES)


def _products(first: Floats, second: Floats) -> Floats:
    """Return the Hamilton product of two xyzw quaternions."""
    vector = first[3] * second[:3] + second[3] * first[:3] + np.cross(first[:3], second[:3])
    return np.append(vector, first[3] * second[3] - first[:3] @ second[:3])


def _outer_product_of_rotation() -> Floats:
    """Return the (9, 16) linear map from a rotation matrix to 4qqᵀ - I, for its quaternion q."""
    units = np.eye(4)
    conjugates = units * (-1, -1, -1, 1)
    return np.array(
        [
            [
                _products(_products(first, units[column]), second)[row]
                for first in units
                for second in conjugates
            ]
            for row in range(3)
            for column in range(3)
        ]
    )


_TO_OUTER = _outer_product_of_rotation()
_TO_OUTER = (_TO_OUTER + _TO_OUTER.reshape(9, 4, 4).swapaxes(1, 2).reshape(9, 16)) / 2
_HALF_PRODUCT = np.array([[_products(axis, unit) / 2 for unit in np.eye(4)] for axis in np.eye(4)[:3]])
_EACH = np.arange(len(BONES))


def dual_quaternions(rotations: Floats, shifts_m: Floats) -> Floats:
    """Return (bones, 8): each rigid motion's real and dual parts, xyzw."""
    outer = (rotations.reshape(-1, 9) @ _TO_OUTER).reshape(-1, 4, 4) + np.eye(4)
    # Every row is a multiple of the quaternion. The one with the largest diagonal is far from zero.
    diagonal = outer.diagonal(axis1=1, axis2=2)
    best = diagonal.argmax(1)
    real = outer[_EACH, best] / (2 * np.sqrt(diagonal[_EACH, best]))[:, None]
    dual = (shifts_m[:, :, None] * real[:, None, :]).reshape(-1, 12) @ _HALF_PRODUCT.reshape(12, 4)
    return np.hstack([real, dual])


@dataclass(frozen=True, slots=True)
class PosedLimb:
    limb: Limb
    to_world: Floats
    mirrored: bool
    shortening_m: float
    dual_quaternions: bytes
    flesh: bytes
    bone_ends_m: Floats
    """(bones, 3) each bone's far end in the scene's axes; for the upper arm, the shoulder."""


def _aim_upper_arm(bones: Floats, shoulder_m: Floats) -> None:
    """Swing the upper arm about the elbow until it points at `shoulder_m`."""
    elbow_m = bones[_FOREARM, :3, 3]
    up_arm = (shoulder_m - elbow_m) / np.linalg.norm(shoulder_m - elbow_m)
    # Two reflections make the least turn from one direction to another.
    between = up_arm + bones[0, :3, 2]
    for normal in (between / max(float(np.linalg.norm(between)), 1e-9), up_arm):
        bones[0, :3, :3] -= 2 * np.outer(normal, normal @ bones[0, :3, :3])
    bones[0, :3, 3] = elbow_m + UPPER_ARM_M * up_arm


def posed(limb: Limb, appearance: Appearance, shoulder_m: Vector | None = None) -> PosedLimb:
    """With `shoulder_m`, the upper arm leads back there wherever the forearm is carried."""
    on_show = limb.role == "picture"
    other_side = limb.side not in (None, appearance.side)
    shortening_m = 0.0 if on_show or other_side else FOREARM_M * (1 - appearance.length)
    bones = bone_transforms(limb.pose)
    size = appearance.size
    to_world = placed(limb.placement.position_m, limb.placement.orientation_xyzw) * (size, size, size, 1.0)
    if shoulder_m and limb.role == "own":
        _aim_upper_arm(bones, (shoulder_m - to_world[:3, 3]) @ to_world[:3, :3] / size**2)
    rotations, origins_m = bones[:, :3, :3], bones[:, :3, 3]
    # A telescoped forearm keeps its resting wrist where the rules expect it, and brings the elbow up to it.
    origins_m[_FOREARM:] += shortening_m * (rotations[_FOREARM, :, 2] - (0.0, 0.0, 1.0))
    shifts_m = origins_m - (rotations @ ZERO_POSE_HEADS_M[..., None])[..., 0]
    shifts_m[0] += shortening_m * (rotations[0, :, 2] - (0.0, 0.0, 1.0))

    if on_show:
        # Undo the view's mirror, so that a picture stands where and how it was placed.
        to_world = to_world @ MIRROR if (limb.side or appearance.side) == "left" else to_world
        to_world = MIRROR @ to_world if appearance.side == "left" else to_world
    elif other_side:
        to_world = _ACROSS_THE_BODY @ to_world

    flesh = (bones[_BALL_BONES] @ _BALL_CENTRES_M)[..., 0]
    flesh[:, 3] = _BALL_RADII_M
    ends_m = origins_m + (rotations @ _REACH_M)[..., 0]
    ends_m[0] = origins_m[0]
    return PosedLimb(
        limb,
        to_world,
        other_side,
        shortening_m,
        dual_quaternions(rotations, shifts_m).astype(np.float32).tobytes(),
        flesh.astype(np.float32).tobytes(),
        ends_m @ to_world[:3, :3].T + to_world[:3, 3],
    )
