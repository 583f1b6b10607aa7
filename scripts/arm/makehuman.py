"""Cuts the right arm from MakeHuman's body, and fits it to our skeleton with every angle at 0."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from intent.arrays import Floats, Ints
from intent.hand.skeleton import BONE_INDEX, BONES, FOREARM_M, ZERO_POSE_HEADS_M

METRES_PER_UNIT = 0.106
"""The body is in decimetres, and a little smaller than the skeleton."""
FULLER_FINGERS = 0.8
DIGITS = ("thumb", "index", "middle", "ring", "little")

# MakeHuman's pivots sit at the webs of the fingers and in mid-thenar. Real ones lie nearer the wrist.
KNUCKLE_SETBACK_M = 0.0105
THUMB_SETBACK_M = 0.015
THUMB_WEB_M = (-0.002, 0.039, -0.066)


@dataclass(frozen=True)
class Cage:
    """The control mesh. `quads` number the positions, and `uv_quads` the texture coordinates."""

    positions_m: Floats
    weights: Floats
    quads: Ints
    uvs: Floats
    uv_quads: Ints


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def smoothstep(start: float, end: float, values: Floats) -> Floats:
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def _read_body(folder: Path) -> tuple[Floats, Floats, dict[str, Ints]]:
    rows = {"v": [], "vt": []}
    groups = {}
    for line in (folder / "3dobjs/base.obj").read_text(encoding="utf-8").splitlines():
        kind, *fields = line.split() or [""]
        if kind in rows:
            rows[kind].append(fields)
        elif kind == "g":
            faces = groups.setdefault(fields[0], [])
        elif kind == "f":
            faces.append([corner.split("/") for corner in fields])
    positions = np.array(rows["v"], dtype=float)
    with gzip.open(folder / "targets/hands/r-hand-fingers-diameter-incr.target.gz") as file:
        shifts = np.loadtxt(file)
    positions[shifts[:, 0].astype(int)] += FULLER_FINGERS * shifts[:, 1:]
    corners = {name: np.array(faces, dtype=int) - 1 for name, faces in groups.items()}
    return positions * METRES_PER_UNIT, np.array(rows["vt"], dtype=float), corners


def _read_weights(folder: Path, count: int) -> Floats:
    ours = {"upperarm01": "upper_arm", "upperarm02": "upper_arm", "wrist": "hand"}
    ours |= {"lowerarm01": "forearm", "lowerarm02": "forearm"}
    ours |= {f"metacarpal{number}": "hand" for number in range(1, 5)}
    first = BONE_INDEX["thumb_metacarpal"]
    ours |= {f"finger{n // 3 + 1}-{n % 3 + 1}": bone.name for n, bone in enumerate(BONES[first:])}
    theirs = json.loads((folder / "rigs/standard/weights.default.json").read_bytes())["weights"]
    weights = np.zeros((count, len(BONES)))
    for name, bone in ours.items():
        for vertex, weight in theirs[f"{name}.R"]:
            weights[vertex, BONE_INDEX[bone]] += weight
    return weights


def _frame(reach: Floats, hinge: Floats) -> Floats:
    along = unit(reach)
    hinge = unit(hinge - (hinge @ along) * along)
    return np.array([along, hinge, np.cross(along, hinge)])


def _fitted(points: Floats, head: Floats, tail: Floats, hinge: Floats, name: str) -> Floats:
    """Carry points from one of the body's bones to ours, stretching them along it."""
    bone = BONES[BONE_INDEX[name]]
    reach = np.array((0.0, 0.0, -FOREARM_M) if name == "forearm" else bone.reach_m)
    our_hinge = BONES[BONE_INDEX["thumb_distal"]].turns[0].axis if "thumb" in name else (0.0, 1.0, 0.0)
    stretch = (np.linalg.norm(reach) / np.linalg.norm(tail - head), 1.0, 1.0)
    local = (points - head) @ _frame(tail - head, hinge).T * stretch
    return local @ _frame(reach, np.array(our_hinge)) + ZERO_POSE_HEADS_M[BONE_INDEX[name]]


def _spread_twist(weights: Floats, positions_m: Floats) -> None:
    """Share the forearm's weight among its three bones, by distance from the wrist."""
    from_wrist = np.clip(positions_m[:, 2] / (0.9 * FOREARM_M), 0, 1)
    whole = weights[:, BONE_INDEX["forearm"]].copy()
    for name, peak in (("forearm", 1.0), ("forearm_middle", 0.5), ("forearm_end", 0.0)):
        weights[:, BONE_INDEX[name]] = whole * np.maximum(0, 1 - 2 * np.abs(from_wrist - peak))


def _soften_thumb_web(weights: Floats, positions_m: Floats) -> None:
    """Blur the weights between thumb and index, where the skin would otherwise fold over itself."""
    nearness = np.exp(-np.square(cdist(positions_m, positions_m) / 0.011))
    blurred = nearness @ weights / nearness.sum(1, keepdims=True)
    in_web = smoothstep(0.03, 0.012, np.linalg.norm(positions_m - THUMB_WEB_M, axis=1))
    weights += in_web[:, None] * (blurred - weights)


def read_arm(folder: Path) -> Cage:
    positions, uvs, groups = _read_body(folder)
    weights = _read_weights(folder, len(positions))
    corners = groups["body"][(weights.sum(1)[groups["body"][..., 0]] > 0.6).all(1)]
    vertices, quads = np.unique(corners[..., 0], return_inverse=True)
    uv_rows, uv_quads = np.unique(corners[..., 1], return_inverse=True)
    points, weights = positions[vertices], weights[vertices] / weights[vertices].sum(1, keepdims=True)

    def joint(name: str) -> Floats:
        return positions[np.unique(groups[f"joint-r-{name}"][..., 0])].mean(0)

    wrist, elbow = joint("hand"), joint("elbow")
    palmward = unit(np.cross(joint("finger-2-1") - wrist, joint("finger-5-1") - wrist))
    ahead = unit(joint("finger-3-1") - wrist)
    thumbward = np.cross(ahead, palmward)
    wrist = wrist + 0.003 * palmward
    bones = {
        "upper_arm": (joint("shoulder"), elbow, np.cross(unit(elbow - joint("shoulder")), palmward)),
        "forearm": (elbow, wrist, thumbward),
        "hand": (wrist, joint("finger-3-1") - KNUCKLE_SETBACK_M * ahead, thumbward),
    }
    for number, digit in enumerate(DIGITS):
        chain = [joint(f"finger-{number + 1}-{place}") for place in range(1, 5)]
        setback_m = THUMB_SETBACK_M if digit == "thumb" else KNUCKLE_SETBACK_M
        chain[0] = chain[0] - setback_m * unit(chain[1] - chain[0])
        hinge = palmward + 0.25 * thumbward if digit == "thumb" else thumbward
        for place in range(3):
            name = BONES[BONE_INDEX["thumb_metacarpal"] + 3 * number + place].name
            bones[name] = (chain[place], chain[place + 1], hinge)

    fitted = sum(
        weights[:, [BONE_INDEX[name]]] * _fitted(points, *bone, name) for name, bone in bones.items()
    )
    _soften_thumb_web(weights, fitted)
    _spread_twist(weights, fitted)
    return Cage(fitted, weights, quads.reshape(-1, 4), uvs[uv_rows], uv_quads.reshape(-1, 4))
