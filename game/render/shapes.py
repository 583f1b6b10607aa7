"""The props' meshes. Each fills the cube from -0.5 to 0.5, upright along y."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from game.scene import Shape
from intent.arrays import Floats, Ints

_AROUND = 36
_QUARTER = np.linspace(0, np.pi / 2, 4)
Profile = Sequence[tuple[float, float]] | Floats
"""(radius, height) points, from the bottom outward and up."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """A (rows, columns, 3) grid of points."""

    points: Floats
    normals: Floats
    rounding: Floats | None = None
    """How each point moves for a unit of edge radius, so that edges stay round when a prop is stretched."""
    whiteness: float = 0.0


def _sheet(points: Floats, whiteness: float = 0.0) -> Sheet:
    normals = np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0))
    # At a pole the grid has no width, so borrow the next row's normal.
    for end, beside in ((0, 1), (-1, -2)):
        if np.abs(normals[end]).max() < 1e-9:
            normals[end] = normals[beside].mean(0)
    lengths = np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-12)
    return Sheet(points, normals / lengths, whiteness=whiteness)


def _spun(profile: Profile) -> Floats:
    radius, height = np.asarray(profile).T[..., None]
    angles = np.linspace(0, 2 * np.pi, _AROUND + 1)
    return np.stack(np.broadcast_arrays(radius * np.sin(angles), height, radius * np.cos(angles)), axis=-1)


def _smoothed(profile: Profile) -> Floats:
    """Cut a profile's corners twice (Chaikin's rule)."""
    points = np.asarray(profile, dtype=np.float64)
    for _ in range(2):
        cuts = np.stack(
            [0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1
        )
        points = np.vstack([points[:1], cuts.reshape(-1, 2), points[-1:]])
    return points


def _closed(points: Floats) -> Sheet:
    """Return a sheet whose last column meets its first with no seam in the shading."""
    wrapped = _sheet(np.concatenate([points[:, -2:-1], points, points[:, 1:2]], axis=1))
    return Sheet(points, wrapped.normals[:, 1:-1])


def _egg(taper: float) -> list[Sheet]:
    angles = np.linspace(-np.pi / 2, np.pi / 2, 21)
    radii = np.cos(angles) * (1 - taper * np.sin(angles))
    return [_closed(_spun(np.column_stack([radii / radii.max(), np.sin(angles)]) / 2))]


_EDGE_ANGLES = np.concatenate([[-np.pi / 2], _QUARTER - np.pi / 2, _QUARTER, [np.pi / 2]])
_EDGE_NORMALS = np.column_stack([np.cos(_EDGE_ANGLES), np.sin(_EDGE_ANGLES)])
_EDGE_CORNERS = np.array([(0, -1), *[(1, -1)] * 4, *[(1, 1)] * 4, (0, 1)], dtype=np.float64)


def _cylinder() -> list[Sheet]:
    return [Sheet(_spun(_EDGE_CORNERS / 2), _spun(_EDGE_NORMALS), _spun(_EDGE_NORMALS - _EDGE_CORNERS))]


def _box() -> list[Sheet]:
    angles = np.concatenate([*(_QUARTER + turn * np.pi / 2 for turn in range(4)), [0.0]])
    sides = np.array([*np.repeat([(1, 1), (1, -1), (-1, -1), (-1, 1)], 4, axis=0), (1, 1)])

    def swept(profile: Floats, x: Floats, z: Floats) -> Floats:
        return np.stack(np.broadcast_arrays(profile[:, :1] * x, profile[:, 1:], profile[:, :1] * z), axis=-1)

    corners, normals = swept(_EDGE_CORNERS, *sides.T), swept(_EDGE_NORMALS, np.sin(angles), np.cos(angles))
    return [Sheet(corners / 2, normals, normals - corners)]


def _ring() -> list[Sheet]:
    angles = np.linspace(0, 2 * np.pi, 13)
    tube = np.column_stack([np.cos(angles), np.sin(angles)])
    return [Sheet(_spun([(0.5, 0.0)] * len(tube)), _spun(tube), _spun(tube - (1, 0)))]


_WALLS: dict[Shape, Profile] = {
    "cup": [(0.34, -0.5), (0.41, -0.5), (0.42, -0.4), (0.5, 0.44)],
    "jug": [(0.36, -0.5), (0.5, -0.5), (0.51, -0.1), (0.46, 0.12), (0.32, 0.3), (0.38, 0.46)],
    "bowl": [(0.18, -0.5), (0.26, -0.5), (0.44, -0.15), (0.5, 0.42)],
}
VESSELS = frozenset(_WALLS)


def _inner_wall(shape: Shape, thickness: float) -> Floats:
    return np.array([(0.0, -0.43), *((r - thickness, max(y, -0.43)) for r, y in _WALLS[shape])])


def _vessel(shape: Shape) -> list[Sheet]:
    lip = _WALLS[shape][-1][0]
    outside = [(0.0, -0.5), *_WALLS[shape], (lip + 0.003, 0.5), (lip - 0.035, 0.5)]
    points = _spun(_smoothed(np.vstack([outside, _inner_wall(shape, 0.035)[::-1]])))
    if shape == "jug":
        spout = np.clip(-points[..., 0] / 0.38, 0, 1) ** 8 * np.clip((points[..., 1] - 0.28) / 0.22, 0, 1)
        points[..., 0] -= 0.16 * spout
    return [_closed(points)]


def _moved(sheet: Sheet, centre: Sequence[float], size: Sequence[float], radius: float) -> Floats:
    moved: Floats = sheet.points * size + centre + (0 if sheet.rounding is None else radius * sheet.rounding)
    return moved


def _block(centre: Sequence[float], size: Sequence[float], whiteness: float = 0.0) -> Sheet:
    (box,) = _box()
    return Sheet(_moved(box, centre, size, 0.2 * min(size)), box.normals, whiteness=whiteness)


def _key() -> list[Sheet]:
    """The bow is toward +z, and the key is flat across x."""
    angles = np.linspace(0, 2 * np.pi, 13)
    bow = _spun(np.column_stack([0.33 + 0.17 * np.cos(angles), 0.5 * np.sin(angles)]))[..., [1, 0, 2]]
    teeth = [_block((0.0, -0.17, z), (0.6, 0.26, 0.07)) for z in (-0.43, -0.31, -0.19)]
    return [_closed(bow * (1, -1, 0.42) + (0, 0, 0.29)), _block((0, 0, -0.19), (0.8, 0.24, 0.62)), *teeth]


def _both_sides(points: Floats, whiteness: float = 0.0) -> list[Sheet]:
    return [_sheet(points, whiteness), _sheet(points[:, ::-1], whiteness)]


def _boat() -> list[Sheet]:
    """The bow points along -z."""
    along, across = np.meshgrid(np.linspace(0, 1, 15), np.linspace(-1, 1, 11), indexing="ij")
    beam = 0.5 * np.sin(np.pi * np.interp(along, (0, 0.97, 1), (0, 0.76, 1))) ** 0.8
    sheer = -0.28 + 0.07 * (1 - along) ** 2
    hull = np.stack([beam * np.sin(across * np.pi / 2), sheer - 0.45 * beam * np.cos(across * np.pi / 2)], -1)
    deck = np.stack([0.97 * beam * across, sheer - 0.015], -1)
    up, aft = np.meshgrid(np.linspace(0, 1, 7), np.linspace(0, 1, 7), indexing="ij")
    width, belly = aft * (1 - 0.98 * up), 0.12 * np.sin(np.pi * aft) * (1 - up)
    main = np.stack([0.7 * width, 0.68 * up - 0.18, 0.12 * width - belly - 0.06], -1)
    jib = np.stack([-0.5 * width, 0.56 * up - 0.18, -0.05 * width - belly - 0.08], -1)
    return [
        *_both_sides(np.dstack([hull, along - 0.5])),
        *_both_sides(np.dstack([deck, along - 0.5]), whiteness=0.35),
        *_both_sides(main, whiteness=1.0),
        *_both_sides(jib, whiteness=1.0),
        _block((0.0, 0.1, -0.07), (0.04, 0.8, 0.022)),
    ]


def _leaf() -> list[Sheet]:
    """It lies flat, with its tip toward -z, and is folded along its midrib."""
    along, across = np.meshgrid(np.linspace(0, 1, 13), np.linspace(0, 1, 4), indexing="ij")
    half_width = 0.5 * np.sin(np.pi * along**1.35) * across
    height = 1.1 * half_width - 0.9 * half_width**2 + 0.6 * np.sin(np.pi * along) - 0.5
    half = np.stack([half_width, height, along - 0.5], axis=-1)
    return [*_both_sides(half), *(replace(side, whiteness=0.05) for side in _both_sides(half * (-1, 1, 1)))]


_MAKERS: dict[Shape, Callable[[], list[Sheet]]] = {
    "ball": lambda: _egg(0.0),
    "egg": lambda: _egg(0.16),
    "box": _box,
    "cylinder": _cylinder,
    "ring": _ring,
    "cone": lambda: [
        _closed(
            _spun(_smoothed([(0, -0.5), (0.45, -0.5), (0.53, -0.5), (0.47, -0.4), (0.04, 0.5), (0, 0.5)]))
        )
    ],
    "cup": lambda: _vessel("cup"),
    "jug": lambda: _vessel("jug"),
    "bowl": lambda: _vessel("bowl"),
    "key": _key,
    "boat": _boat,
    "leaf": _leaf,
}
EDGE_RADIUS_SHARE: dict[Shape, float] = {"box": 0.14, "cylinder": 0.12, "ring": 0.5}
"""The radius of a shape's rounded edges, as a share of its least size."""


def _joined(sheets: list[Sheet]) -> tuple[Floats, Ints]:
    vertices, triangles, count = [], [], 0
    for sheet in sheets:
        rounding = np.zeros_like(sheet.points) if sheet.rounding is None else sheet.rounding
        whiteness = np.full(sheet.points.shape[:2], sheet.whiteness)
        vertices.append(np.dstack([sheet.points, sheet.normals, rounding, whiteness]).reshape(-1, 10))
        grid = count + np.arange(whiteness.size).reshape(whiteness.shape)
        corners = (grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[:-1, :-1], grid[1:, 1:], grid[1:, :-1])
        triangles.append(np.stack(corners, axis=-1).reshape(-1, 3))
        count += whiteness.size
    return np.vstack(vertices), np.vstack(triangles)


def mesh_of(shape: Shape) -> tuple[Floats, Ints]:
    """Return (vertices, 10) position, normal, rounding and whiteness, and (triangles, 3) vertex numbers."""
    return _joined(_MAKERS[shape]())


def water_in(vessel: Shape) -> tuple[Floats, Ints]:
    """Return the mesh of the water that would fill a vessel to the brim."""
    return _joined([_closed(_spun(_smoothed(_inner_wall(vessel, 0.05))))])
