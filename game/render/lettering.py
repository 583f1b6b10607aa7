"""Measures, wraps and rasterises text."""

from bisect import bisect_right
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import moderngl
import pygame

from game.render.opengl import Size

LONGEST_TEXT = 600
"""Characters. Far more than fits on a screen in large type; the rest is cut."""
_GAP_PX = 2


@lru_cache(maxsize=32)
def _font(size_px: int, bold: bool) -> pygame.font.Font:
    # Importing matplotlib takes longer than drawing the first frame, so only its folder is looked up.
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    pygame.font.init()
    return pygame.font.Font(folder / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size_px)


def forget_fonts() -> None:
    """Fonts do not outlive `pygame.quit`, so each new view opens its own."""
    _font.cache_clear()


@lru_cache(maxsize=1024)
def width_of(text: str, size_px: int, bold: bool) -> int:
    return _font(size_px, bold).size(text)[0]


def _one_line(text: str) -> str:
    return " ".join(text[:LONGEST_TEXT].replace("\0", "").split())


def _fitting(text: str, size_px: int, bold: bool, width_px: float) -> int:
    """Return how many of the first characters fit, and at least one."""
    font = _font(size_px, bold)
    return max(1, bisect_right(range(1, len(text) + 1), width_px, key=lambda n: font.size(text[:n])[0]))


@lru_cache(maxsize=256)
def wrapped(text: str, size_px: int, bold: bool, width_px: float, most_lines: int) -> tuple[str, ...]:
    """Break text between words where it can be, and end it with an ellipsis if it runs over."""
    rest, lines = _one_line(text), list[str]()
    while rest:
        if width_of(rest, size_px, bold) <= width_px:
            return (*lines, rest)
        if len(lines) == most_lines - 1:
            return (*lines, rest[: _fitting(rest, size_px, bold, width_px - size_px)].rstrip() + "…")
        count = _fitting(rest, size_px, bold, width_px)
        count = space if (space := rest.rfind(" ", 0, count + 1)) > 0 else count
        lines.append(rest[:count])
        rest = rest[count:].lstrip()
    return tuple(lines)


class Atlas:
    """One texture that holds every line of text in use, each drawn once."""

    def __init__(self, context: moderngl.Context, size: Size) -> None:
        self.texture = context.texture(size, 1, bytes(size[0] * size[1]))
        self._places: dict[tuple[str, int, bool], tuple[float, ...]] = {}
        self._left = self._top = self._bottom = 0
        self.clearings = 0
        """Counts the times it filled up and began again, which voids the places given out before."""

    def place(self, text: str, size_px: int, bold: bool) -> tuple[float, ...]:
        """Return a line's width and height in pixels, then its corners in the texture."""
        if (known := self._places.get((text, size_px, bold))) is not None:
            return known
        full_width, full_height = self.texture.size
        font = _font(size_px, bold)
        width, height = font.size(text)
        width, height = min(width + _GAP_PX, full_width), min(height + _GAP_PX, full_height)
        if self._left + width > full_width:
            self._left, self._top = 0, self._bottom
        if self._top + height > full_height:
            self._places.clear()
            self._left = self._top = self._bottom = 0
            self.clearings += 1
        surface = pygame.Surface((width, height), pygame.SRCALPHA)
        if width > _GAP_PX:
            surface.blit(font.render(text, True, "white"), (_GAP_PX // 2, _GAP_PX // 2))
        left, top = self._left, self._top
        self.texture.write(pygame.image.tobytes(surface, "RGBA")[3::4], (left, top, width, height))
        self._left, self._bottom = left + width, max(self._bottom, top + height)
        corners = (
            left / full_width,
            top / full_height,
            self._left / full_width,
            (top + height) / full_height,
        )
        self._places[text, size_px, bold] = (width, height, *corners)
        return self._places[text, size_px, bold]
