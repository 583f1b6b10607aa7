"""Finding tags in a picture, with nothing known of where they are."""

import threading
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from intent.arrays import Floats, Image

_SMALLEST_PICTURE_PX = 16
_LONGEST_SEARCH_PX = 4096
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
            """The library frees the family before the detector that points to it, which can crash the exit."""

    return LastingDetector(families="tag36h11")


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
