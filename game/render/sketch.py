"""Flat shapes and text, collected for one frame. Lengths are points: pixels of a 1280×720 window."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from game.render.lettering import width_of, wrapped
from game.render.opengl import Size

DESIGN_SIZE = (1280, 720)
LINE_SPACING = 1.3

Paint = tuple[float, float, float, float]

# Every pair of text and ground here has a contrast of at least 4.5 to 1.
PAPER: Paint = (0.995, 0.985, 0.96, 1.0)
INK: Paint = (0.11, 0.17, 0.22, 1.0)
SOFT_INK: Paint = (0.30, 0.37, 0.41, 1.0)
ACCENT: Paint = (0.04, 0.43, 0.47, 1.0)
TRACK: Paint = (0.885, 0.905, 0.89, 1.0)
BAND: Paint = (0.99, 0.82, 0.42, 1.0)
NOTICE: Paint = (1.0, 0.91, 0.68, 1.0)
_SHADE: Paint = (0.04, 0.10, 0.14, 0.22)


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left < self.width and 0 <= y - self.top < self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2


class Type(NamedTuple):
    size: float
    bold: bool = False
    paint: Paint = INK

    @property
    def line_height(self) -> float:
        return LINE_SPACING * self.size


class Label(NamedTuple):
    """One line, in pixels. `align` is the share of its width that lies left of `x`; `y` is its middle."""

    text: str
    size_px: int
    bold: bool
    paint: Paint
    x: float
    y: float
    align: float


@dataclass
class Sketch:
    scale: float
    """Pixels to a point."""
    width: float
    height: float
    shapes: list[float] = field(default_factory=list)
    """Twelve numbers for each, as the HUD's shader takes them."""
    labels: list[Label] = field(default_factory=list)
    options: dict[int, Box] = field(default_factory=dict)
    """Where each of a panel's options is, in pixels."""

    @classmethod
    def filling(cls, size: Size, zoom: float = 1.0) -> "Sketch":
        scale = zoom * min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1])
        return cls(scale, size[0] / scale, size[1] / scale)

    def in_pixels(self, box: Box) -> Box:
        scale = self.scale
        return Box(box.left * scale, box.top * scale, box.width * scale, box.height * scale)

    def shape(
        self, box: Box, paint: Paint, radius: float, stroke: float = 0, share: float = 1, tilt_rad: float = 0
    ) -> None:
        """Add a rounded box, or with a `stroke` its outline, drawn clockwise as far as `share`."""
        radius = min(radius, box.width / 2, box.height / 2)
        self.shapes += (
            *self.in_pixels(box),
            *paint,
            radius * self.scale,
            stroke * self.scale,
            share,
            tilt_rad,
        )

    def card(self, box: Box, radius: float = 20, paint: Paint = PAPER) -> None:
        self.shape(box._replace(top=box.top + 3).grown(9), _SHADE, radius + 9, stroke=-16)
        self.shape(box, paint, radius)

    def line(self, start: list[float], end: list[float], thickness: float, paint: Paint) -> None:
        length = math.dist(start, end) + thickness
        box = Box((start[0] + end[0] - length) / 2, (start[1] + end[1] - thickness) / 2, length, thickness)
        self.shape(box, paint, thickness, tilt_rad=math.atan2(end[1] - start[1], end[0] - start[0]))

    def _size_px(self, style: Type) -> int:
        return max(1, round(style.size * self.scale))

    def wrap(self, text: str, style: Type, width: float, most_lines: int = 1) -> tuple[str, ...]:
        return wrapped(text, self._size_px(style), style.bold, width * self.scale, most_lines)

    def balance(self, text: str, style: Type, width: float, most_lines: int) -> tuple[str, ...]:
        """Wrap text into lines of like length, so that no word is left alone on the last."""
        lines = self.wrap(text, style, width, most_lines)
        if len(lines) == 2:
            narrower = self.wrap(text, style, 0.62 * self.measure((" ".join(lines),), style), 3)
            if " ".join(narrower) == " ".join(lines) and len(narrower) == 2:
                return min(narrower, lines, key=lambda choice: self.measure(choice, style))
        return lines

    def fitted(self, text: str, style: Type, width: float) -> Type:
        """Return the style, made up to a third smaller if that lets the text fit on one line."""
        needed = self.measure(self.wrap(text, style, math.inf), style)
        return (
            style
            if needed <= width
            else style._replace(size=int(style.size * max(0.66, width / needed - 0.03)))
        )

    def measure(self, lines: tuple[str, ...], style: Type) -> float:
        return (
            max((width_of(line, self._size_px(style), style.bold) for line in lines), default=0) / self.scale
        )

    def write(self, lines: tuple[str, ...], style: Type, x: float, top: float, align: float = 0.5) -> float:
        """Add lines of text, and return the height at which they end."""
        for line in lines:
            middle = (top + style.line_height / 2) * self.scale
            self.labels.append(
                Label(line, self._size_px(style), style.bold, style.paint, x * self.scale, middle, align)
            )
            top += style.line_height
        return top

    def write_in(self, box: Box, text: str, style: Type, most_lines: int = 1) -> None:
        """Add text in the middle of a box."""
        style = self.fitted(text, style, box.width)
        lines = self.wrap(text, style, box.width, most_lines)
        x, y = box.centre
        self.write(lines, style, x, y - len(lines) * style.line_height / 2)
