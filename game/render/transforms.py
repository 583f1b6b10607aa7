"""4×4 matrices that act on column vectors."""

import math

import numpy as np

from game.scene import Quaternion, Vector
from intent.arrays import Floats

NEAR_M, FAR_M = 0.04, 12.0
MIRROR = np.diag([-1.0, 1.0, 1.0, 1.0])


def placed(position_m: Vector, orientation_xyzw: Quaternion = (0.0, 0.0, 0.0, 1.0)) -> Floats:
    x, y, z, w = orientation_xyzw
    two = 2 / (x * x + y * y + z * z + w * w)
    return np.array(
        [
            [1 - two * (y * y + z * z), two * (x * y - z * w), two * (x * z + y * w), position_m[0]],
            [two * (x * y + z * w), 1 - two * (x * x + z * z), two * (y * z - x * w), position_m[1]],
            [two * (x * z - y * w), two * (y * z + x * w), 1 - two * (x * x + y * y), position_m[2]],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def yawed(angle_rad: float) -> Quaternion:
    return (0.0, math.sin(angle_rad / 2), 0.0, math.cos(angle_rad / 2))


def looking(eye_m: Floats, target_m: Floats) -> Floats:
    """Return the matrix from the world to an upright eye's axes."""
    back = (eye_m - target_m) / np.linalg.norm(eye_m - target_m)
    right = np.array([back[2], 0.0, -back[0]]) / math.hypot(back[0], back[2])
    view = np.eye(4)
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ eye_m
    return view


def frustum(left: float, right: float, bottom: float, top: float) -> Floats:
    """Return a perspective projection, given the tangent of the angle to each edge of the picture."""
    width, height, depth = right - left, top - bottom, FAR_M - NEAR_M
    return np.array(
        [
            [2 / width, 0.0, (right + left) / width, 0.0],
            [0.0, 2 / height, (top + bottom) / height, 0.0],
            [0.0, 0.0, -(FAR_M + NEAR_M) / depth, -2 * FAR_M * NEAR_M / depth],
            [0.0, 0.0, -1.0, 0.0],
        ]
    )


def is_mirrored(matrix: Floats) -> bool:
    return bool(np.linalg.det(matrix) < 0)


def for_gl(matrix: Floats) -> bytes:
    return matrix.astype(np.float32).tobytes("F")
