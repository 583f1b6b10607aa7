"""A simulated webcam's view of a stump that wears the marker or ten stickers, with the true pose.

It has perspective, blur, sensor noise, JPEG, and a lens that is not quite the one that the view assumes. It
has no glare, curled paper or rolling shutter.
"""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from intent.sources.source import Frame

SIZE = (1280, 720)
MATRIX = np.array([[1040.0, 0, 643.0], [0, 1040.0, 356.0], [0, 0, 1]])
RATE_HZ = 30
RADIUS_M = 0.035
NOISE = np.random.default_rng(0).normal(0, 6, (SIZE[1] + 64, SIZE[0], 1)).astype(np.int16)
_CORNERS = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])
_FAMILY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
_CELL_PX, _FINER = 12, 3


def _tag(along_m, round_rad, size_m):
    """Axes are on the skin: x into the arm, z toward the elbow. A tag's top points to the hand."""
    flat = np.column_stack([np.zeros(4), _CORNERS * size_m / 2]) + np.array([-RADIUS_M, 0, along_m])
    return Rotation.from_rotvec([0, 0, round_rad]).apply(flat) + np.array([RADIUS_M, 0, 0])


MARKER = {100: _tag(0, 0, 0.04)}
STICKERS = {tag: _tag(0.03 * (2 - tag // 2), 0.8 * (tag % 2 - 0.5), 0.015) for tag in range(10)}


def stump_pose(time_s, sway=1.0, distance_m=0.55):
    """Return the matrix from the skin's axes to the camera's, for a stump that leans across the picture."""
    waves = sway * np.sin(2 * np.pi * time_s * np.array([0.31, 0.23, 0.4, 0.5, 0.37, 0.19]))
    facing = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])
    turn = Rotation.from_euler("zxy", [12, 15, 0] + waves[:3] * (15, 12, 14), degrees=True).as_matrix()
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_euler("z", 55, degrees=True).as_matrix() @ turn @ facing
    pose[:3, 3] = distance_m * ((-0.2, 0.11, 1.0) + waves[3:] * (0.1, 0.04, 0.09))
    return pose


def pixels_of(points_m, pose, matrix=MATRIX):
    seen = (np.atleast_2d(points_m) @ pose[:3, :3].T + pose[:3, 3]) @ np.transpose(matrix)
    return seen[:, :2] / seen[:, 2:]


def _paste(image, tag, corners_px):
    cells = np.pad(cv2.aruco.generateImageMarker(_FAMILY, tag, 8 * _CELL_PX), _CELL_PX, constant_values=255)
    low = np.maximum(corners_px.min(0) - 30, 0).astype(int)
    high = np.minimum(corners_px.max(0) + 30, SIZE).astype(int)
    source = _CORNERS * 4 * _CELL_PX + 5 * _CELL_PX - 0.5
    warp = cv2.getPerspectiveTransform(
        np.float32(source), np.float32((corners_px - low + 0.5) * _FINER - 0.5)
    )
    layers = np.dstack([30 + 0.8 * cells, np.ones(cells.shape)]).astype(np.float32)
    fine = cv2.warpPerspective(layers, warp, tuple((high - low) * _FINER))
    ink, cover = np.split(cv2.resize(fine, tuple(high - low), interpolation=cv2.INTER_AREA), 2, axis=2)
    patch = image[low[1] : high[1], low[0] : high[0]]
    patch[:] = ink + (1 - cover) * patch


def frame_of(time_s, pose, tags):
    image = np.empty((SIZE[1], SIZE[0], 3), np.uint8)
    image[:] = np.linspace((190, 196, 200), (130, 138, 146), SIZE[1]).astype(np.uint8)[:, None]
    end, elbow = pixels_of([(RADIUS_M, 0, -0.055), (RADIUS_M, 0, 0.3)], pose).astype(int)
    width_px = round(2.1 * RADIUS_M * MATRIX[0, 0] / (pose[2, 3] + RADIUS_M))
    cv2.line(image, end, elbow, (128, 158, 205), width_px, cv2.LINE_AA)
    for tag, corners_m in tags.items():
        _paste(image, tag, pixels_of(corners_m, pose))
    first_row = round(time_s * RATE_HZ) * 23 % 64
    noisy = cv2.GaussianBlur(image, (3, 3), 0.7) + NOISE[first_row : first_row + SIZE[1]]
    jpeg = cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    return Frame(time_s, cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
