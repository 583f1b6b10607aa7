"""Finds the hands in a picture: palms first, each then checked and framed by the landmark network."""

import math
from collections.abc import Iterable
from pathlib import Path

from intent.arrays import Image
from intent.camera.installing import install
from intent.camera.landmarks import LandmarkReader, Sighting, region_around
from intent.camera.palms import PalmFinder, View
from intent.camera.regions import Region
from intent.errors import UserError

_WORTH_FRAMING = 0.2
_SURELY_A_HAND = 0.8
"""The landmark network gives a fingertip or an ear, framed closely enough, up to about 0.7."""
_STILL_A_HAND = 0.5
_FRAMINGS = 2
_SAME_HAND = 0.25
"""Regions whose centres are within this share of the larger's size hold one hand."""


def same_hand(first: Region, second: Region) -> bool:
    apart_px = math.hypot(first.x_px - second.x_px, first.y_px - second.y_px)
    return apart_px < _SAME_HAND * max(first.size_px, second.size_px)


class HandSearch:
    def __init__(self, cache: Path, assets: Path) -> None:
        """Gets the networks first, if they are missing or damaged."""
        try:
            self._palms, self._landmarks = PalmFinder(cache), LandmarkReader(cache)
        except UserError:
            install(cache, assets)
            self._palms, self._landmarks = PalmFinder(cache), LandmarkReader(cache)

    def hands(self, image: Image, view: View, apart_from: Iterable[Region] = ()) -> list[Sighting]:
        """Return the hands in one view of the picture, leaving out those already known."""
        known, found = list(apart_from), []
        for region in self._palms.find(image, view):
            if any(same_hand(region, other) for other in known):
                continue
            sighting = self._framed(image, region)
            if sighting.presence > _SURELY_A_HAND and not any(same_hand(sighting.region, r) for r in known):
                known.append(sighting.region)
                found.append(sighting)
        return found

    def _framed(self, image: Image, region: Region) -> Sighting:
        sighting = self._landmarks.read(image, region)
        for _ in range(_FRAMINGS):
            if sighting.presence > _WORTH_FRAMING:
                sighting = self._landmarks.read(image, region_around(sighting.points_px))
        return sighting

    def again(self, image: Image, region: Region) -> Sighting | None:
        """Return the hand where the last frame left it, if it is still there."""
        sighting = self._landmarks.read(image, region)
        return sighting if sighting.presence > _STILL_A_HAND else None
