"""Where the eye and the light are for each framing. Neither moves during a level."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from game.render.transforms import MIRROR, frustum, looking, placed, yawed
from game.scene import AT_ORIGIN, MIDLINE_X_M, TABLE_HEIGHT_M, Framing, Scene, Vector
from intent.arrays import Floats
from intent.hand.joints import Side
from intent.hand.skeleton import FOREARM_M
from intent.messages import Placement

NARROWEST_ASPECT = 1.45
"""A narrower window shows more above and below, so that nothing at the sides is lost."""


@dataclass(frozen=True, slots=True)
class Shot:
    target_m: Vector
    distance_m: float
    yaw_deg: float
    """How far round to the left of the forearm the eye is."""
    pitch_deg: float
    field_deg: float
    """The angle from the top of the picture to the bottom."""
    lit_m: float
    """The width of the region in which things cast shadows."""
    table_height_m: float = TABLE_HEIGHT_M
    shoulder_m: Vector | None = None
    """Somewhere out of the picture for the upper arm to lead to. None leaves it upright."""
    room_pitch_deg: float | None = None
    """A hand reads best from above, where only table would be seen, so the room may be drawn from lower."""
    resting: Placement = AT_ORIGIN
    """Where a limb is put that the rules have not placed."""

    def arranged(self, scene: Scene) -> Scene:
        if self.resting == AT_ORIGIN:
            return scene
        limbs = (
            replace(each, placement=self.resting) if each.placement == AT_ORIGIN else each
            for each in scene.limbs
        )
        return replace(scene, limbs=tuple(limbs))


def _raised_at_the_elbow(angle_deg: float) -> Placement:
    angle = math.radians(angle_deg)
    wrist_m = (0.0, FOREARM_M * math.sin(angle), FOREARM_M * (1 - math.cos(angle)))
    return Placement(wrist_m, (math.sin(angle / 2), 0.0, 0.0, math.cos(angle / 2)))


SHOTS: dict[Framing, Shot] = {
    "hand": Shot((-0.014, 0.014, -0.066), 0.6, 58, 38, 29.5, 0.62, room_pitch_deg=24),
    "table": Shot(
        (-0.14, -0.045, -0.17), 0.74, 0, 38, 34, 1.0, room_pitch_deg=26, shoulder_m=(0.3, 0.0, 0.75)
    ),
    "reach": Shot(
        (-0.09, -0.025, -0.15), 0.66, 44, 30, 34, 0.9, room_pitch_deg=24, shoulder_m=(0.35, 0.05, 0.75)
    ),
    "arm": Shot((0.0, 0.222, -0.07), 0.76, 35, 7, 60, 1.2, -0.15, resting=_raised_at_the_elbow(50)),
    "elbows": Shot(
        (MIDLINE_X_M, 0.21, -0.07),
        0.8,
        0,
        7,
        57,
        1.2,
        -0.15,
        shoulder_m=(0.3, 0.0, 0.8),
        resting=_raised_at_the_elbow(50),
    ),
    "both": Shot(
        (MIDLINE_X_M, 0.0, -0.08), 0.66, 0, 31, 35, 0.9, room_pitch_deg=27, shoulder_m=(0.16, 0.0, 0.75)
    ),
    "front": Shot((0.0, 0.02, -0.1), 0.85, 0, 14, 30, 0.9, -0.2),
}


@dataclass(frozen=True, slots=True)
class Eye:
    view: Floats
    """From the scene's axes, which are a right arm's, to the eye's. It mirrors for a left arm."""
    projection: Floats


@dataclass(frozen=True, slots=True)
class Light:
    to_map: Floats
    """From the scene to the shadow map's x, y and depth, each 0 to 1."""
    toward: Floats
    span_m: float


def _direction(yaw_deg: float, pitch_deg: float) -> Floats:
    yaw, pitch = math.radians(yaw_deg), math.radians(pitch_deg)
    return np.array([-math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])


def seen_from(side: Side) -> Floats:
    """Return the matrix from the scene's axes to those of a patient who lacks that side."""
    return MIRROR if side == "left" else np.eye(4)


@lru_cache(maxsize=8)
def eye_for(shot: Shot, side: Side, aspect: float) -> Eye:
    target_m = np.array(shot.target_m)
    view = looking(target_m + shot.distance_m * _direction(shot.yaw_deg, shot.pitch_deg), target_m)
    up = math.tan(math.radians(shot.field_deg / 2)) * max(1.0, NARROWEST_ASPECT / aspect)
    return Eye(seen_from(side) @ view, frustum(-up * aspect, up * aspect, -up, up))


def light_on(centre_m: Vector, span_m: float, toward: Floats) -> Light:
    view = looking(np.array(centre_m) + toward, np.array(centre_m))
    to_map = placed((0.5, 0.5, 0.5 - 1 / span_m)) @ np.diag([1 / span_m, 1 / span_m, -1 / span_m, 1.0]) @ view
    return Light(to_map, toward, span_m)


@lru_cache(maxsize=8)
def light_for(shot: Shot) -> Light:
    """Return a high light from over the viewer's inner shoulder, which falls on the palm."""
    return light_on(shot.target_m, shot.lit_m, _direction(shot.yaw_deg + 50, 54))


def room_placement(shot: Shot) -> Floats:
    """Return the matrix that puts the table under the scene, square to the viewer."""
    x, _, z = shot.target_m
    return placed((x, shot.table_height_m, z), yawed(-math.radians(shot.yaw_deg)))
