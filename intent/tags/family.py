"""The printed tags: AprilTag's tag36h11 family, and which of its ids mean what."""

from functools import cache

import cv2
import numpy as np

from intent.arrays import Image

FAMILY_SIZE = 587
STICKER_IDS = tuple(range(10))
"""In pairs, from the elbow outward, so that a short stump uses the first four or six."""
STICKER_SIZE_M = 0.015
ANCHOR_ID = 100
"""The larger marker that places the virtual arm in AR. It is never read as skin."""
ANCHOR_SIZE_M = 0.04

CELLS = 8
"""Across the black square, which is what a tag's size measures."""
SQUARE = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])
"""A tag's corners in `cv2.aruco`'s order: top left, then clockwise, with y down."""


@cache
def pattern(tag_id: int) -> Image:
    """Return a tag's (10, 10) cells, 0 or 255, with the one white cell around it that finding needs."""
    family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    cells = cv2.aruco.generateImageMarker(family, tag_id, CELLS)
    return np.pad(cells, 1, constant_values=255).astype(np.uint8)
