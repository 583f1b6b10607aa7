"""A knitted sleeve, pushed up a little, that ends in a ribbed cuff."""

import numpy as np
from arm.makehuman import smoothstep
from scipy.spatial import KDTree

from intent.arrays import Floats, Ints
from intent.hand.skeleton import FOREARM_M, UPPER_ARM_M

AROUND = 32
CUFF_M = 0.03
TOP_M = FOREARM_M + UPPER_ARM_M + 0.03
LAST_WHOLE_SECTION_M = FOREARM_M + 0.15
"""Beyond this the arm's own surface is ragged."""


def _section(skin_m: Floats, z_m: float, angles: Floats) -> tuple[Floats, Floats]:
    """Return the arm's centre at `z_m`, and its smoothed radius at each angle."""
    ring = skin_m[np.abs(skin_m[:, 2] - min(z_m, LAST_WHOLE_SECTION_M)) < 0.006, :2]
    centre = (ring.min(0) + ring.max(0)) / 2
    x, y = (ring - centre).T
    nearness = np.exp(12 * np.cos(angles[:, None] - np.arctan2(y, x)))
    return centre, nearness @ np.hypot(x, y) / nearness.sum(1)


def knit(skin_m: Floats, weights: Floats, hem_m: float) -> tuple[Floats, Floats, Floats, Ints]:
    """Return positions, bone weights, (turns round, metres from the hem) coordinates and quads."""
    angles = np.linspace(0, 2 * np.pi, AROUND + 1)
    length_m = TOP_M - hem_m
    body_m = CUFF_M + (length_m - CUFF_M) * np.linspace(0.004, 1, 38) ** 1.35
    # The first rings turn under the hem, so that the cloth has a thickness.
    hem = [(0.006, -0.002), (0.0, 0.0005), (0.0005, 0.003), (0.003, 0.004), (CUFF_M - 0.003, 0.004)]
    rings = []
    for from_hem_m, ease_m in [*hem, *((along_m, 0.004) for along_m in body_m)]:
        centre, radii = _section(skin_m, hem_m + from_hem_m, angles)
        loose = smoothstep(CUFF_M - 0.003, CUFF_M + 0.016, from_hem_m)
        folds = np.sin(from_hem_m * 125 + 2.6 * np.sin(angles + from_hem_m * 23) + 1.3 * np.sin(2 * angles))
        radii = radii + ease_m + loose * (0.0032 + 0.0026 * folds * np.exp(-from_hem_m * 6))
        radii *= np.sqrt(1.001 - smoothstep(length_m - 0.07, length_m, from_hem_m) ** 2)
        x, y = centre[:, None] + radii * (np.cos(angles), np.sin(angles))
        rings.append(np.column_stack([x, y, np.full_like(x, hem_m + from_hem_m)]))
    positions = np.vstack(rings)
    _, nearest = KDTree(skin_m).query(positions, k=60)
    uvs = np.column_stack([np.tile(angles / (2 * np.pi), len(rings)), positions[:, 2] - hem_m])
    grid = np.arange(len(positions)).reshape(len(rings), -1)
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
    return positions, weights[nearest].mean(1), uvs, quads
