"""A quiet room: a table with a felt mat, under a window onto a garden.

Positions are in metres in the room's own axes, from the middle of the table's top.
"""

import math
from enum import IntEnum

import moderngl
import numpy as np

from game.render.opengl import Shader
from game.render.shapes import mesh_of
from game.render.transforms import yawed
from game.scene import Colour, Prop, Quaternion, Vector

_WALL_Z_M, _FLOOR_Y_M = -0.78, -0.74
_WINDOW_HALF_M, _SILL_M, _LINTEL_M = 0.66, 0.04, 1.15


class _Material(IntEnum):
    WALLS = 0
    TABLE = 1
    PAINT = 2
    GARDEN = 3


def _on_wall(
    material: _Material, x_m: float, half_m: float, low_m: float, high_m: float, depth_m: float
) -> tuple[_Material, Vector, Vector]:
    return material, (x_m - half_m, low_m, _WALL_Z_M), (x_m + half_m, high_m, _WALL_Z_M + depth_m)


# Nearest first, so that what is hidden is never shaded.
# The walls' corners are swapped, to turn their box inside out.
_BOXES: tuple[tuple[_Material, Vector, Vector], ...] = (
    (_Material.TABLE, (-1.25, -0.035, _WALL_Z_M), (1.25, 0.0, 0.3)),
    _on_wall(_Material.PAINT, 0.0, _WINDOW_HALF_M + 0.05, _SILL_M - 0.02, _SILL_M, 0.05),
    _on_wall(_Material.PAINT, 0.0, _WINDOW_HALF_M + 0.02, _LINTEL_M, _LINTEL_M + 0.04, 0.025),
    *(
        _on_wall(_Material.PAINT, share * _WINDOW_HALF_M, half_m, _SILL_M, _LINTEL_M, 0.025)
        for share, half_m in ((-1, 0.02), (-0.42, 0.009), (0.42, 0.009), (1, 0.02))
    ),
    _on_wall(_Material.GARDEN, 0.0, _WINDOW_HALF_M, _SILL_M, _LINTEL_M, 0.005),
    (_Material.WALLS, (2.4, _FLOOR_Y_M, _WALL_Z_M), (-2.4, 1.8, 2.6)),
)


def _leaning(yaw_rad: float, lift_rad: float) -> Quaternion:
    _, yaw_sin, _, yaw_cos = yawed(yaw_rad)
    lift_sin, lift_cos = math.sin(lift_rad / 2), math.cos(lift_rad / 2)
    return (yaw_cos * lift_sin, yaw_sin * lift_cos, -yaw_sin * lift_sin, yaw_cos * lift_cos)


def _plant(x_m: float, z_m: float, pot_m: float, leaf_m: Vector, glaze: Colour) -> list[Prop]:
    props = [
        Prop("cup", (x_m, pot_m * 0.45, z_m), (pot_m, pot_m * 0.9, pot_m), glaze),
        Prop(
            "cylinder", (x_m, pot_m * 0.7, z_m), (pot_m * 0.88, pot_m * 0.1, pot_m * 0.88), (0.3, 0.23, 0.18)
        ),
    ]
    count = 17
    for number in range(count):
        share = number / count
        yaw_rad, lift_rad = 2.4 * number, 0.3 + 1.1 * share
        out_m = leaf_m[2] * (0.55 + 0.3 * share)
        centre_m = (
            x_m - out_m * math.cos(lift_rad) * math.sin(yaw_rad),
            pot_m * 0.8 + out_m * math.sin(lift_rad),
            z_m - out_m * math.cos(lift_rad) * math.cos(yaw_rad),
        )
        green = (0.27 + 0.17 * share, 0.5 + 0.16 * share, 0.33 + 0.05 * share)
        props.append(Prop("leaf", centre_m, leaf_m, green, _leaning(yaw_rad, lift_rad)))
    return props


FURNISHINGS = (
    *_plant(-0.40, -0.63, 0.10, (0.055, 0.016, 0.11), (0.95, 0.94, 0.90)),
    *_plant(0.47, -0.66, 0.075, (0.024, 0.014, 0.10), (0.80, 0.55, 0.42)),
    Prop("box", (0.29, 0.011, -0.62), (0.20, 0.022, 0.14), (0.42, 0.53, 0.64), yawed(0.12)),
    Prop("box", (0.285, 0.031, -0.625), (0.17, 0.018, 0.12), (0.92, 0.85, 0.70), yawed(-0.1)),
)


class RoomPainter:
    def __init__(self, context: moderngl.Context) -> None:
        self._shader = Shader(context, "room")
        vertices, triangles = mesh_of("box")
        corners = vertices[triangles, :3]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        faces = np.dstack([corners, np.sign(normals)[:, None].repeat(3, axis=1)])[normals.any(1)]
        self._cube = self._shader.mesh(
            context.buffer(faces.astype(np.float32).tobytes()), ("3f4 position", "3f4 normal")
        )
        self._boxes = [(material, np.array(box, np.float32).tobytes()) for material, *box in _BOXES]

    def draw(self) -> None:
        for material, corners in self._boxes:
            self._shader.set(material=material, box=corners)
            self._cube.render()
