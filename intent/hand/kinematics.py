"""From a pose to where the bones and landmarks are, and back.

Positions are in metres, for a right arm, in the axes of `intent.messages.Placement`: at rest the wrist is at
the origin, the forearm points along -z, the thumb is up and the palm faces -x. Negate x for a left arm.
"""

import numpy as np

from intent.arrays import Floats
from intent.hand.joints import FINGERS, JOINT_INDEX, JOINTS, REST_POSE, Pose, Side
from intent.hand.skeleton import BONE_INDEX, BONES, SHOULDER_TILT_DEG, Turn

WRIST = 0
KNUCKLES = (5, 9, 13, 17)
FINGERTIPS = (4, 8, 12, 16, 20)
"""Landmark numbers, from the thumb to the little finger. They lie on the skin, at the very tip."""

_HAND = BONE_INDEX["hand"]
_THUMB = BONE_INDEX["thumb_metacarpal"]
_IDENTITY = np.eye(4)


def _cross_matrices(axes: Floats) -> Floats:
    matrices = np.zeros((*axes.shape[:-1], 4, 4))
    matrices[..., :3, :3] = np.cross(np.eye(3), axes[..., None, :])
    return matrices


def _turn_slot(slot: int) -> tuple[Floats, Floats, Floats]:
    """Return each bone's nth turn, as (24, bones) radians per degree and Rodrigues' two matrices."""
    idle = Turn(JOINTS[0], (0.0, 0.0, 0.0), 0.0)
    turns = [bone.turns[slot] if slot < len(bone.turns) else idle for bone in BONES]
    gains = np.zeros((len(JOINTS), len(BONES)))
    for column, turn in enumerate(turns):
        gains[JOINT_INDEX[turn.joint], column] = np.radians(turn.share)
    cross = _cross_matrices(np.array([turn.axis for turn in turns]))
    return gains, cross, cross @ cross


def _offsets() -> Floats:
    offsets = np.tile(_IDENTITY, (len(BONES), 1, 1))
    offsets[:, :3, 3] = [bone.offset_m for bone in BONES]
    cos, sin = np.cos(np.radians(SHOULDER_TILT_DEG)), np.sin(np.radians(SHOULDER_TILT_DEG))
    offsets[0, 1:3, 1:3] = [[cos, -sin], [sin, cos]]
    return offsets


_SLOTS = [_turn_slot(slot) for slot in range(max(len(bone.turns) for bone in BONES))]
_OFFSETS = _offsets()
_DIGIT_REACH_M = np.array([(*bone.reach_m, 1.0) for bone in BONES[_THUMB:]])[..., None]


def bone_transforms(pose: Pose) -> Floats:
    """Return (bones, 4, 4) matrices from each bone's frame to the world, or (n, bones, 4, 4) for n poses."""
    bones = _OFFSETS
    for gains, cross, cross_squared in _SLOTS:
        angles_rad = (pose @ gains)[..., None, None]
        bones = bones @ (_IDENTITY + np.sin(angles_rad) * cross + (1 - np.cos(angles_rad)) * cross_squared)
    for index in range(1, _THUMB):
        bones[..., index, :, :] = bones[..., index - 1, :, :] @ bones[..., index, :, :]
    parents = bones[..., _HAND, None, :, :]
    for first in range(_THUMB, _THUMB + 3):
        parents = bones[..., first::3, :, :] = parents @ bones[..., first::3, :, :]
    return bones


def landmarks(pose: Pose) -> Floats:
    """Return (21, 3) positions in MediaPipe's order, or (n, 21, 3) for n poses."""
    bones = bone_transforms(pose)
    batch = bones.shape[:-3]
    ends = (bones[..., _THUMB:, :3, :] @ _DIGIT_REACH_M).reshape(*batch, 5, 3, 3)
    digits = np.concatenate([bones[..., _THUMB::3, None, :3, 3], ends], axis=-2).reshape(*batch, 20, 3)
    return np.concatenate([bones[..., _HAND, None, :3, 3], digits], axis=-2)


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return unit


def _dot(first: Floats, second: Floats) -> Floats:
    products: Floats = (first * second).sum(-1)
    return products


def _palm_frame(points: Floats) -> Floats:
    """Return (..., 3, 3) rows: out of the hand's back, toward its thumb side, and toward the elbow."""
    index, little = (points[..., knuckle, :] - points[..., WRIST, :] for knuckle in (5, 17))
    back = _unit(np.cross(little, index))
    elbowward = -_unit(_unit(index) + _unit(little))
    return np.stack([back, np.cross(elbowward, back), elbowward], axis=-2)


_STRAIGHT = np.where(np.array(JOINTS) == "elbow_flex", REST_POSE, 0.0)
_PALM_AT_ZERO = _palm_frame(landmarks(_STRAIGHT))
_FANS_RAD = np.array([np.arctan2(bone.reach_m[1], -bone.reach_m[2]) for bone in BONES[_THUMB::3]])
_SPREAD_WITH_FLEXION = np.array(
    [BONES[BONE_INDEX[f"{finger}_proximal"]].turns[2].share for finger in FINGERS]
)
_RAYS_RAD = np.array([np.arctan2(bone.offset_m[1], -bone.offset_m[2]) for bone in BONES[_THUMB + 3 :: 3]])
_THUMB_HINGE = np.array(BONES[_THUMB + 1].turns[0].axis)
_OUT_OF_PALM = np.array([-1.0, 0.0, 0.0])
_MOST_BACKWARD_RAD = np.pi / 4


def _finger_angles_rad(fingers: Floats) -> Floats:
    """Return (..., 4, 4) MCP, abduction, PIP and DIP from (..., 4, 4, 3) points in the hand's frame."""
    bones = _unit(np.diff(fingers, axis=-2))
    along = _unit(fingers[..., 0, :] * (0.0, 1.0, 1.0))
    across = np.cross(along, _OUT_OF_PALM)
    mcp = np.arctan2(_dot(bones[..., 0, :], _OUT_OF_PALM), _dot(bones[..., 0, :], along))
    from_ray = np.arcsin(np.clip(_dot(bones[..., 0, :], across), -1, 1))
    spread = from_ray + _RAYS_RAD - _FANS_RAD[1:] - _SPREAD_WITH_FLEXION * mcp
    near, far = bones[..., :2, :], bones[..., 1:, :]
    normal = np.cross(near, far)
    bends = np.arctan2(np.linalg.norm(normal, axis=-1), _dot(near, far))
    backward = (_dot(normal, across[..., None, :]) < 0) & (bends < _MOST_BACKWARD_RAD)
    return np.concatenate([mcp[..., None], spread[..., None], np.where(backward, -bends, bends)], axis=-1)


def pose_from_landmarks(points: Floats, side: Side) -> Pose:
    """Return the finger and thumb angles of (21, 3) or (n, 21, 3) landmarks; the arm's are left at rest.

    The points may be in any right-handed axes and any unit. The angles are not clipped to their limits. MCP
    is the first phalanx's angle out of the plane of the wrist and the outer knuckles.
    """
    points = (points - points[..., WRIST, None, :]) * (1.0 if side == "right" else -1.0)
    to_hand = _palm_frame(points).swapaxes(-1, -2) @ _PALM_AT_ZERO
    batch = points.shape[:-2]
    digits = (points[..., 1:, :] @ to_hand).reshape(*batch, 5, 4, 3)
    pose = np.tile(_STRAIGHT, (*batch, 1))
    pose[..., 4:20] = np.degrees(_finger_angles_rad(digits[..., 1:, :, :])).reshape(*batch, 16)

    thumb = _unit(np.diff(digits[..., 0, :, :], axis=-2))
    pose[..., 0] = np.degrees(_FANS_RAD[0] - np.arctan2(thumb[..., 0, 1], -thumb[..., 0, 2]))
    pose[..., 1] = np.degrees(np.arcsin(np.clip(-thumb[..., 0, 0], -1, 1)))
    hinge = bone_transforms(pose)[..., _THUMB, None, :3, :3] @ _THUMB_HINGE
    near, far = thumb[..., :2, :], thumb[..., 1:, :]
    pose[..., 2:4] = np.degrees(np.arctan2(_dot(np.cross(near, far), hinge), _dot(near, far)))
    return pose
