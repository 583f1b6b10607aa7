"""Finds where hands may be in a picture, with MediaPipe's palm network (Zhang et al. 2020)."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from intent.arrays import Floats, Image
from intent.camera.networks import PALM, load
from intent.camera.regions import Region, as_skin, lifted, network_input, turn_toward

_SIDE_PX = 192
_GRIDS = ((24, 2), (12, 6))
"""Cells across the picture, and guesses for each cell."""
_LEAST_LOGIT = math.log(0.25 / 0.75)
"""A doubtful palm is let through, because the landmark network then checks it."""
_MOST_PALMS = 4
_SAME_PALM = 0.5
"""Guesses within this share of a palm's size are of one palm."""
_HAND_PER_PALM = 2.6
_WRIST, _MIDDLE_KNUCKLE = 0, 2


def _anchors() -> Floats:
    grids = []
    for cells, guesses in _GRIDS:
        steps = (np.arange(cells) + 0.5) / cells - 0.5
        grids.append(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2).repeat(guesses, axis=0))
    return np.concatenate(grids)


class View(NamedTuple):
    region: Region
    retouch: Callable[[Image], Image] | None = None


class PalmFinder:
    def __init__(self, cache: Path) -> None:
        self._network = load(PALM.path_in(cache))
        self._anchors = _anchors()

    def find(self, image: Image, view: View) -> list[Region]:
        """Return a region around each hand that may be in the view, the likeliest first."""
        crop = view.region.cut(image, _SIDE_PX)
        picture = network_input(view.retouch(crop) if view.retouch else crop)
        boxes, logits = self._network.run(None, {"picture": picture})
        likely = np.flatnonzero(logits.ravel() > _LEAST_LOGIT)
        scores = 1 / (1 + np.exp(-logits.ravel()[likely]))
        # Each guess is a centre, a size, and seven points of the palm.
        guesses = boxes[0, likely].reshape(-1, 9, 2) / _SIDE_PX
        sizes = guesses[:, 1].max(axis=1)
        points = np.delete(guesses, 1, axis=1) + self._anchors[likely, None]
        regions: list[Region] = []
        while scores.any() and len(regions) < _MOST_PALMS:
            best = scores.argmax()
            same = np.linalg.norm(points[:, 0] - points[best, 0], axis=1) <= _SAME_PALM * abs(sizes[best])
            weights = scores * same / (scores @ same)
            mean_px = view.region.to_picture(np.tensordot(weights, points, 1))
            regions.append(
                _around_hand(mean_px[0], mean_px[1:], max(weights @ sizes * view.region.size_px, 1.0))
            )
            scores[same] = 0
        return regions


def _around_hand(centre_px: Floats, palm_px: Floats, size_px: float) -> Region:
    turn = turn_toward(palm_px[_MIDDLE_KNUCKLE] - palm_px[_WRIST])
    x, y = centre_px + size_px / 2 * np.array([math.sin(turn), -math.cos(turn)])
    return Region(x, y, _HAND_PER_PALM * size_px, turn)


def views_of(image: Image) -> list[View]:
    """Return the ways to look for a palm, the likeliest to succeed first.

    The network misses a hand that fills its view, one that is tiny in it, some that point sideways, and some
    that are gloved or much darker than the room.
    """
    height, width = image.shape[:2]
    x, y, longest = width / 2, height / 2, max(width, height)
    close = 0.6 * longest
    corners = dict.fromkeys(
        (x + across * max(width - close, 0) / 2, y + down * max(height - close, 0) / 2)
        for across in (-1, 1)
        for down in (-1, 1)
    )
    return [
        View(Region(x, y, longest)),
        View(Region(x, y, 1.7 * longest)),
        View(Region(x, y, longest), as_skin),
        View(Region(x, y, longest), lifted),
        View(Region(x, y, 2.3 * longest), lifted),
        *(View(Region(x, y, 1.3 * longest, quarters * math.pi / 2)) for quarters in (1, -1, 2)),
        *(View(Region(*corner, close)) for corner in corners),
    ]
