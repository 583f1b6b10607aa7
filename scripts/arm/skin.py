"""Paints the skin's markings, which the shader turns into colour for any tone.

The four channels are brightness (0.8 is plain skin), flush, the paler skin of the palm, and nail.
"""

from pathlib import Path

import cv2
import numpy as np
from arm.makehuman import smoothstep, unit
from scipy import ndimage
from scipy.interpolate import LinearNDInterpolator, make_interp_spline
from scipy.spatial import KDTree

from intent.arrays import Floats, Image
from intent.hand.skeleton import BONE_INDEX, BONES, ZERO_POSE_HEADS_M

WIDTH_PX, HEIGHT_PX = 1536, 1024
PLAIN = 0.8
MM = 1000

# Curves are (y, z) in millimetres, on the flat hand.
PALM_LINES = (
    ((-44, -58), (-25, -64), (-5, -73), (12, -88)),
    ((33, -74), (12, -67), (-10, -55), (-30, -42)),
    ((33, -71), (14, -60), (2, -40), (0, -14)),
)
WRIST_LINES = (((-22, -6), (-8, -8), (8, -8), (22, -5)), ((-20, 1), (-8, 0), (8, 0), (20, 2)))
VEINS = (
    ((13, -80), (10, -55), (14, -25), (19, 15), (22, 80)),
    ((-9, -78), (-7, -58), (2, -42), (13, -28)),
    ((-28, -68), (-20, -48), (-14, -20), (-13, 20), (-5, 90)),
)


def packed(uvs: Floats) -> Floats:
    """Move the hand's and the arm's islands in the body's atlas to fill a texture of their own."""
    result = np.empty_like(uvs)
    is_hand = uvs[:, 1] < 0.5
    for island, left, width in ((is_hand, 0.0, 2 / 3), (~is_hand, 2 / 3, 1 / 3)):
        shares = 0.02 + 0.96 * (uvs[island] - uvs[island].min(0)) / np.ptp(uvs[island], axis=0)
        result[island] = shares * (width, 1) + (left, 0)
    return result


def _bell(distance: Floats, width: float) -> Floats:
    return np.exp(-np.square(distance / width))


def _noise(points_mm: Floats, grain_mm: float, seed: int) -> Floats:
    lattice = np.random.default_rng(seed).normal(size=(48, 48, 48))
    return ndimage.map_coordinates(
        lattice, points_mm.T / grain_mm, order=2, mode="grid-wrap", prefilter=False
    )


def _lines(points_mm: Floats, curves: tuple, width_mm: float) -> Floats:
    """Return 1 on each curve, tapering to its ends."""
    steps = np.linspace(0, 1, 400)
    ink = np.zeros(len(points_mm))
    for curve in curves:
        path = make_interp_spline(np.linspace(0, 1, len(curve)), curve, k=3)(steps)
        distance, nearest = KDTree(path).query(points_mm[:, 1:], distance_upper_bound=3 * width_mm)
        taper = np.append(np.sqrt(np.abs(np.sin(np.pi * steps))), 0)
        ink = np.maximum(ink, _bell(distance, width_mm) * taper[nearest])
    return ink


def _digit(first: int, points_mm: Floats, normals: Floats, nail: Floats) -> Floats:
    """Return (texels, 3) darkening, flush and paleness for the digit whose first bone is given."""
    along = unit(np.array(BONES[first].reach_m))
    hinge = np.array(BONES[first + 2].turns[0].axis)
    wobble = 0.5 * _noise(points_mm, 3, first)
    across = (points_mm - MM * ZERO_POSE_HEADS_M[first]) @ hinge
    base, middle, last = ((points_mm - MM * head) @ along for head in ZERO_POSE_HEADS_M[first : first + 3])
    from_tip = MM * np.linalg.norm(BONES[first + 2].reach_m) - last
    facing = normals @ np.cross(hinge, along)
    pad, back = smoothstep(-0.35, 0.45, facing), smoothstep(0.1, 0.8, -facing)

    dark = np.zeros(len(points_mm))
    for joint, reach_mm in ((middle, 5.5), (last, 3.2)):
        wrinkles = np.cos((joint * (1 + np.square(across / 9)) + wobble) * np.pi / 2.1) ** 6
        dark += back * _bell(joint, reach_mm) * (0.05 + 0.17 * wrinkles)
    for crease in (base - 20, middle - 0.9, middle + 1.1, last + 1):
        dark += 0.11 * pad * _bell(crease + 0.6 * wobble, 0.55)
    dark += 0.2 * 4 * nail * (1 - nail) - 0.22 * nail * smoothstep(3.0, 2.0, from_tip + across**2 / 40)
    flush = back * (0.5 * _bell(middle, 8) + 0.4 * _bell(last, 6)) + 0.6 * _bell(from_tip, 15)
    moon = nail * smoothstep(11.5, 13.0, from_tip - across**2 / 9)
    return np.column_stack([dark - 0.1 * moon, flush * (1 - 0.8 * moon), pad])


def _markings(points_mm: Floats, normals: Floats, weights: Floats, nail: Floats) -> Floats:
    wandering = points_mm + np.column_stack([_noise(points_mm, 7, seed) for seed in range(3)])
    palm, back = smoothstep(-0.3, 0.55, -normals[:, 0]), smoothstep(0.1, 0.7, normals[:, 0])
    in_hand = smoothstep(14, -14, points_mm[:, 2])
    knuckles = sum(
        _bell(np.linalg.norm(points_mm[:, 1:] - MM * head[1:], axis=1), 8)
        for head in ZERO_POSE_HEADS_M[BONE_INDEX["index_proximal"] :: 3]
    )
    veins = back * _lines(wandering, VEINS, 2.2)
    lines = palm * (0.11 * _lines(wandering, PALM_LINES, 0.6) + 0.035 * _lines(wandering, PALM_LINES, 2.5))
    lines += palm * 0.045 * _lines(wandering, WRIST_LINES, 0.7)
    marks = np.column_stack(
        [
            lines + 0.06 * veins + 0.04 * back * knuckles,
            0.45 * back * knuckles + 0.3 * palm * in_hand + lines - 0.2 * veins,
            palm * (0.12 + 0.88 * in_hand),
        ]
    )
    for first in range(BONE_INDEX["thumb_metacarpal"], len(BONES), 3):
        is_thumb = first == BONE_INDEX["thumb_metacarpal"]
        share = weights[:, first + is_thumb : first + 3].sum(1)
        near = share > 0.01
        painted = _digit(first, points_mm[near], normals[near], nail[near])
        marks[near] += share[near, None] * (painted - marks[near])

    dark, flush, pale = marks.T
    mottle = (
        0.02 * _noise(points_mm, 9, 4) + 0.02 * _noise(points_mm, 2.5, 5) + 0.035 * _noise(points_mm, 0.7, 6)
    )
    flush = 0.2 + 0.8 * flush + 0.13 * _noise(points_mm, 5, 7) * (1 - nail)
    return np.column_stack([PLAIN * (1 - dark + mottle * (1 - nail)), flush, pale, nail])


def paint(
    folder: Path, uvs: Floats, body_uvs: Floats, positions_m: Floats, normals: Floats, weights: Floats
) -> Image:
    """Return the (height, width, 4) texture, given a dense mesh's values at each texture coordinate."""
    columns, rows = np.meshgrid(
        (np.arange(WIDTH_PX) + 0.5) / WIDTH_PX, (np.arange(HEIGHT_PX) + 0.5) / HEIGHT_PX
    )
    values = np.hstack([body_uvs, positions_m, normals, weights])
    texels = LinearNDInterpolator(uvs, values)(columns.ravel(), rows.ravel())
    distance, _ = KDTree(uvs).query(
        np.column_stack([columns.ravel(), rows.ravel()]), distance_upper_bound=0.015
    )
    used = np.isfinite(distance) & np.isfinite(texels[:, 0])
    body_uv, points_m, facing, shares = np.split(texels[used], [2, 5, 8], axis=1)

    mask = cv2.imread(str(folder / "textures/mpfb_fingernails.jpg"), cv2.IMREAD_GRAYSCALE)[::-1] / 255
    nail = ndimage.map_coordinates(ndimage.gaussian_filter(mask, 1.0), body_uv.T[::-1] * len(mask) - 0.5)
    marks = _markings(MM * points_m, facing, shares, smoothstep(0.4, 0.72, nail))

    texture = np.zeros((HEIGHT_PX * WIDTH_PX, 4), np.uint8)
    texture[used] = np.round(255 * np.clip(marks, 0, 1))
    nearest = ndimage.distance_transform_edt(
        ~used.reshape(HEIGHT_PX, WIDTH_PX), return_distances=False, return_indices=True
    )
    return texture.reshape(HEIGHT_PX, WIDTH_PX, 4)[tuple(nearest)]
