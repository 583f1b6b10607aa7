"""Catmull-Clark subdivision of a mesh of quads."""

import numpy as np
from scipy import sparse

from intent.arrays import Floats, Ints


def _averages(members: Ints, columns: int) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(members)), members.shape[1])
    shares = np.full(members.size, 1 / members.shape[1])
    return sparse.csr_array((shares, (rows, members.ravel())), shape=(len(members), columns))


def _mean(touching: sparse.csr_array, values: Floats) -> Floats:
    return (touching @ values) / np.maximum(touching.sum(1), 1e-9)[:, None]


def subdivide(values: Floats, quads: Ints) -> tuple[Floats, Ints]:
    """Return smoothed (vertices, any) values and four quads for each. Old vertices keep their numbers."""
    count = len(values)
    sides = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    edges, edge_of, uses = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
    edge_of, on_rim = edge_of.reshape(-1, 4), uses == 1
    face_vertices, edge_vertices = _averages(quads, count), _averages(edges, count)

    centres, middles = face_vertices @ values, edge_vertices @ values
    beside = _mean(_averages(edge_of, len(edges)).T, centres)
    edge_points = np.where(on_rim[:, None], middles, (middles + beside) / 2)
    valence = np.bincount(edges.ravel())[:, None]
    around = _mean(face_vertices.T, centres) + 2 * _mean(edge_vertices.T, middles)
    moved = (around + (valence - 3) * values) / valence
    rim = np.unique(edges[on_rim])
    moved[rim] = (values[rim] + _mean(edge_vertices[on_rim].T, middles[on_rim])[rim]) / 2

    centre_of = np.broadcast_to(count + len(edges) + np.arange(len(quads))[:, None], quads.shape)
    finer = np.stack([quads, count + edge_of, centre_of, count + np.roll(edge_of, 1, axis=1)], axis=-1)
    return np.vstack([moved, edge_points, centres]), finer.reshape(-1, 4)


def vertex_normals(positions: Floats, quads: Ints) -> Floats:
    corners = positions[quads]
    areas = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    normals = _averages(quads, len(positions)).T @ areas
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def triangles_of(quads: Ints) -> Ints:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
