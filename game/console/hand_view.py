"""Turns poses into the points from which `static/hand.js` draws an arm."""

import numpy as np

from intent.arrays import Floats
from intent.hand.joints import REST_POSE
from intent.hand.kinematics import WRIST, bone_transforms, landmarks
from intent.hand.skeleton import BONE_INDEX

_MM_PER_M = 1000


def arm_points(poses: Floats) -> list[list[int]]:
    """Return, for (n, 24) poses, x, y and z in millimetres of the 21 landmarks and then the elbow.

    The arm is a right one, with its wrist at the origin. A joint that was not measured is drawn at rest.
    """
    poses = np.where(np.isnan(poses), REST_POSE, poses)
    elbows = bone_transforms(poses)[:, BONE_INDEX["forearm"], None, :3, 3]
    points = np.concatenate([landmarks(poses), elbows], axis=1)
    points -= points[:, WRIST, None]
    rows: list[list[int]] = np.rint(_MM_PER_M * points).astype(int).reshape(len(poses), -1).tolist()
    return rows
