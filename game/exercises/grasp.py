"""Fingers that close on a thing and stop at its surface."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from game.exercises.staging import plus, rotated, times
from game.scene import UNTURNED, Colour, Prop, Quaternion, Shape, Vector
from intent.arrays import Floats
from intent.hand.joints import JOINT_INDEX, JOINTS, Pose
from intent.hand.kinematics import landmarks
from intent.hand.movements import pose_of
from intent.hand.skeleton import FINGER_RADIUS_M

DIGIT_JOINTS = JOINT_INDEX["wrist_flex"]
"""The joints before this one are the fingers' and the thumb's."""
_DIGIT_OF_JOINT = np.arange(DIGIT_JOINTS) // 4
_PLACE_IN_DIGIT = np.array([0, 0, 1, 2] * 5)
"""Which of a digit's three bones each joint turns."""
_STEPS = np.linspace(0, 1, 60)
_ALONG_A_BONE = np.array([0.3, 0.65, 1.0])[:, None]


@dataclass(frozen=True)
class Thing:
    """Something to hold, placed in the frame of a hand whose wrist is at rest."""

    shape: Shape
    size_m: Vector
    colour: Colour
    centre_m: Vector
    grip: str
    thumb_wide_deg: tuple[float, float, float, float]
    """The thumb's four angles while the hand is wide enough to take it."""
    thumb_shut_deg: tuple[float, float, float, float] | None = None
    """Where the thumb heads for, if not where the grip itself takes it."""
    orientation_xyzw: Quaternion = UNTURNED
    fingers_wide: tuple[str, float] = ("open", 0.7)
    """The movement, and its amount, that the fingers wait in."""

    @property
    def half_m(self) -> Vector:
        """Half its extent along each of the hand's axes."""
        x, y, z = (abs(length_m) / 2 for length_m in rotated(self.size_m, self.orientation_xyzw))
        return (x, y, z)

    def distance_m(self, points: Floats) -> Floats:
        """Return how far (..., 3) points are outside the surface; negative inside."""
        offsets, half_m = np.abs(points - self.centre_m), np.array(self.half_m)
        if self.shape in ("ball", "egg"):
            reach = np.linalg.norm(offsets / half_m, axis=-1)
            return np.asarray(np.linalg.norm(offsets, axis=-1) * (1 - 1 / np.maximum(reach, 1e-9)))
        beyond = offsets - half_m
        if self.shape in ("cup", "jug", "cylinder"):
            beyond = np.stack(
                [np.hypot(offsets[..., 0], offsets[..., 2]) - half_m[0], beyond[..., 1]], axis=-1
            )
        return np.asarray(np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0))

    def prop(self, position_m: Vector, size: float) -> Prop:
        """It is drawn to the scale of the hand, so that a larger or smaller hand still touches it."""
        return Prop(self.shape, position_m, times(self.size_m, size), self.colour, self.orientation_xyzw)

    def wrist_for(self, position_m: Vector, size: float, turn: Quaternion = UNTURNED) -> Vector:
        """Return where the wrist is when the hand, turned so, has the thing at `position_m`."""
        return plus(position_m, rotated(times(self.centre_m, -size), turn))


def clearance_m(thing: Thing, poses: Pose) -> Floats:
    """Return (..., 5, 3): the gap between the thing and the skin of each bone of each digit."""
    joints = landmarks(poses)[..., 1:, :].reshape(*poses.shape[:-1], 5, 4, 3)
    starts, bones = joints[..., :-1, :], np.diff(joints, axis=-2)
    # A fingertip's landmark is on the skin, so the last bone's axis ends a radius short of it.
    bones[..., 2, :] *= 1 - FINGER_RADIUS_M / np.linalg.norm(bones[..., 2, :], axis=-1, keepdims=True)
    points = starts[..., None, :] + _ALONG_A_BONE * bones[..., None, :]
    return np.asarray(thing.distance_m(points).min(axis=-1) - FINGER_RADIUS_M)


def _with_thumb(pose: Pose, thumb_deg: tuple[float, ...] | None) -> Pose:
    return pose if thumb_deg is None else np.concatenate([thumb_deg, pose[len(thumb_deg) :]])


@cache
def wide_and_shut(thing: Thing) -> tuple[Pose, Pose]:
    """Return the hand ready to take the thing, and the hand closed on it.

    All joints close together until a bone touches. The joints beyond it then go on, so the fingers wrap.
    """
    wide = _with_thumb(pose_of(dict([thing.fingers_wide])), thing.thumb_wide_deg)
    end, pose = _with_thumb(pose_of({thing.grip: 1.0}), thing.thumb_shut_deg), wide
    for bone in range(3):
        change = np.zeros(len(JOINTS))
        change[:DIGIT_JOINTS] = (end - pose)[:DIGIT_JOINTS] * (bone <= _PLACE_IN_DIGIT)
        touching = clearance_m(thing, pose + _STEPS[:, None] * change)[1:, :, bone:].min(axis=-1) < 0
        shares = _STEPS[np.where(touching.any(axis=0), touching.argmax(axis=0), -1)]
        change[:DIGIT_JOINTS] *= shares[_DIGIT_OF_JOINT]
        pose = pose + change
    return wide, pose


def closing_on(thing: Thing, closure: float) -> Pose:
    """Return the hand part of the way, 0 to 1, from wide to touching."""
    wide, shut = wide_and_shut(thing)
    return wide + (shut - wide) * closure
