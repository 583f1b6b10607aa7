"""The picture that `direct` is given: the hand alone, upright and as a right hand."""

import cv2
import numpy as np

from intent.arrays import Floats, Image
from intent.camera.landmarks import region_around
from intent.camera.regions import Region

SIZE_PX = (224, 176)
"""Height and width. The thumb is not measured, so it may fall outside."""
WRIST_AND_FINGERS = [0, *range(5, 21)]
_CROP_PER_HAND = (1.55, 1.28)
"""Across and along the hand, over the height of the crop."""
_MARGIN = 0.125
"""Of the crop's height: enough to keep a finger's flesh, and a fingertip that the landmarks fall short of."""


def tight_region(points_px: Floats) -> Region:
    """Return the upright square whose middle columns just hold the wrist and fingers of (21, 2) landmarks."""
    upright = Region(0, 0, 1, region_around(points_px).turn_rad)
    points = upright.from_picture(points_px[WRIST_AND_FINGERS])
    x, y = upright.to_picture((points.min(axis=0) + points.max(axis=0)) / 2)
    return Region(x, y, max((np.ptp(points, axis=0) * _CROP_PER_HAND).max(), 1e-3), upright.turn_rad)


def without_background(crop: Image, points_px: Floats) -> Image:
    """Return the crop with 0 wherever it is out of the landmarks' reach, and nowhere else."""
    hull = cv2.convexHull(points_px.astype(np.int32))
    mask = np.zeros(crop.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, hull, 255)
    cv2.polylines(mask, [hull], True, 255, round(2 * _MARGIN * len(crop)))
    return np.asarray(cv2.copyTo(np.maximum(crop, 1), mask))
