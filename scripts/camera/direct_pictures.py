"""The pictures of the paper's curriculum: plain, plain with the joints marked, and varied."""

from functools import cache

import cv2
import numpy as np

from intent.arrays import Floats, Image
from intent.camera.angles import FINGER_JOINTS
from intent.camera.regions import Region
from intent.camera.silhouette import SIDE_PX, outline, tight_region
from scripts.camera import rooms
from scripts.camera.poses import random_pose
from scripts.camera.shards import BATCH, Examples
from scripts.camera.shots import Shot, frontal_shot, turn_for
from scripts.camera.sightings import jittered
from scripts.camera.studio import Studio

Random = np.random.Generator

RENDER_PX = 224
_PAPER_SHARE = 0.85
"""The rest are everyday poses, since independent joints almost never make a flat hand or a fist."""
_PLAIN_GREY = 90
_DIGIT_COLOURS = ((255, 0, 255), (0, 0, 255), (0, 255, 0), (255, 0, 0), (0, 255, 255))


@cache
def _studio() -> Studio:
    return Studio(RENDER_PX, BATCH)


def _examples(pictures: list[Image], poses: Floats) -> Examples:
    return {"pictures": np.array(pictures), "angles": poses[:, FINGER_JOINTS.ravel()].astype(np.float32)}


def _marked(crop: Image, region: Region, points_px: Floats) -> Image:
    crop = crop.copy()
    points = ((region.from_picture(points_px) + 0.5) * SIDE_PX).astype(np.int32)
    for digit, colour in zip(points[1:].reshape(5, 4, 2), _DIGIT_COLOURS, strict=True):
        cv2.polylines(crop, [np.vstack([points[:1], digit])], False, colour, 1, cv2.LINE_AA)
        for joint, point in enumerate(digit):
            cv2.circle(crop, point, 2, np.maximum(colour, 60 * joint).tolist(), -1, cv2.LINE_AA)
    return crop


def plain_batch(random: Random) -> Examples:
    """Return one unchanging hand on grey, as (batch, side, side, 6) unmarked then marked, and its angles."""
    poses = np.array([random_pose(random, "paper") for _ in range(BATCH)])
    poses[:, 20:23] = 0
    pictures = []
    for render in _studio().draw([Shot(pose, turn_for(pose, 0, 0, 0)) for pose in poses]):
        region = tight_region(render.points_px)
        crop = region.cut(render.over(np.full((RENDER_PX, RENDER_PX, 3), _PLAIN_GREY, np.uint8)), SIDE_PX)
        pictures.append(np.dstack([crop, _marked(crop, region, render.points_px)]))
    return _examples(pictures, poses)


def varied_batch(random: Random) -> Examples:
    """Return any hands in any rooms, as (batch, side, side, 4) BGR and the outline, and their angles."""
    families = np.where(random.random(BATCH) < _PAPER_SHARE, "paper", "everyday")
    poses = np.array([random_pose(random, family) for family in families])
    pictures = []
    for render in _studio().draw([frontal_shot(random, pose) for pose in poses]):
        image = rooms.through_webcam(random, render.over(rooms.room(random, RENDER_PX, RENDER_PX)))
        # In use, the crop and the outline come from estimated landmarks, so true ones must not give hints.
        points_px = render.points_px + random.normal(0, 0.018 * RENDER_PX, (21, 2))
        region = jittered(random, tight_region(points_px), 0.02)
        pictures.append(np.dstack([region.cut(image, SIDE_PX), outline(region, points_px)]))
    return _examples(pictures, poses)
