"""What the landmark network makes of varied renders, beside what is truly in them."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from intent.arrays import Bools, Image
from intent.camera.angles import wrist_crop
from intent.camera.landmarks import LandmarkReader, region_around
from intent.camera.regions import Region, network_input
from intent.hand.skeleton import BONE_INDEX, BONES, FINGER_RADIUS_M
from scripts.camera import rooms
from scripts.camera.poses import random_pose
from scripts.camera.shards import BATCH, Examples, stacked
from scripts.camera.shots import FIRST_DIGIT_BONE, random_shot
from scripts.camera.studio import Render, Studio

Random = np.random.Generator

FAMILY_SHARES = {"everyday": 0.66, "opposed": 0.12, "stiff": 0.11, "unusual": 0.11}
SIDE_PX = 304
_DIGIT_AREAS_M2 = (
    2 * FINGER_RADIUS_M * np.linalg.norm([bone.reach_m for bone in BONES[FIRST_DIGIT_BONE:]], axis=1)
)
_LEAST_SHARE_SHOWN = 0.2
_LEAST_FOREARM_M2 = 0.0008
_FOREARM_BONES = slice(BONE_INDEX["forearm"], BONE_INDEX["hand"])


def jittered(random: Random, region: Region, spread: float) -> Region:
    """Return a region as far off as tracking leaves it; `spread` is a share of its size."""
    x, y, size, turn = random.normal(0, spread, 4) * (1, 1, 2.5, 4)
    return Region(
        region.x_px + x * region.size_px, region.y_px + y * region.size_px, region.size_px * np.exp(size),
        region.turn_rad + turn,
    )  # fmt: skip


def _seen(parts: Image, width_m: float) -> Bools:
    """Return whether each digit's bone, or one beyond it, is in view; and last whether the forearm is."""
    areas_m2 = np.bincount(parts.ravel(), minlength=256)[1 : len(BONES) + 1] * (width_m / len(parts)) ** 2
    shown = (areas_m2[FIRST_DIGIT_BONE:] > _LEAST_SHARE_SHOWN * _DIGIT_AREAS_M2).reshape(5, 3)
    digits = np.logical_or.accumulate(shown[:, ::-1], axis=1)[:, ::-1]
    return np.append(digits, areas_m2[_FOREARM_BONES].sum() > _LEAST_FOREARM_M2)


def _example(random: Random, render: Render, reader: LandmarkReader) -> Examples:
    image, parts = render.over(rooms.room(random, SIDE_PX, SIDE_PX)), render.parts()
    points_px, forearm = render.points_px, render.forearm
    if random.random() < 0.1:
        rooms.cover(random, image, parts, random.choice(points_px), 0.18 * SIDE_PX)
    image = rooms.through_webcam(random, image)
    if random.random() < 0.15:
        edge = max(
            int(points_px[0, 1] + random.uniform(-0.03, 0.2) * SIDE_PX),
            points_px[:, 1].max().astype(int) - 8,
            0,
        )
        image[edge:], parts[edge:] = 0, 0
    left = random.random() < 0.5
    if left:
        image, points_px, forearm = (
            cv2.flip(image, 1),
            (SIDE_PX, 0) + points_px * (-1, 1),
            forearm * (-1, 1, 1),
        )
    region = jittered(random, region_around(points_px), 0.03)
    sighting = reader.read(image, region)
    mirror = np.array([1 if sighting.right > 0.5 else -1, 1, 1])
    numbers = {
        "landmarks": [sighting.screen, sighting.world],
        "mirror": mirror,
        "features": sighting.features,
        "presence": sighting.presence,
        "side_right": (sighting.right > 0.5) != left,
        "miss": np.linalg.norm(sighting.screen[:, :2] - region.from_picture(points_px), axis=1).mean(),
        "pose": render.shot.pose,
        "forearm": np.column_stack([forearm[:, :2] @ region.axes, forearm[:, 2]]) * mirror,
        "seen": _seen(parts, render.shot.width_m),
    }
    wrist = np.round(255 * network_input(wrist_crop(image, sighting))[0, ::-1].transpose(1, 2, 0))
    return {name: np.array(value, np.float16) for name, value in numbers.items()} | {
        "wrist": wrist.astype(np.uint8)
    }


@cache
def _tools(networks: Path) -> tuple[Studio, LandmarkReader]:
    return Studio(SIDE_PX), LandmarkReader(networks)


def sighting_batch(networks: Path, random: Random) -> Examples:
    """Return a batch of any hands. `forearm` is in the crop's axes, mirrored as the landmarks will be."""
    studio, reader = _tools(networks)
    families = random.choice(list(FAMILY_SHARES), BATCH, p=list(FAMILY_SHARES.values()))
    shots = [random_shot(random, random_pose(random, family)) for family in families]
    return stacked([_example(random, studio.draw(shot), reader) for shot in shots])
