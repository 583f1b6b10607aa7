"""The arm's real surface in a pose, worked out on the CPU, for tests of what touches what."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from game.places import shipped
from game.render.skinning import posed
from game.scene import Appearance, Limb
from intent.hand.skeleton import BONES

DIGITS = ("thumb", "index", "middle", "ring", "little")

with np.load(shipped("assets") / "arm.npz") as file:
    _in_hand = file["positions"][:, 2] < 0
    POSITIONS, NORMALS, WEIGHTS, BONE_NUMBERS = (
        file[name][_in_hand] for name in ("positions", "normals", "weights", "bones")
    )
_NAMES = np.array([bone.name for bone in BONES])[BONE_NUMBERS[:, 0]]


def part(*bones):
    """Pick the vertices that mostly follow these bones."""
    return np.isin(_NAMES, bones)


def free_part(digit):
    """Pick a digit beyond the skin that it shares with its neighbours."""
    if digit == "thumb":
        return part("thumb_distal") | part("thumb_proximal") & (WEIGHTS[:, 0] > 0.85)
    return part(f"{digit}_intermediate", f"{digit}_distal") | part(f"{digit}_proximal") & (
        WEIGHTS[:, 0] > 0.9
    )


def surface(pose):
    motions = np.frombuffer(posed(Limb(pose), Appearance()).dual_quaternions, np.float32).reshape(-1, 8)
    each = motions[BONE_NUMBERS]
    signs = np.sign((each[..., :4] * each[:, :1, :4]).sum(-1))
    blend = ((WEIGHTS * signs)[..., None] * each).sum(1)
    real, dual = np.split(blend / np.linalg.norm(blend[:, :4], axis=1, keepdims=True), 2, axis=1)
    shift = 2 * (real[:, 3:] * dual[:, :3] - dual[:, 3:] * real[:, :3] + np.cross(real[:, :3], dual[:, :3]))
    turn = Rotation.from_quat(real)
    return turn.apply(POSITIONS) + shift, turn.apply(NORMALS)


def gap_mm(skin, first, second):
    """Return the least distance from one part to another, negative by how deep it sinks in."""
    points, normals = skin
    distances, nearest = KDTree(points[second]).query(points[first])
    heights = ((points[first] - points[second][nearest]) * normals[second][nearest]).sum(1)
    inside = heights < -0.8 * distances
    return 1000 * (heights[inside].min() if inside.any() else distances.min())
