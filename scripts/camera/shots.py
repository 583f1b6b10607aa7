"""All that goes into one picture of the arm, and random choices of it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from intent.arrays import Floats
from intent.camera.forearm import untwisted
from intent.camera.regions import Region
from intent.hand.joints import Pose
from intent.hand.kinematics import bone_transforms
from intent.hand.skeleton import BONE_INDEX, BONES, ZERO_POSE_HEADS_M

Random = np.random.Generator
Triple = tuple[float, float, float]

HAND = BONE_INDEX["hand"]
FIRST_DIGIT_BONE = BONE_INDEX["thumb_metacarpal"]
RAISED = untwisted(np.array([0.0, -1.0, 0.0]))
"""The forearm upright, as with the elbow on a table."""

_SKIN_SRGB = np.array([(246, 212, 196), (226, 178, 150), (190, 136, 100), (134, 88, 60), (66, 43, 33)]) / 255
_REACH_M = np.array([bone.reach_m for bone in BONES])
_ALONG = _REACH_M / np.maximum(np.linalg.norm(_REACH_M, axis=1, keepdims=True), 1e-9)
_WHOLE = Region(0, 0, 1)
_PALM_TO_CAMERA = np.array([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])


def skin_colour(tone: float) -> Floats:
    """Return linear RGB for a tone from 0, the lightest, to 1, the darkest."""
    steps = np.linspace(0, 1, len(_SKIN_SRGB))
    return np.array([np.interp(tone, steps, channel) for channel in _SKIN_SRGB.T]) ** 2.2


@dataclass(frozen=True)
class Look:
    """The shader's settings. Colours are linear RGB, and directions are in the camera's axes."""

    skin: Triple = tuple(skin_colour(0.3))
    pale: Triple = tuple(skin_colour(0.2))
    """The palm's skin."""
    nail: Triple = tuple(skin_colour(0.05))
    markings: float = 1.5
    gloss: float = 0.05
    plump_m: float = 0.0
    cloth: Triple = (0.1, 0.15, 0.25)
    cloth_span_m: tuple[float, float] = (0.12, 1.0)
    """The stretch above the wrist that a sleeve or a watch covers."""
    ambient: Triple = (0.4, 0.4, 0.4)
    light_directions: tuple[Triple, Triple] = ((-0.4, -0.6, -0.7), (0.7, 0.1, -0.7))
    light_colours: tuple[Triple, Triple] = ((0.6, 0.6, 0.6), (0.15, 0.15, 0.15))
    softness: float = 0.5


@dataclass(frozen=True)
class Shot:
    """A right arm before a camera, whose axes are right, down and ahead."""

    pose: Pose
    turn: Floats = field(default_factory=RAISED.copy)
    """(3, 3) from the axes of `intent.hand.kinematics` to the camera's."""
    stretches: Floats = field(default_factory=lambda: np.tile(np.eye(3), (len(BONES), 1, 1)))
    """(bones, 3, 3) how each bone's flesh differs in size from our arm's."""
    look: Look = field(default_factory=Look)
    distance_m: float = 0.5
    width_m: float = 0.27
    """How much the picture takes in at the hand."""
    aim_m: float = 0.08
    """How far along the hand from the wrist the camera points."""
    window: Region = _WHOLE
    """The part of the picture that is drawn, where the whole runs from -0.5 to 0.5."""

    def lens(self) -> Floats:
        """Return the (3, 3) matrix from a point to its depth times its place in the window, from -1 to 1."""
        to_window = 2 * self.window.axes.T / self.window.size_px
        lens = np.eye(3)
        lens[:2] = np.column_stack([to_window * self.distance_m / self.width_m, -to_window @ self.window[:2]])
        return lens

    def seen_at(self, points_m: Floats) -> Floats:
        """Return where (n, 3) points are in the window, from -0.5 to 0.5."""
        return points_m @ self.lens()[:2].T / (2 * points_m[:, 2:])

    def bones(self) -> Floats:
        """Return (bones, 4, 4) matrices from each bone's frame to the camera's."""
        bones = bone_transforms(self.pose)
        bones[:, :3, :3] = self.turn @ bones[:, :3, :3] @ self.stretches
        for index, bone in enumerate(BONES):
            if bone.parent:
                bones[index, :3, 3] = bones[BONE_INDEX[bone.parent], :3] @ (*bone.offset_m, 1)
        bones[:, :3, 3] += (0, 0, self.distance_m) - bones[HAND, :3] @ (-0.01, 0, -self.aim_m, 1)
        return bones


def skinning(bones: Floats) -> Floats:
    """Return the matrices that move the mesh's vertices."""
    matrices = bones.copy()
    matrices[:, :3, 3] -= np.einsum("bij,bj->bi", bones[:, :3, :3], ZERO_POSE_HEADS_M)
    return matrices


def digit_ends(bones: Floats) -> Floats:
    """Return (15, 2, 3): where each bone of the thumb and fingers starts and ends."""
    starts = bones[FIRST_DIGIT_BONE:, :3, 3]
    reach = np.einsum("bij,bj->bi", bones[FIRST_DIGIT_BONE:, :3, :3], _REACH_M[FIRST_DIGIT_BONE:])
    return np.stack([starts, starts + reach], axis=1)


def landmarks_m(bones: Floats) -> Floats:
    """Return (21, 3): the wrist, then each digit's joints and tip."""
    ends = digit_ends(bones).reshape(5, 3, 2, 3)
    return np.vstack([bones[HAND, :3, 3], *np.concatenate([ends[:, :1, 0], ends[:, :, 1]], axis=1)])


def _random_stretches(random: Random, spread: float) -> Floats:
    lengths = np.ones(len(BONES))
    lengths[FIRST_DIGIT_BONE:] = random.normal(1, 0.06) * random.normal(1, 0.03, 5).repeat(3)
    lengths[FIRST_DIGIT_BONE:] *= 1 + random.uniform(-spread, spread, 15)
    girths = random.normal(1, 0.06) * (1 + random.uniform(-spread, spread, len(BONES)) / 2)
    along = (lengths - girths)[:, None, None] * _ALONG[:, :, None] * _ALONG[:, None, :]
    stretches = girths[:, None, None] * np.eye(3) + along
    stretches[HAND] = np.diag(random.normal(1, (0.08, 0.06, 0.05)))
    return stretches


def _random_colour(random: Random) -> Floats:
    return np.clip(random.random() + random.normal(0, random.choice([0.03, 0.3]), 3), 0.03, 1) ** 2.2


def random_look(random: Random, tone: float | None = None) -> Look:
    """Return any skin, or one of the given tone, under any light. Given no tone, a few wear a glove."""
    gloved = tone is None and random.random() < 0.03
    tone = random.random() if tone is None else tone
    tint = random.normal(1, 0.07, 3)
    skin, pale, nail = (skin_colour(tone * share) * tint for share in (1, random.uniform(0.4, 0.9), 0.35))
    if gloved:
        skin = pale = nail = _random_colour(random)
    elif random.random() < 0.1:
        nail = _random_colour(random)
    directions = random.normal((0, -0.4, -0.7), (0.8, 0.7, 0.6), (2, 3))
    warmth = 1 + random.normal(0, 0.12, (3, 1)) * np.array([1, 0, -1.2])
    ambient, *lights = random.uniform((0.12, 0.1, 0), (0.65, 0.95, 0.4))[:, None] * warmth
    hem_m = random.choice([random.uniform(0, 0.08), random.uniform(0.08, 0.35)])
    return Look(
        skin=tuple(skin),
        pale=tuple(pale),
        nail=tuple(nail),
        markings=0.0 if gloved else random.uniform(0.6, 3),
        gloss=random.uniform(0, 0.12),
        plump_m=random.uniform(-0.0008, 0.002),
        cloth=tuple(_random_colour(random)),
        cloth_span_m=(hem_m, hem_m + 0.02 if random.random() < 0.15 else 1.0),
        ambient=tuple(ambient),
        light_directions=tuple(map(tuple, directions)),
        light_colours=tuple(map(tuple, lights)),
        softness=random.uniform(0.15, 0.9),
    )


def turn_for(pose: Pose, roll_deg: float, tilt_deg: float, lean_deg: float) -> Floats:
    """Return the turn that raises the forearm with its palm side showing, then rolls, tilts and leans it.

    A tilt brings the hand toward the camera.
    """
    forearm = _PALM_TO_CAMERA
    for turn_deg in ((0, roll_deg, 0), (tilt_deg, 0, 0), (0, 0, lean_deg)):
        forearm = cv2.Rodrigues(np.radians(turn_deg, dtype=np.float64))[0] @ forearm
    return forearm @ bone_transforms(pose)[BONE_INDEX["forearm_end"], :3, :3].T


def random_shot(random: Random, pose: Pose) -> Shot:
    """Return any hand from any side, but most often with the forearm raised and the palm showing."""
    roll_deg = random.normal(0, 30) if random.random() < 0.5 else random.uniform(-180, 180)
    tilt_deg = random.normal(8, 10) if random.random() < 0.75 else random.uniform(-25, 70)
    turn = turn_for(pose, roll_deg, tilt_deg, random.normal(0, 60))
    stretches = _random_stretches(random, 0.09)
    return Shot(pose, turn, stretches, random_look(random), 0.3 * 4 ** random.random(), 0.33, 0.05)


def frontal_shot(random: Random, pose: Pose) -> Shot:
    """Return the paper's view: the palm's side of a still forearm, with phalanges up to 20% off in size."""
    turn = turn_for(pose, random.uniform(-15, 15), 0, random.normal(0, 10))
    return Shot(pose, turn, _random_stretches(random, 0.2), random_look(random), random.uniform(0.4, 0.6))


def turned_shot(random: Random, pose: Pose) -> Shot:
    """Return the palm's side as people show it, turned and tilted by chance."""
    turn = turn_for(pose, random.normal(0, 28), random.normal(5, 12), random.normal(0, 10))
    return Shot(pose, turn, _random_stretches(random, 0.12), random_look(random), 0.3 * 3 ** random.random())
