"""Placing a known tag to a fiftieth of a pixel, by fitting its whole pattern to the picture.

The picture is warped back onto the tag's own square and explained as the pattern, plus small changes of its
eight perspective terms, plus changes of light, blur and ink spread (inverse compositional alignment, Baker
and Matthews 2004). Every inner edge counts, and what is left unexplained shows whether the tag is whole.
"""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from intent.arrays import Floats, Image
from intent.tags.family import CELLS, SQUARE, pattern

_PER_CELL = 4
_CELLS_USED = CELLS + 1  # Half of the white rim on each side: scissors may have taken the rest.
_SIDE = _PER_CELL * _CELLS_USED
_OVERSAMPLED = 2 * _SIDE
_REACH = _CELLS_USED / CELLS
_LENS_BLUR_CELLS = 0.15
_ADDED_BLUR_CELLS = 0.17
"""Both the pattern and the picture get this, so that the lens's own blur matters less."""
_MOST_STEPS = 12
_SETTLED = 0.004
"""A step this small, as a share of half the tag's width, leaves a further one lost in noise."""
_WILD_STEP = 0.5
WORST_MISFIT = 0.22
"""Beyond this, a tag is covered, or is not there."""
_LEAST_CONTRAST = 1e-3

# Blur is even-handed between black and white only in linear light. A square is near enough to sRGB's curve.
_LINEAR = ((np.arange(256) / 255) ** 2).astype(np.float32)
_STEP = 2 * _REACH / _OVERSAMPLED
_PATCH_TO_TAG = np.array([[_STEP, 0, _STEP / 2 - _REACH], [0, _STEP, _STEP / 2 - _REACH], [0, 0, 1]])
_CORNERS = np.column_stack([SQUARE, np.ones(4)]).T
_SQUARE = SQUARE.astype(np.float32)

Singles = NDArray[np.float32]


def _blurring(samples_in: int, blur_cells: float) -> Singles:
    """Return the (_SIDE, samples_in) matrix that blurs one axis of the tag and samples it."""
    inward, outward = ((np.arange(count) + 0.5) / count * _CELLS_USED for count in (samples_in, _SIDE))
    weights = np.exp(-0.5 * ((outward[:, None] - inward) / blur_cells) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


_SHRINK = _blurring(_OVERSAMPLED, _ADDED_BLUR_CELLS)
_GROW = np.ascontiguousarray(_SHRINK.T)
_CELL_MEANS = np.kron(np.eye(_CELLS_USED), np.full(_PER_CELL, 1 / _PER_CELL)).astype(np.float32)


@lru_cache(maxsize=64)
def _terms(tag_id: int) -> tuple[Singles, Singles]:
    """Return the matrix that takes a patch to its eight perspective terms and its contrast.

    Also return orthonormal rows that span all that a whole tag may look like, even curved round an arm.
    """
    fine = 16
    cells = np.kron(pattern(tag_id) / 255, np.ones((fine, fine)))[
        fine // 2 : -fine // 2, fine // 2 : -fine // 2
    ]
    sharp = cv2.GaussianBlur(cells, (0, 0), _LENS_BLUR_CELLS * fine, borderType=cv2.BORDER_REPLICATE)
    spacing = 2 * _REACH / len(sharp)
    y, x = (np.indices(sharp.shape) + 0.5) * spacing - _REACH
    down, across = np.gradient(sharp, spacing)
    outward = x * across + y * down
    perspective = [x * across, y * across, across, x * down, y * down, down, -x * outward, -y * outward]
    light = [sharp, x * sharp, y * sharp, np.ones_like(x), x, y]
    blur = [*np.gradient(across, spacing), np.gradient(down, spacing, axis=0), sharp * (1 - sharp)]
    curves = [x * x * across, y * y * across, x * x * down, y * y * down]
    shrink = _blurring(len(sharp), _ADDED_BLUR_CELLS)
    terms = (shrink @ np.array([*perspective, *light, *blur, *curves]) @ shrink.T).reshape(-1, _SIDE**2)
    flat = terms[: -len(curves)]
    fit = np.linalg.solve(flat @ flat.T, flat)[: len(perspective) + 1]
    looks = np.linalg.solve(np.linalg.cholesky(terms @ terms.T), terms)
    return fit.astype(np.float32), looks.astype(np.float32)


def _patches(grey: Image, warps: Floats) -> Singles:
    size, flags = (_OVERSAMPLED, _OVERSAMPLED), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = np.empty((len(warps), *size), np.uint8)
    for patch, warp in zip(warped, warps @ _PATCH_TO_TAG, strict=True):
        cv2.warpPerspective(grey, warp, size, patch, flags)
    linear = cv2.LUT(warped.reshape(-1, _OVERSAMPLED), _LINEAR)
    narrowed = (linear @ _GROW).reshape(len(warps), _OVERSAMPLED, _SIDE)
    return np.asarray(_SHRINK @ narrowed, np.float32).reshape(len(warps), -1)


def align(grey: Image, ids: Sequence[int], corners: Floats) -> tuple[Floats, Floats]:
    """Refine (tags, 4, 2) corners that are within about half a cell, and return each tag's misfit too.

    The misfit is how far the worst cell's brightness strays from the fit, as a share of the tag's contrast.
    It is infinite where the fit did not settle.
    """
    fits, looks = zip(*map(_terms, ids), strict=True)
    warps = np.array(
        [cv2.getPerspectiveTransform(_SQUARE, quad) for quad in corners.astype(np.float32)], float
    )
    patches = np.empty((len(ids), _SIDE**2), np.float32)
    contrasts = np.zeros(len(ids))
    moving = np.arange(len(ids))
    for _ in range(_MOST_STEPS):
        patches[moving] = _patches(grey, warps[moving])
        change = np.array([fits[tag] @ patches[tag] for tag in moving.tolist()], np.float64)
        contrast = change[:, 8].copy()
        change[:, 8] = 0
        change /= np.maximum(contrast, _LEAST_CONTRAST)[:, None]
        step = np.abs(change).max(axis=1)
        sane = (step < _WILD_STEP) & (contrast > _LEAST_CONTRAST)
        warps[moving] = warps[moving] @ (np.eye(3) - (change * sane[:, None]).reshape(-1, 3, 3))
        contrasts[moving] = contrast * (sane & (step < _SETTLED))
        moving = moving[sane & (step >= _SETTLED)]
        if not len(moving):
            break
    left = patches - np.array([look @ patch @ look for look, patch in zip(looks, patches, strict=True)])
    worst = np.abs(_CELL_MEANS @ left.reshape(-1, _SIDE, _SIDE) @ _CELL_MEANS.T).max(axis=(1, 2))
    placed = (warps @ _CORNERS).transpose(0, 2, 1)
    misfits = np.divide(worst, contrasts, out=np.full(len(ids), np.inf), where=contrasts > 0)
    return placed[..., :2] / placed[..., 2:], misfits
