"""The 21 landmarks of one hand, from MediaPipe's landmark network (Zhang et al. 2020).

0 is the wrist, 1 to 4 the thumb, and then each finger has four: its knuckle, two joints and its tip.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from intent.arrays import Floats, Image
from intent.camera.networks import LANDMARKS, load
from intent.camera.regions import Region, as_skin, brightened, brightness, turn_toward
from intent.hand.joints import Side

SIDE_PX = 224
_DEPTH_SCALE = 0.4
"""The network gives depth in these parts of a pixel."""
_STEADY_LANDMARKS = np.array([0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18])
"""The palm and the first finger joints: a crop made from them changes little as the fingers curl."""
_ALONG_HAND = np.bincount([0, 5, 9, 13], [-1, 0.25, 0.5, 0.25], 21)
"""Weights of the landmarks that give the way from the wrist to the knuckles."""
_CROP_PER_PALM = 2.0
_SHIFT_TO_FINGERS = 0.1
_PALM_PX = slice(100, 140)
_GLOVE_ABOVE = 1.25
"""Skin of any tone is reddish. A palm this much bluer or greener wears a glove."""


@dataclass(frozen=True)
class Sighting:
    """What the network made of one region."""

    region: Region
    presence: float
    """The chance that a hand is there."""
    right: float
    """The chance that it is a right hand, if the picture is not mirrored."""
    screen: Floats
    """(21, 3) from -0.5 to 0.5 across the region: right, down, and away from the camera."""
    world: Floats
    """(21, 3) metres about the hand's middle, along the same axes."""
    features: NDArray[np.float32]
    """What the network's last layer saw. Unlike the landmarks, it holds signs of what is hidden."""
    brightness: float

    @property
    def side(self) -> Side:
        return "right" if self.right > 0.5 else "left"

    def chance_of(self, side: Side) -> float:
        return self.right if side == "right" else 1 - self.right

    @cached_property
    def points_px(self) -> Floats:
        """(21, 2) in the whole picture."""
        return self.region.to_picture(self.screen[:, :2])


def region_around(points_px: Floats) -> Region:
    """Return the crop that the network was trained to expect around (21, 2) landmarks."""
    turn = turn_toward(_ALONG_HAND @ points_px)
    axes = Region(0, 0, 1, turn).axes
    upright = points_px[_STEADY_LANDMARKS] @ axes
    least, most = upright.min(axis=0), upright.max(axis=0)
    width, height = (most - least).tolist()
    x, y = (axes @ ((least + most) / 2 - (0, _SHIFT_TO_FINGERS * height))).tolist()
    return Region(x, y, _CROP_PER_PALM * max(width, height, 1.0), turn)


class LandmarkReader:
    def __init__(self, cache: Path) -> None:
        self._network = load(LANDMARKS.path_in(cache))

    def read(self, image: Image, region: Region) -> Sighting:
        crop = region.cut(image, SIDE_PX)
        blue, green, red, _ = cv2.mean(crop[_PALM_PX, _PALM_PX])
        if max(blue, green) > _GLOVE_ABOVE * red:
            crop = as_skin(crop)
        level = brightness(crop)
        pixels = cv2.cvtColor(brightened(crop, level), cv2.COLOR_BGR2RGBA)[None]
        screen, presence, right, world, features = self._network.run(None, {"pixels": pixels})
        return Sighting(
            region,
            presence.item(),
            right.item(),
            screen.reshape(21, 3) / (SIDE_PX, SIDE_PX, SIDE_PX * _DEPTH_SCALE) - (0.5, 0.5, 0),
            world.reshape(21, 3).astype(np.float64),
            features[0],
            level,
        )
