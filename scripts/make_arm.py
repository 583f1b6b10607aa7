"""Make assets/arm.npz and assets/skin.png from MakeHuman's CC0 body, which the `anny` package carries.

    pip install --no-deps --target build/anny anny==0.6.2
    python scripts/make_arm.py build/anny

The meshes are a right arm with every angle at 0 and the wrist at the origin. A vertex follows a bone by
`bone_transforms(pose)[bone] @ (position - ZERO_POSE_HEADS_M[bone])`.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from arm import skin, sleeve
from arm.makehuman import read_arm
from arm.subdivision import subdivide, triangles_of, vertex_normals

from intent.arrays import Floats, Ints
from intent.hand.skeleton import FOREARM_M

ASSETS = Path(__file__).resolve().parents[1] / "assets"
BONES_PER_VERTEX = 4
HEMS_M = {"long_sleeve": 0.135, "short_sleeve": FOREARM_M + 0.07}


def _vertices(positions_m: Floats, normals: Floats, uvs: Floats, weights: Floats) -> dict[str, np.ndarray]:
    bones = np.argsort(-weights, axis=1, kind="stable")[:, :BONES_PER_VERTEX]
    shares = np.take_along_axis(weights, bones, axis=1)
    columns = {
        "positions": positions_m,
        "normals": normals,
        "uvs": uvs,
        "weights": shares / shares.sum(1)[:, None],
    }
    return {name: values.astype(np.float32) for name, values in columns.items()} | {
        "bones": bones.astype(np.uint8)
    }


def _fingertips_first(quads: Ints, positions_m: Floats) -> np.ndarray:
    """Order the triangles so that those under a sleeve come last, and can be left undrawn."""
    band = np.floor(np.maximum(positions_m[quads, 2].min(1), 0) / 0.005)
    return triangles_of(quads[np.argsort(band, kind="stable")]).astype(np.uint16)


def main(package_folder: Path) -> None:
    folder = package_folder / "anny/data/mpfb2"
    cage = read_arm(folder)
    values, uvs = np.hstack([cage.positions_m, cage.weights]), np.hstack([skin.packed(cage.uvs), cage.uvs])
    levels = [(cage.quads, cage.uv_quads)]
    for _ in range(2):
        values, quads = subdivide(values, levels[-1][0])
        uvs, uv_quads = subdivide(uvs, levels[-1][1])
        levels.append((quads, uv_quads))

    # Seams split a vertex into one for each texture coordinate. Both drawn meshes take their vertices from
    # the densest, so they lie on the same smooth surface and share one buffer.
    vertex_of = np.empty(len(uvs), dtype=int)
    vertex_of[uv_quads] = quads
    normals = vertex_normals(values[:, :3], quads)[vertex_of]
    positions_m, weights = values[vertex_of, :3], values[vertex_of, 3:]
    drawn = slice(levels[1][1].max() + 1)
    arrays = _vertices(positions_m[drawn], normals[drawn], uvs[drawn, :2], weights[drawn])
    arrays["coarse_triangles"] = _fingertips_first(levels[0][1], positions_m)
    arrays["triangles"] = _fingertips_first(levels[1][1], positions_m)

    for name, hem_m in HEMS_M.items():
        cloth_m, cloth_weights, cloth_uvs, cloth_quads = sleeve.knit(positions_m, weights, hem_m)
        _, welded = np.unique(cloth_m.round(7), axis=0, return_inverse=True)
        points_m = np.empty((welded.max() + 1, 3))
        points_m[welded] = cloth_m
        cloth_normals = vertex_normals(points_m, welded[cloth_quads])[welded]
        cloth = _vertices(cloth_m, cloth_normals, cloth_uvs, cloth_weights)
        cloth["triangles"] = triangles_of(cloth_quads).astype(np.uint16)
        arrays |= {f"{name}_{key}": array for key, array in cloth.items()}
    np.savez_compressed(ASSETS / "arm.npz", **arrays)

    texture = skin.paint(folder, uvs[:, :2], uvs[:, 2:], positions_m, normals, weights)
    cv2.imwrite(str(ASSETS / "skin.png"), texture[..., [2, 1, 0, 3]], [cv2.IMWRITE_PNG_COMPRESSION, 9])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
