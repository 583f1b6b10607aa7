"""Draws the HUD as small quads: blending a whole window's worth would be slow on software GL."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np

from game.render.camera_picture import CameraPicture
from game.render.hud_layout import lay_out
from game.render.lettering import Atlas, forget_fonts
from game.render.opengl import Shader, Size, Unit
from game.render.panel_layout import panel_sketch
from game.render.sketch import PAPER, Box, Label, Sketch
from game.render.transforms import for_gl
from game.scene import Hud
from intent.arrays import Floats
from intent.hand.joints import Side
from intent.sources.source import Frame

_LAYOUT = ("4f4 rectangle", "4f4 paint", "4f4 detail")
_NUMBERS_EACH = 12
_MIRRORED, _AS_DRAWN = (1.0, 0.0, 0.0, 1.0), (0.0, 1.0, 1.0, 0.0)


class Insets(NamedTuple):
    """The pictures that the HUD may show."""

    camera: Frame | None = None
    target: moderngl.Texture | None = None


def pixels_to_square(size: Size) -> Floats:
    """Return the matrix from pixels, counted from the top left, to the square from -1 to 1."""
    return np.array([[2 / size[0], 0, 0, -1], [0, -2 / size[1], 0, 1], [0, 0, 1, 0], [0, 0, 0, 1.0]])


class _Batch:
    def __init__(self, context: moderngl.Context, variant: str) -> None:
        self.shader = Shader(context, "hud", variant)
        self._rows = context.buffer(reserve=4 * _NUMBERS_EACH, dynamic=True)
        self._quads = self.shader.instances(self._rows, _LAYOUT)

    def draw(self, numbers: Sequence[float]) -> None:
        if numbers:
            self._rows.orphan(4 * len(numbers))
            self._rows.write(array("f", numbers))
            self._quads.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(numbers) // _NUMBERS_EACH)


class HudPainter:
    def __init__(self, context: moderngl.Context) -> None:
        forget_fonts()
        self._context = context
        self._shapes, self._text, self._inset = (_Batch(context, name) for name in ("SHAPE", "TEXT", "INSET"))
        self._picture = CameraPicture(context)
        self._atlas = Atlas(context, (1, 1))
        self._options: dict[int, Box] = {}

    def option_at(self, x_px: float, y_px: float) -> int | None:
        return next((number for number, box in self._options.items() if box.holds(x_px, y_px)), None)

    def draw(
        self, hud: Hud, busy_side: Side, insets: Insets, size: Size, placing: Floats | None = None
    ) -> None:
        """Draw over the whole viewport, or wherever `placing` carries the square from -1 to 1.

        The meters keep away from `busy_side`.
        """
        self._fit_atlas(size)
        to_clip = for_gl(pixels_to_square(size) if placing is None else placing @ pixels_to_square(size))
        for batch in (self._shapes, self._text, self._inset):
            batch.shader.set(pixels_to_clip=to_clip)
        self._context.enable_only(moderngl.BLEND)

        layout = lay_out(hud, busy_side, size, with_target=insets.target is not None)
        self._draw_sketch(layout.sketch)
        if layout.target_px and insets.target:
            insets.target.use(Unit.PICTURE)
            self._inset.draw((*layout.target_px, *PAPER, *_AS_DRAWN))
        if layout.camera_px and insets.camera:
            self._picture.use(insets.camera, layout.camera_px.height)
            self._inset.draw((*layout.camera_px, *PAPER, *_MIRRORED))
        if layout.marks:
            self._draw_sketch(layout.marks)
        self._options = {}
        if hud.panel:
            panel = panel_sketch(hud.panel, size)
            self._draw_sketch(panel)
            self._options = panel.options

    def _fit_atlas(self, size: Size) -> None:
        """Keep room for two windows full of text. It never shrinks, since VR draws at two sizes at once."""
        width, height = self._atlas.texture.size
        wanted = (max(width, size[0]), max(height, 2 * size[1]))
        if (width, height) != wanted:
            self._atlas.texture.release()
            self._atlas = Atlas(self._context, wanted)

    def _lettered(self, labels: list[Label]) -> list[float]:
        numbers: list[float] = []
        for label in labels:
            width, height, *corners = self._atlas.place(label.text, label.size_px, label.bold)
            # Whole pixels keep the letters sharp.
            left, top = round(label.x - label.align * width), round(label.y - height / 2)
            numbers += (left, top, width, height, *label.paint, *corners)
        return numbers

    def _draw_sketch(self, sketch: Sketch) -> None:
        self._shapes.draw(sketch.shapes)
        clearings = self._atlas.clearings
        numbers = self._lettered(sketch.labels)
        if self._atlas.clearings != clearings:
            numbers = self._lettered(sketch.labels)
        self._atlas.texture.use(Unit.PICTURE)
        self._text.draw(numbers)
