"""Finding tags in a picture, with nothing known of where they are."""

import threading
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from intent.arrays import Floats, Image
from intent.tags.alignment import WORST_MISFIT, align

_SMALLEST_PICTURE_PX = 16
_LONGEST_SEARCH_PX = 4096
_ENLARGED_UP_TO_PX = 1024
_SHARPENING = 0.25
_ARUCO_ORDER = [1, 0, 3, 2]

_detector_lock = threading.Lock()


class Tag(NamedTuple):
    id: int
    corners: Floats
    """(4, 2) pixels in `cv2.aruco`'s order, with pixel centres at whole numbers."""


@cache
def _detector() -> Any:
    """One serves the whole process, since its table of codes takes 35 MB."""
    from pupil_apriltags import Detector

    class LastingDetector(Detector):  # type: ignore[misc]
        def __del__(self) -> None:
            """The library frees the family before the detector that points to it, and can crash."""

    detector = LastingDetector(families="tag36h11")
    # The wrapper rounds this default down to 0, which loses small tags.
    detector.tag_detector_ptr.contents.decode_sharpening = _SHARPENING
    return detector


def grey_of(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.uint8, copy=False)


def find_tags(grey: Image, decimate: int = 1) -> list[Tag]:
    """Return every tag seen, repeats of an id included. Outlines are sought at 1/`decimate` of the size."""
    decimate = max(decimate, -(-max(grey.shape) // _LONGEST_SEARCH_PX))
    if min(grey.shape) < _SMALLEST_PICTURE_PX * decimate:  # The C code reads out of bounds on a sliver.
        return []
    with _detector_lock:
        detector = _detector()
        detector.tag_detector_ptr.contents.quad_decimate = decimate
        found = detector.detect(grey)
    return [Tag(tag.tag_id, tag.corners[_ARUCO_ORDER] - 0.5) for tag in found]


def same_place(one: Floats, other: Floats) -> bool:
    """Say whether two (4, 2) outlines are one tag, found twice."""
    return bool(np.linalg.norm((one - other).mean(axis=0)) < np.linalg.norm(one[0] - one[2]) / 3)


def survey(grey: Image, thorough: bool) -> list[Tag]:
    """Return a picture's tags, refined and in order of id. `thorough` searches at other sizes too."""
    found = find_tags(grey)
    passes = [find_tags(grey, 2)] if thorough else []
    if thorough and max(grey.shape) <= _ENLARGED_UP_TO_PX:  # Tags of a dozen pixels show only when enlarged.
        enlarged = cv2.resize(grey, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC).astype(np.uint8)
        passes.append([Tag(tag.id, (tag.corners - 0.5) / 2) for tag in find_tags(enlarged)])
    for tags in passes:
        found += [tag for tag in tags if not any(same_place(tag.corners, known.corners) for known in found)]
    if not found:
        return []
    found.sort(key=lambda tag: tag.id)
    corners, misfits = align(grey, [tag.id for tag in found], np.array([tag.corners for tag in found]))
    refined = zip(found, corners, misfits < WORST_MISFIT, strict=True)
    return [Tag(tag.id, quad) if whole else tag for tag, quad, whole in refined]
