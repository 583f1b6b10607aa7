"""A photo, or a folder of them, as frames that are each judged alone."""

import math
import re
import warnings
from pathlib import Path

import numpy as np

from intent.arrays import Image
from intent.errors import UserError
from intent.sources.source import Frame

PHOTO_SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".avif"})
MOST_PIXELS = 120_000_000
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "AVIF")


def read_photo(path: Path) -> Image:
    """Return a photo upright as 8-bit BGR, with white behind whatever is transparent."""
    from PIL import Image as Pillow
    from PIL import ImageOps

    too_large = UserError(f"{path.name} has over {MOST_PIXELS // 10**6} megapixels. Save it smaller.")
    try:
        # Pillow warns of odd EXIF data and of large pictures, and reads both.
        with warnings.catch_warnings(action="ignore"), Pillow.open(path, formats=_FORMATS) as stored:
            if stored.width * stored.height > MOST_PIXELS:
                raise too_large
            photo = ImageOps.exif_transpose(stored)
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError) as error:
        if getattr(error, "errno", None):
            raise
        raise UserError(f"{path.name} is damaged, or is not a photo. Remove it, or copy it again.") from None
    if photo.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey instead of scaling it.
        photo = Pillow.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Pillow.alpha_composite(Pillow.new("RGBA", photo.size, "white"), photo.convert("RGBA"))
    pixels = bytearray(photo.convert("RGB").tobytes("raw", "BGR"))
    return np.frombuffer(pixels, np.uint8).reshape(photo.height, photo.width, 3)


def _as_people_sort(path: Path) -> list[str]:
    """Put `2.jpg` before `10.jpg`."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name.casefold())]


def _is_photo(path: Path) -> bool:
    # macOS leaves a hidden `._name.jpg` beside each photo on a memory stick.
    return path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".") and path.is_file()


class Photos:
    """Photos in order of name. A photo's time is its place in that order, in seconds."""

    live = False
    start_s = 0.0

    def __init__(self, path: Path) -> None:
        self.name = path.resolve().name
        self._paths = (
            sorted(filter(_is_photo, path.iterdir()), key=_as_people_sort) if path.is_dir() else [path]
        )
        self._next = 0
        if not self._paths:
            raise UserError(f"The folder {self.name} has no JPEG, PNG, TIFF, BMP, WebP or AVIF photos.")

    @property
    def finished(self) -> bool:
        return self._next == len(self._paths)

    @property
    def progress(self) -> float:
        return self._next / len(self._paths)

    def read(self, until_s: float) -> list[Frame]:
        last = self._next if math.isinf(until_s) else until_s
        frames = []
        while not self.finished and self._next <= last:
            path = self._paths[self._next]
            frames.append(Frame(float(self._next), read_photo(path), path.name))
            self._next += 1
        return frames

    def close(self) -> None:
        self._next = len(self._paths)
