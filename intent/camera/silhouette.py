"""The picture that `direct` is given: the hand alone, upright and as a right hand."""

import cv2
import numpy as np

from intent.arrays import Floats, Image
from intent.camera.landmarks import region_around
from intent.camera.regions import Region

SIDE_PX = 160
_CROP_PER_HAND = 1.35
_MARGIN_PX = 17
"""Wide enough to keep a finger's flesh, and a fingertip that the landmarks fall short of."""


def tight_region(points_px: Floats) -> Region:
    """Return the upright square that just holds (21, 2) landmarks."""
    upright = Region(0, 0, 1, region_around(points_px).turn_rad)
    points = upright.from_picture(points_px)
    x, y = upright.to_picture((points.min(axis=0) + points.max(axis=0)) / 2)
    return Region(x, y, _CROP_PER_HAND * max(np.ptp(points, axis=0).max(), 1.0), upright.turn_rad)


def outline(region: Region, points_px: Floats) -> Image:
    """Return a mask of the region: 255 within reach of the landmarks, and 0 on the background."""
    hull = cv2.convexHull(((region.from_picture(points_px) + 0.5) * SIDE_PX).astype(np.int32))
    mask = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    cv2.fillConvexPoly(mask, hull, 255)
    cv2.polylines(mask, [hull], True, 255, 2 * _MARGIN_PX)
    return mask
