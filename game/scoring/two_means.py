"""k-means++ with two clusters, for many small sets of points at once."""

import numpy as np

from intent.arrays import Bools, Floats

STARTS = 5
MOST_ROUNDS = 100


def two_means(points: Floats, random: np.random.Generator) -> Bools:
    """Split each of (sets, points, features) in two, keeping the tightest of five starts.

    Returns (sets, points): whether each point is in the second cluster.
    """
    sets, count, _ = points.shape
    points = points - points.mean(axis=1, keepdims=True)
    each = np.arange(sets)[:, None]
    across = points.transpose(0, 2, 1)
    first = points[each, random.integers(count, size=(sets, STARTS))]
    squares = (points**2).sum(axis=2)[:, None] - 2 * first @ across + (first**2).sum(axis=2, keepdims=True)
    odds = np.cumsum(np.maximum(squares, 0.0), axis=2)
    second = points[each, (odds < random.random((sets, STARTS, 1)) * odds[..., -1:]).sum(axis=2)]
    in_second = np.zeros((sets, STARTS, count), dtype=np.bool_)
    for _ in range(MOST_ROUNDS):
        halfway = (second**2 - first**2).sum(axis=2, keepdims=True) / 2
        before, in_second = in_second, (second - first) @ across > halfway
        size = in_second.sum(axis=2, keepdims=True)
        total = in_second.astype(np.float64) @ points
        # The points are centred, so the first cluster's sum is the second's with its sign changed.
        first, second = -total / np.maximum(count - size, 1), total / np.maximum(size, 1)
        if np.array_equal(before, in_second):
            break
    explained = ((count - size) * first**2 + size * second**2).sum(axis=2)
    tightest: Bools = in_second[each[:, 0], explained.argmax(axis=1)]
    return tightest
