"""Random poses to train and test on: everyday ones, stiff ones, unusual ones, and the paper's."""

import numpy as np

from intent.arrays import Bools, Floats
from intent.camera.angles import FINGER_JOINTS
from intent.hand.joints import FINGERS, GREATEST_DEG, JOINT_INDEX, LEAST_DEG, REST_POSE, Pose, within_limits
from intent.hand.kinematics import FINGERTIPS, landmarks
from intent.hand.movements import pose_of

Random = np.random.Generator

_SPREAD = [JOINT_INDEX[f"{finger}_abd"] for finger in FINGERS]
_THUMB = slice(0, 4)
_FLEX, _DEVIATION, _TURN = (JOINT_INDEX[name] for name in ("wrist_flex", "wrist_dev", "forearm_rot"))
_GRIPS = ("open", "close", "pinch", "key_grip", "tripod", "point", "thumb_up", "combo", "thumb_rotation")
_TRIES = 8
_NEAREST_M = 0.0125
"""Between the axes of two digits that press on each other, or from a digit's axis to the palm's plane."""


def _straight(random: Random) -> Floats:
    return random.normal(0, (5, 4, 3), (4, 3)) + np.array([random.normal(5, 9), 3, 0])


def _curled(random: Random) -> Floats:
    return random.normal(0, (6, 6, 8), (4, 3)) + random.uniform((50, 88, 25), (92, 108, 70))


def _everyday_fingers(random: Random) -> Floats:
    """Return (4, 3) angles. The last joint follows the middle one, and neighbours pull on each other."""
    straight, curled = _straight(random), _curled(random)
    kind = random.choice(["counting", "closing", "apart", "hook", "shelf"], p=[0.45, 0.25, 0.14, 0.08, 0.08])
    if kind == "counting":
        amounts = np.where(random.random(4) < 0.12, random.random(4), random.random(4) < 0.5)[:, None]
    elif kind == "closing":
        lead = random.normal(0, 0.15) * np.array([1, -1, -1])
        amounts = np.clip(random.uniform(-0.3, 1.3) + random.normal(0, 0.08, (4, 1)) + lead, 0, 1)
    elif kind == "apart":
        amounts = random.random((4, 2))[:, [0, 1, 1]]
    else:
        ends = [0.1, 1, 1.2] if kind == "hook" else [1, random.choice([0.05, 0.9]), 0.1]
        amounts = random.uniform(0.4, 1) * np.array(ends)
    angles = straight + amounts * (curled - straight)
    knuckles = np.pad(angles[:, 0], 1, mode="edge")
    pull = random.uniform(0, 0.22) * np.array([0.4, 0.8, 1.2, 0.7])
    angles[:, 0] += pull * (knuckles[:-2] + knuckles[2:] - 2 * angles[:, 0])
    return angles


def _with_fingers(random: Random, fingers: Floats) -> Pose:
    """Return several poses with these fingers, each with another thumb and spread."""
    poses = np.tile(REST_POSE, (_TRIES, 1))
    poses[:, FINGER_JOINTS] = fingers
    freedom = np.clip(1 - fingers[:, 0] / 100, 0.2, 1)
    fan = random.uniform(-0.2, 1.2, (_TRIES, 1)) * (13, 2, -9, -20)
    poses[:, _SPREAD] = freedom * (fan + random.normal(0, 4, (_TRIES, 4)))
    poses[:, _THUMB] = random.uniform(LEAST_DEG[_THUMB], GREATEST_DEG[_THUMB], (_TRIES, 4))
    if random.random() < 0.7:
        across = random.uniform(0, 1) ** 1.3 * np.array([65, 20, 50, 55]) + (-18, 15, -3, -10)
        poses[:, _THUMB] = across + random.normal(0, (10, 14, 10, 16), (_TRIES, 4))
    poses[:, [_FLEX, _DEVIATION]] = random.normal((-8, -3), (28, 12))
    poses[:, _TURN] = random.uniform(-90, 90)
    return within_limits(poses)


def _everyday(random: Random) -> Pose:
    poses = _with_fingers(random, _everyday_fingers(random))
    if random.random() < 0.12:
        grip = pose_of({random.choice(_GRIPS): min(random.uniform(0, 1.5), 1)})
        poses[:, :_FLEX] = grip[:_FLEX] + random.normal(0, 4, (_TRIES, _FLEX))
    return within_limits(poses)


def _opposed(random: Random) -> Pose:
    """The thumb holds down, or pinches, one finger or two neighbours."""
    fingers = _straight(random) if random.random() < 0.6 else _everyday_fingers(random)
    held = random.integers(4)
    fingers[held : held + random.choice([1, 1, 2])] = random.uniform((30, 45, 10), (80, 105, 60))
    poses = np.concatenate([_with_fingers(random, fingers) for _ in range(2)])
    poses[:, _THUMB] = random.uniform((10, 15, 0, -5), (60, 60, 55, 60), (len(poses), 4))
    tips = landmarks(poses)[:, FINGERTIPS]
    return poses[np.argsort(np.linalg.norm(tips[:, 0] - tips[:, 1 + held], axis=1))]


def _stiff(random: Random) -> Pose:
    """An everyday pose attempted by a hand whose joints neither straighten nor bend fully."""
    least = random.uniform(0, (35, 50, 30), (4, 3)) * (random.random((4, 1)) < 0.6)
    most = least + random.uniform(10, 60, (4, 3))
    return _with_fingers(random, np.clip(_everyday_fingers(random), least, most))


def _unusual(random: Random) -> Pose:
    """Every finger joint by itself, as no healthy hand can."""
    return _with_fingers(random, random.uniform(LEAST_DEG[FINGER_JOINTS], GREATEST_DEG[FINGER_JOINTS]))


def _paper(random: Random) -> Pose:
    """The paper's ranges: each joint by itself from -10° to 100°, and 10° to either side."""
    poses = _with_fingers(random, np.zeros((4, 3)))
    poses[:, FINGER_JOINTS] = random.uniform(-10, 100, (4, 3))
    poses[:, _SPREAD] = random.uniform(-10, 10, (_TRIES, 4))
    poses[:, [_FLEX, _DEVIATION]] = random.uniform((-30, -15), (45, 15))
    return poses


FAMILIES = {"everyday": _everyday, "opposed": _opposed, "stiff": _stiff, "unusual": _unusual, "paper": _paper}


def _possible(poses: Pose) -> Bools:
    """Return which poses have no digit inside another, or inside the palm."""
    flat_wrist = np.concatenate([poses[:, :_FLEX], np.tile(REST_POSE[_FLEX:], (len(poses), 1))], axis=1)
    digits = landmarks(flat_wrist)[:, 1:].reshape(-1, 5, 4, 3)
    points = np.concatenate([digits[:, :, 1:], (digits[:, :, 1:3] + digits[:, :, 2:]) / 2], axis=2)
    first, second = np.triu_indices(5, 1)
    gaps = points[:, first, :, None] - points[:, second, None, :]
    apart = np.einsum("...i,...i", gaps, gaps).min(axis=(1, 2, 3)) > _NEAREST_M**2
    tips, knuckles = digits[:, :, 3], digits[:, 1:, 0]
    over_palm = (tips[..., 2] > knuckles[:, 1:2, 2]) & (tips[..., 1] < knuckles[:, :1, 1] + _NEAREST_M)
    return apart & ~(over_palm & (tips[..., 0] > -_NEAREST_M)).any(axis=1)


def random_pose(random: Random, family: str) -> Pose:
    while True:
        poses = FAMILIES[family](random)
        if (possible := _possible(poses)).any():
            return poses[possible.argmax()]
