"""A camera's calibration, and its JSON file."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from intent.arrays import Floats
from intent.errors import UserError
from intent.output_files import replacing
from intent.tags.family import STICKER_SIZE_M

_USUAL_FOCAL_WIDTHS = 0.85
"""A webcam's focal length over its longer side: 68° across the diagonal."""
_MOST_BYTES = 100_000
_DISTORTION_COUNTS = (4, 5, 8, 12, 14)  # OpenCV's lens models
_SHAPE_TOLERANCE = 0.005


@dataclass(frozen=True)
class Lens:
    """OpenCV's pinhole model, for pictures of one size."""

    width: int
    height: int
    matrix: list[list[float]]
    distortion: list[float]
    tag_size_m: float = STICKER_SIZE_M

    @classmethod
    def guessed(cls, width: int, height: int) -> "Lens":
        """Return a typical webcam."""
        focal_px = _USUAL_FOCAL_WIDTHS * max(width, height)
        matrix = [[focal_px, 0.0, (width - 1) / 2], [0.0, focal_px, (height - 1) / 2], [0.0, 0.0, 1.0]]
        return cls(width, height, matrix, [0.0] * 5)

    @cached_property
    def arrays(self) -> tuple[Floats, Floats]:
        """The matrix and the distortion, as OpenCV's functions take them."""
        return np.array(self.matrix), np.array(self.distortion)

    def resized(self, width: int, height: int) -> "Lens | None":
        """Return this lens for a scaled picture, or None for one of another shape, which is cropped."""
        scale = width / self.width
        if abs(height / self.height / scale - 1) > _SHAPE_TOLERANCE:
            return None
        shift = (scale - 1) / 2
        matrix = np.array([[scale, 0, shift], [0, scale, shift], [0, 0, 1]]) @ self.arrays[0]
        return Lens(width, height, matrix.tolist(), self.distortion, self.tag_size_m)

    def rays(self, pixels: Floats) -> Floats:
        """Return (..., 2) pixels as x/z and y/z, with the distortion undone."""
        rays = cv2.undistortPoints(pixels.reshape(-1, 1, 2), *self.arrays)
        return np.asarray(rays, np.float64).reshape(pixels.shape)

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def lens_from_json(fields: Any) -> Lens:
    """Raises `KeyError`, `TypeError` or `ValueError` if the fields do not describe a camera."""
    matrix = np.array(fields["matrix"], float).reshape(3, 3)
    distortion = np.array(fields["distortion"], float).ravel()
    width, height = int(fields["width"]), int(fields["height"])
    tag_size_m = float(fields.get("tag_size_m", STICKER_SIZE_M))
    if not (np.isfinite(matrix).all() and min(matrix[0, 0], matrix[1, 1], width, height) > 0):
        raise ValueError("its size and focal lengths must be positive numbers")
    if matrix[2].tolist() != [0, 0, 1]:
        raise ValueError("the last row of its matrix must be 0, 0, 1")
    if len(distortion) not in _DISTORTION_COUNTS or not np.isfinite(distortion).all():
        raise ValueError("its distortion must be 4, 5, 8, 12 or 14 numbers")
    if not 0.002 <= tag_size_m <= 0.2:
        raise ValueError("its tag_size_m must be in metres, such as 0.015")
    return Lens(width, height, matrix.tolist(), distortion.tolist(), tag_size_m)


def load_lens(path: Path) -> Lens:
    advice = "Make one with `mirrorhand tags camera`, or leave out --camera."
    if path.stat().st_size > _MOST_BYTES:
        raise UserError(f"{path.name} is too large to be a camera file. {advice}")
    try:
        return lens_from_json(json.loads(path.read_bytes()))
    except KeyError as error:
        raise UserError(f"{path.name} is not a camera file: it has no {error}. {advice}") from None
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise UserError(f"{path.name} is not a camera file: {error}. {advice}") from None


def save_lens(lens: Lens, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(lens.as_json(), indent=2) + "\n", encoding="utf-8")
