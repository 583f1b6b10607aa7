"""The turned square of a picture that a network looks at."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from intent.arrays import Floats, Image

_BRIGHT_ENOUGH = 70
"""The mean level, of 255, to which a dim crop is raised."""
_MOST_GAIN = 8.0
_TO_SKIN = np.outer((0.75, 0.9, 1.2), (0.4, 0.3, 0.3))
_FINEST_STEP_PX = 2.5
"""A crop that would skip more pixels than this averages several, or it would keep all their noise."""


class Region(NamedTuple):
    x_px: float
    y_px: float
    size_px: float
    turn_rad: float = 0.0
    """Clockwise on the picture, from its top to the region's top."""

    @property
    def axes(self) -> Floats:
        """Columns are the region's right and down, in the picture."""
        cos, sin = math.cos(self.turn_rad), math.sin(self.turn_rad)
        return np.array([[cos, -sin], [sin, cos]])

    def to_picture(self, shares: Floats) -> Floats:
        """Return the pixels of (n, 2) points that are given from -0.5 to 0.5 across the region."""
        return shares @ (self.axes.T * self.size_px) + (self.x_px, self.y_px)

    def from_picture(self, points_px: Floats) -> Floats:
        return (points_px - (self.x_px, self.y_px)) @ (self.axes / self.size_px)

    def cut(self, image: Image, side_px: int) -> Image:
        """Return the region upright at `side_px` square, black where it lies outside the picture."""
        if self.size_px < _FINEST_STEP_PX * side_px:
            return self._sampled(image, side_px)
        fine = self._sampled(image, 2 * side_px)
        return np.asarray(cv2.resize(fine, (side_px, side_px), interpolation=cv2.INTER_AREA))

    def _sampled(self, image: Image, side_px: int) -> Image:
        step_px, half = self.size_px / side_px, (side_px - 1) / 2
        cos, sin = step_px * math.cos(self.turn_rad), step_px * math.sin(self.turn_rad)
        # OpenCV puts a pixel's centre at a whole number; here, as in the networks, its corner is.
        left, top = self.x_px - 0.5 - half * (cos - sin), self.y_px - 0.5 - half * (sin + cos)
        to_picture = np.array([[cos, -sin, left], [sin, cos, top]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(image, to_picture, (side_px, side_px), flags=flags))


def turn_toward(direction: Floats) -> float:
    """Return the turn that puts a direction in the picture at a region's top."""
    return math.atan2(direction[0], -direction[1])


def brightness(crop: Image) -> float:
    """Return the mean level, 0 to 255, of the middle of a crop."""
    quarter = len(crop) // 4
    return float(sum(cv2.mean(crop[quarter:-quarter, quarter:-quarter])) / 3)


def brightened(crop: Image, level: float) -> Image:
    """Return the crop with its `brightness` raised, if it is dim."""
    gain = min(_BRIGHT_ENOUGH / max(level, 1.0), _MOST_GAIN)
    return np.asarray(cv2.convertScaleAbs(crop, alpha=gain)) if gain > 1 else crop


def as_skin(crop: Image) -> Image:
    """Return the crop in shades of skin colour. The networks often miss a blue or green glove."""
    return np.asarray(cv2.transform(crop, _TO_SKIN))


def lifted(crop: Image) -> Image:
    """Return the crop with its shadows raised, however bright the rest of it is."""
    white = max(float(np.percentile(crop[::4, ::4], 99.5)), 255 / _MOST_GAIN)
    curve = 255 * np.sqrt(np.minimum(np.arange(256) / white, 1))
    return np.asarray(cv2.LUT(crop, curve.astype(np.uint8)))


def network_input(crop: Image) -> NDArray[np.float32]:
    """Return a BGR crop as (1, 3, side, side) RGB from 0 to 1, brightened if it is dim."""
    planes = np.array([cv2.split(brightened(crop, brightness(crop)))[::-1]], np.float32)
    planes *= 1 / 255
    return planes
