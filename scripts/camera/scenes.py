"""Whole webcam pictures with known hands in them, for tests and benchmarks."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from intent.arrays import Image
from intent.hand.joints import Pose, Side
from scripts.camera import rooms
from scripts.camera.shots import Look, Shot, turn_for
from scripts.camera.studio import Studio

WIDTH_PX, HEIGHT_PX = 640, 360


@dataclass(frozen=True)
class Hand:
    """A raised hand, seen from in front of its owner. Its palm faces the camera until it is rolled."""

    pose: Pose
    side: Side = "left"
    across: float = 0.5
    """Its place in the picture, from 0 at the left to 1."""
    size: float = 1.0
    roll_deg: float = 0.0
    """90 turns the little finger to the camera, and 180 the hand's back."""
    look: Look = field(default_factory=Look)


@cache
def _studio() -> Studio:
    return Studio(HEIGHT_PX)


def picture(*hands: Hand, wall: Image | None = None, light: float = 1.0, seed: int = 0) -> Image:
    """Return a frame as a webcam gives it. `light` scales the brightness; the sensor's noise stays."""
    image = np.full((HEIGHT_PX, 3 * WIDTH_PX, 3), (150, 140, 125), np.uint8)
    if wall is not None:
        image[:, WIDTH_PX : 2 * WIDTH_PX] = wall
    for hand in hands:
        turn = turn_for(hand.pose, -hand.roll_deg, 5, 0)
        render = _studio().draw(Shot(hand.pose, turn, look=hand.look, width_m=0.34 / hand.size, aim_m=0.06))
        left = round((1 + hand.across) * WIDTH_PX - HEIGHT_PX / 2)
        patch = image[:, left : left + HEIGHT_PX][:, :: 1 if hand.side == "right" else -1]
        patch[:] = render.over(patch.copy())
    return retaken(cv2.convertScaleAbs(image[:, WIDTH_PX : 2 * WIDTH_PX], alpha=light), seed)


def retaken(image: Image, seed: int) -> Image:
    """Return another frame of the same scene."""
    return rooms.with_noise(np.random.default_rng(seed), image, 2.0)
