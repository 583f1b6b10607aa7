"""The simulated person's forearm, wearing stickers, as a webcam would see it.

Its muscles are random bumps, not anatomy: it tests the program, and says nothing of accuracy on people.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from intent.arrays import Floats, Image
from intent.simulation.person import SINGLE_MOVEMENTS, SimulatedPerson
from intent.sources.source import Frame
from intent.tags.family import CELLS, SQUARE, STICKER_SIZE_M, pattern
from intent.tags.lens import Lens

RATE_HZ = 15.0
_RADIUS_M = 0.042
_ALONG_M, _AROUND_M = 0.028, 0.027
"""Between stickers."""
_MUSCLES = 16
_GRIP_MM, _FINGER_MM = 2.0, 1.2
"""The furthest that a movement shifts the skin."""
_UNMEANT_MM = 0.05
_SAG_MM_PER_RAD = 0.4
_TWIST_PER_M = 3.0
_PAPER_GIVE = 0.3
_SWAY_RAD = np.radians([4.0, 3.0, 3.0])
_SWAY_M = np.array([0.008, 0.005, 0.008])
_RESTUCK_M, _RESTUCK_RAD = 0.002, 0.15
_LENS_BLUR_PX = 0.8
_SENSOR_NOISE = 2.0
_TABLE_BGR, _SKIN_BGR = (92, 84, 76), np.array([138, 165, 212])
_STRIPS = 12
_CELL_PX = 12
_BATCH_FRAMES = 4


@dataclass(frozen=True)
class Setting:
    """The arm's circumstances. The default is small and close, which is cheap to draw."""

    tags: int = 10
    distance_m: float = 0.21
    size_px: tuple[int, int] = (640, 360)
    sway: float = 1.0
    """0 for an arm that is strapped down."""
    day: int = 0
    """On each later day the stickers are put on afresh, a little askew."""
    take: int = 0


class _Wander:
    """Smooth noise of unit spread, the same at any frame rate."""

    def __init__(self, random: np.random.Generator, count: int, slowest_hz: float, fastest_hz: float) -> None:
        self._speeds = 2 * np.pi * np.exp(random.uniform(np.log(slowest_hz), np.log(fastest_hz), (count, 8)))
        self._phases = random.uniform(0, 2 * np.pi, (count, 8))

    def at(self, time_s: float) -> Floats:
        return np.asarray(np.sin(self._speeds * time_s + self._phases).sum(axis=1) / 2)


def _sticker_places(seed: int, setting: Setting) -> Floats:
    """Return (tags, 4, 2) corners on the skin, along and around the arm, in metres."""
    row, side = np.divmod(np.arange(setting.tags), 2)
    centres = (row - row.mean()) * _ALONG_M + 1j * (side - 0.5) * _AROUND_M
    along, around, turn = np.random.default_rng([seed, 21, setting.day]).standard_normal((3, setting.tags))
    centres = centres + (along + 1j * around) * _RESTUCK_M / math.sqrt(2)
    corners = (
        centres[:, None] + np.exp(1j * _RESTUCK_RAD * turn)[:, None] * (SQUARE @ [1, 1j]) * STICKER_SIZE_M / 2
    )
    return np.stack([corners.real, corners.imag], axis=-1)


def _muscle_fields(anatomy: np.random.Generator, places_m: Floats) -> Floats:
    """Return how each muscle slides and lifts each corner, (muscles, tags, 4, 3), by about 1 at most."""
    middles = anatomy.uniform((-0.07, -0.025), (0.07, 0.025), (_MUSCLES, 1, 1, 2))
    widths = anatomy.uniform((0.025, 0.012), (0.06, 0.025), (_MUSCLES, 1, 1, 2))
    nearness = np.exp(-0.5 * np.square((places_m - middles) / widths).sum(axis=-1, keepdims=True))
    fields = nearness * anatomy.normal((0, 0, -0.4), (0.6, 0.35, 0.5), (_MUSCLES, 1, 1, 3))
    whole = fields[..., :2].mean(axis=2, keepdims=True)
    fields[..., :2] = whole + _PAPER_GIVE * (fields[..., :2] - whole)
    return np.asarray(fields)


def _on_arm(places_m: Floats) -> Floats:
    angle = places_m[..., 1] / _RADIUS_M
    return np.stack([places_m[..., 0], _RADIUS_M * np.sin(angle), -_RADIUS_M * np.cos(angle)], axis=-1)


@cache
def _sticker(tag_id: int, blur_cells: float) -> Image:
    """Blurred once, in linear light, so that a plain warp places it to a small part of a pixel."""
    light = np.kron(
        0.03 + 0.75 * np.pad(pattern(tag_id), 1, mode="edge") / 255, np.ones((_CELL_PX, _CELL_PX))
    )
    blurred = cv2.GaussianBlur(light, (0, 0), blur_cells * _CELL_PX)[_CELL_PX:-_CELL_PX, _CELL_PX:-_CELL_PX]
    return np.dstack([np.round(255 * np.sqrt(blurred))] * 3).astype(np.uint8)


def draw_tag(picture: Image, tag_id: int, corners: Floats) -> None:
    """Paint a tag with its white rim on a BGR picture, at (4, 2) pixel corners."""
    side_px = math.dist(corners[0], corners[1])
    left, top = np.maximum(corners.min(axis=0) - side_px / 4, 0).astype(int)
    right, bottom = np.maximum(corners.max(axis=0) + side_px / 4 + 2, 0).astype(int)
    window = picture[top:bottom, left:right]
    if window.size:
        printed = (SQUARE + 1) * CELLS * _CELL_PX / 2 + _CELL_PX - 0.5
        warp = cv2.getPerspectiveTransform(
            printed.astype(np.float32), (corners - [left, top]).astype(np.float32)
        )
        sticker = _sticker(tag_id, max(round(_LENS_BLUR_PX * CELLS / side_px, 2), 0.02))
        cv2.warpPerspective(sticker, warp, window.shape[1::-1], window, borderMode=cv2.BORDER_TRANSPARENT)


class Forearm:
    """`seed` picks the anatomy, which stays the same in every setting."""

    def __init__(self, seed: int, setting: Setting) -> None:
        self.lens = Lens.guessed(*setting.size_px)
        self._setting = setting
        anatomy, self._random = (
            np.random.default_rng([seed, 20]),
            np.random.default_rng([seed, 22, setting.take]),
        )
        places_m = _sticker_places(seed, setting)
        self._rest_m, self._fields = _on_arm(places_m), _muscle_fields(anatomy, places_m) / 1000
        recruits = anatomy.dirichlet(np.full(_MUSCLES, 0.25), len(SINGLE_MOVEMENTS))
        fingers = np.array(
            [name.startswith(("thumb", "index", "middle", "ring", "little")) for name in SINGLE_MOVEMENTS]
        )
        self._recruits_mm = (
            recruits / recruits.max(axis=1, keepdims=True) * np.where(fingers, _FINGER_MM, _GRIP_MM)[:, None]
        )
        self._sag_mm = anatomy.normal(0, _SAG_MM_PER_RAD, (3, _MUSCLES))
        self._unmeant, self._sway = (
            _Wander(self._random, _MUSCLES, 0.003, 0.5),
            _Wander(self._random, 6, 0.03, 0.3),
        )
        ends_m = places_m[..., 0].min() - 0.12, places_m[..., 0].max() + 0.02
        around_m = np.linspace(-1.35, 1.35, _STRIPS + 1) * _RADIUS_M
        self._outline_m = _on_arm(np.array([[(end_m, step_m) for end_m in ends_m] for step_m in around_m]))
        self._shades = (
            np.cos((around_m[1:] + around_m[:-1]) / 2 / _RADIUS_M)[:, None] ** 0.3 * _SKIN_BGR
        ).tolist()
        width, height = setting.size_px
        self._table = np.full((height, width, 3), _TABLE_BGR, np.uint8)
        grain = self._random.normal(128, _SENSOR_NOISE, (2 * height, width, 1))
        self._grain = grain.round().astype(np.uint8).repeat(3, axis=2)

    def corners(self, time_s: float, effort: Floats) -> Floats:
        """Return (tags, 4, 2) pixels, for an effort in each of `SINGLE_MOVEMENTS`."""
        turn = self._sway.at(time_s)[:3] * _SWAY_RAD * self._setting.sway
        # Tissue gives most at the start of a contraction.
        muscles_mm = effort * (1.3 - 0.3 * effort) @ self._recruits_mm
        muscles_mm += _UNMEANT_MM * self._unmeant.at(time_s) + turn @ self._sag_mm
        points_m = self._rest_m + np.tensordot(muscles_mm, self._fields, 1)
        points_m[..., 1] += (
            turn[0] * _TWIST_PER_M * _RADIUS_M * self._rest_m[..., 0].mean(axis=1, keepdims=True)
        )
        return self._projected(time_s, points_m)

    def picture(self, time_s: float, corners: Floats) -> Image:
        picture = self._table.copy()
        edges = self._projected(time_s, self._outline_m).round().astype(np.int32)
        for near, far, shade in zip(edges, edges[1:], self._shades, strict=False):
            cv2.fillConvexPoly(picture, np.concatenate([near, far[::-1]]), shade)
        for tag_id, quad in enumerate(corners):
            draw_tag(picture, tag_id, quad)
        top = self._random.integers(len(picture))
        cv2.addWeighted(picture, 1, self._grain[top : top + len(picture)], 1, -128, picture)
        return picture

    def _projected(self, time_s: float, points_m: Floats) -> Floats:
        sway = self._sway.at(time_s) * self._setting.sway
        position_m = sway[3:] * _SWAY_M + [0, 0, self._setting.distance_m + _RADIUS_M]
        pixels = (points_m @ cv2.Rodrigues(sway[:3] * _SWAY_RAD)[0].T + position_m) @ self.lens.arrays[0].T
        return np.asarray(pixels[..., :2] / pixels[..., 2:])


class SimulatedCamera:
    """An endless video of the person's forearm."""

    name = "the simulated arm"
    live = False
    finished = False
    start_s = 0.0
    progress = 0.0

    def __init__(self, person: SimulatedPerson, setting: Setting | None = None) -> None:
        self._person = person
        self._forearm = Forearm(person.seed, setting or Setting())
        self._next = 0

    def read(self, until_s: float) -> list[Frame]:
        end = self._next + _BATCH_FRAMES if math.isinf(until_s) else math.floor(until_s * RATE_HZ + 1e-6) + 1
        frames = []
        for time_s in (np.arange(self._next, end) / RATE_HZ).tolist():
            corners = self._forearm.corners(time_s, self._person.effort(np.array([time_s]))[0])
            frames.append(Frame(time_s, self._forearm.picture(time_s, corners)))
        self._next = max(end, self._next)
        return frames

    def close(self) -> None:
        pass
