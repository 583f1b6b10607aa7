"""Draws objects, the water in them, and their shadows."""

import struct

import moderngl
import numpy as np

from game.render.opengl import Shader
from game.render.shapes import EDGE_RADIUS_SHARE, VESSELS, mesh_of, water_in
from game.render.transforms import placed
from game.scene import Prop, Shape

_LAYOUT = ("3f4 position", "3f4 normal", "3f4 rounding", "1f4 whiteness")
_PACKED = struct.Struct("16f")
_THINNEST_M = 1e-5
_FILLED_SHARE = 0.85
"""The share of a vessel's height that lies between its inner floor and a full measure."""


def _packed(prop: Prop) -> bytes:
    size_m = [max(length_m, _THINNEST_M) for length_m in prop.size_m]
    radius_m = EDGE_RADIUS_SHARE.get(prop.shape, 0.0) * min(size_m)
    return _PACKED.pack(
        *prop.position_m, radius_m, *size_m, prop.glow, *prop.orientation_xyzw, *prop.colour, prop.opacity
    )


def _water_height_m(prop: Prop) -> float:
    """Return the height of a level surface in a vessel, however it is tipped."""
    upward = placed(prop.position_m, prop.orientation_xyzw)[1, :3] * prop.size_m
    tip_m = 0.8 * float(np.hypot(upward[0], upward[2]))
    level_m = (prop.fill - 0.5) * (_FILLED_SHARE * abs(upward[1]) + tip_m)
    lowest_lip_m = 0.46 * upward[1] - tip_m / 2
    return prop.position_m[1] + float(min(level_m, max(lowest_lip_m, -tip_m / 4)))


class PropPainter:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._solid, self._water, self._shadow = (
            Shader(context, "prop", variant) for variant in ("SOLID", "WATER", "SHADOW")
        )
        self._meshes: dict[tuple[Shader, Shape], moderngl.VertexArray] = {}

    def _draw(self, shader: Shader, shape: Shape, packed: bytes) -> None:
        if (mesh := self._meshes.get((shader, shape))) is None:
            vertices, triangles = water_in(shape) if shader is self._water else mesh_of(shape)
            mesh = self._meshes[shader, shape] = shader.mesh(
                self._context.buffer(vertices.astype(np.float32).tobytes()),
                _LAYOUT,
                self._context.buffer(triangles.astype(np.uint16).tobytes()),
            )
        shader.set(prop=packed)
        mesh.render()

    def cast_shadow(self, prop: Prop) -> None:
        self._draw(self._shadow, prop.shape, _packed(prop))

    def draw(self, prop: Prop) -> None:
        if prop.fill > 0 and prop.shape in VESSELS:
            self._context.disable(moderngl.CULL_FACE)
            self._water.set(water_height_m=_water_height_m(prop))
            self._draw(self._water, prop.shape, _packed(prop))
            self._context.enable(moderngl.CULL_FACE)
        self._draw(self._solid, prop.shape, _packed(prop))
