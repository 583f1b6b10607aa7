"""The pictures of the paper's curriculum, rendered as training goes: marked, plain, varied, then cut out."""

import math
from dataclasses import replace

import cv2
import numpy as np

from intent.arrays import Floats, Image
from intent.camera.angles import FINGER_JOINTS
from intent.camera.silhouette import tight_region, without_background
from scripts.camera import rooms
from scripts.camera.poses import random_pose
from scripts.camera.shards import Examples, stacked
from scripts.camera.shots import HAND, Shot, frontal_shot, landmarks_m, turn_for, turned_shot
from scripts.camera.sightings import jittered
from scripts.camera.studio import Render, Studio

Random = np.random.Generator

MARKED_UNTIL, PLAIN_UNTIL, MIXED_UNTIL = 0.002, 0.004, 0.02
"""Shares of the training. After the last, the background is removed."""
_MIXING_STAGES = 10
_FAMILY_SHARES = {"paper": 0.76, "everyday": 0.17, "opposed": 0.03, "stiff": 0.04}
"""Independent joints almost never make a flat hand or a fist, and people do."""
_LOOKS_PER_RENDER = 2
_FEWEST_KEPT, _MOST_KEPT = 2000, 16_000
_COVERED_SHARE, _WEATHERED_SHARE, _POOR_CAMERA_SHARE = 0.03, 0.2, 0.2
_MOST_SHIFT_PX = 4
_TIGHTER = 0.97
"""Noise on the landmarks widens the box around them."""
_DIGIT_COLOURS = ((255, 0, 255), (0, 0, 255), (0, 255, 0), (255, 0, 0), (0, 255, 255))
_CHAINS = np.array([[0, *range(knuckle, knuckle + 4)] for knuckle in range(5, 21, 4)])
"""Each finger's landmarks, from the wrist on."""
_PART_OF_BONE = np.array([0, *[1] * HAND, 2, 3, 3, 3, *range(4, 16)])
"""From `Render.parts` to the network's."""


def _marked(image: Image, points_px: Floats) -> Image:
    points = points_px.astype(np.int32)
    for digit, colour in zip(points[1:].reshape(5, 4, 2), _DIGIT_COLOURS, strict=True):
        cv2.polylines(image, [np.vstack([points[:1], digit])], False, colour, 1, cv2.LINE_AA)
        for joint, point in enumerate(digit):
            cv2.circle(image, point, 2, np.maximum(colour, 60 * joint).tolist(), -1, cv2.LINE_AA)
    return image


def _weathered(random: Random, image: Image) -> Image:
    """Real skin is blotchier and more wrinkled than ours, and real cameras sharpen and add contrast."""
    side_px = len(image)
    gains = np.full(image.shape, 128, np.uint8)
    for _ in range(random.choice([0, 15, 60])):
        centre, axes = random.uniform(0, side_px, 2), side_px * random.uniform((0.03, 0), (0.25, 0.06))
        box = (centre.astype(int), axes.astype(int), random.normal(0, 35), 0, random.uniform(40, 120))
        cv2.ellipse(gains, *box, [random.uniform(90, 135)] * 3, 1, cv2.LINE_AA)
    for cells in (random.integers(3, 12), random.integers(12, 40), random.integers(40, 110)):
        blotches = random.normal(128, 12 * random.random() ** 2, (cells, cells, 1))
        blotches = (blotches + random.normal(0, random.uniform(0, 3), (cells, cells, 3))).astype(np.uint8)
        gains = cv2.multiply(gains, cv2.resize(blotches, (side_px, side_px)), scale=1 / 128)
    image = cv2.multiply(image, gains, scale=1 / 128)
    sharpening = random.uniform(-0.3, 1.2)
    soft = cv2.GaussianBlur(image, (7, 7), random.uniform(0.8, 3))
    image = cv2.addWeighted(image, 1 + sharpening, soft, -sharpening, 0)
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    colour, contrast = random.uniform(0.5, 1.3), random.uniform(0.8, 1.7)
    level = grey[side_px // 3 : -side_px // 3, side_px // 3 : -side_px // 3].mean()
    return cv2.addWeighted(image, contrast * colour, grey, contrast * (1 - colour), level * (1 - contrast))


class Lessons:
    def __init__(self, size_px: tuple[int, int], seed: int) -> None:
        self.size_px = size_px
        self._random = np.random.default_rng(seed)
        self._side_px = size_px[0] + 2 * _MOST_SHIFT_PX
        self._studio = Studio(self._side_px, fineness=1)
        self._kept: list[Render] = []

    def batch(self, done: float, count: int) -> Examples:
        """Return BGR pictures and all that is true of them, for this point of the curriculum."""
        stage = math.ceil(_MIXING_STAGES * (done - PLAIN_UNTIL) / (MIXED_UNTIL - PLAIN_UNTIL))
        varied = count * min(max(stage, 0), _MIXING_STAGES) // _MIXING_STAGES
        examples = [self._varied(done > MIXED_UNTIL, row % _LOOKS_PER_RENDER == 0) for row in range(varied)]
        examples += [self._plain(done < MARKED_UNTIL) for _ in range(count - varied)]
        return stacked(examples)

    def _estimated(self, points: Floats, size: float) -> Floats:
        """In use, the crop and the outline come from estimated landmarks, so true ones must give no hint."""
        return points + self._random.normal(0, size * self._random.choice([0.015, 0.025, 0.045]), (21, 2))

    def _framed(self, shot: Shot) -> Render:
        points = shot.seen_at(landmarks_m(shot.bones()))
        region = jittered(
            self._random, tight_region(self._estimated(points, tight_region(points).size_px)), 0.01
        )
        window = region._replace(size_px=_TIGHTER * region.size_px * self._side_px / self.size_px[0])
        return self._studio.draw(replace(shot, window=window))

    def _plain(self, marked: bool) -> Examples:
        pose = random_pose(self._random, "paper")
        pose[20:23] = 0
        render = self._framed(Shot(pose, turn_for(pose, 0, 0, 0)))
        image = render.over(np.full((self._side_px, self._side_px, 3), 90, np.uint8))
        return self._example(render, _marked(image, render.points_px) if marked else image, render.parts())

    def _varied(self, cut_out: bool, anew: bool) -> Examples:
        random = self._random
        anew = anew or len(self._kept) < _FEWEST_KEPT
        if anew:
            family = random.choice(list(_FAMILY_SHARES), p=list(_FAMILY_SHARES.values()))
            shoot = frontal_shot if family == "paper" else turned_shot
            self._kept.append(self._framed(shoot(random, random_pose(random, family))))
            del self._kept[:-_MOST_KEPT]
        render = self._kept[-1 if anew else random.integers(len(self._kept))]
        image, parts = render.over(rooms.room(random, self._side_px, self._side_px)), render.parts()
        if random.random() < _COVERED_SHARE:
            rooms.cover(random, image, parts, random.choice(render.points_px), 0.25 * self._side_px)
        image = cv2.GaussianBlur(image, (3, 3), random.uniform(0.35, 0.8))
        if random.random() < _WEATHERED_SHARE:
            image = _weathered(random, image)
        if random.random() < _POOR_CAMERA_SHARE:
            image = rooms.through_webcam(random, image)
        else:
            # A hand is usually larger in the picture than in its crop, which evens out noise and blocks.
            image = rooms.encoded(random, rooms.exposed(random, image, most_noise=2.5), least_quality=78)
        if cut_out:
            image = without_background(image, self._estimated(render.points_px, self._side_px))
        return self._example(render, image, parts)

    def _example(self, render: Render, image: Image, parts: Image) -> Examples:
        height, width = self.size_px
        left, top = self._random.integers(2 * _MOST_SHIFT_PX + 1, size=2) + np.array(
            [(height - width) // 2, 0]
        )
        joints = (render.points_px[_CHAINS] - (left + width / 2, top + height / 2)) / height
        twice = joints.repeat(2, axis=1)
        bones = np.diff(render.points_m[_CHAINS], axis=1)
        bones[..., :2] = bones[..., :2] @ render.shot.window.axes
        return {
            "picture": image[top : top + height, left : left + width],
            "angles": render.shot.pose[FINGER_JOINTS].astype(np.float32),
            "places": ((twice[:, 1:] + twice[:, :-1]) / 2).astype(np.float32),
            "directions": (bones / np.linalg.norm(bones, axis=2, keepdims=True)).astype(np.float32),
            "parts": _PART_OF_BONE[parts[top + 2 : top + height : 4, left + 2 : left + width : 4]],
        }
