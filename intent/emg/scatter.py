"""How features vary within a class, and the metric that this gives."""

import numpy as np

from intent.arrays import Floats, Ints

_K_MEANS_ROUNDS = 12


def class_means(rows: Floats, classes: Ints) -> Floats:
    """Return the mean of each class that is present, in order."""
    return np.array([rows[classes == kind].mean(axis=0) for kind in np.unique(classes)])


def clusters(points: Floats, count: int) -> Ints:
    """Group (points, features) by k-means, starting from equal groups in order of loudness."""
    groups = points.sum(axis=1).argsort().argsort() * count // len(points)
    for _ in range(_K_MEANS_ROUNDS):
        centres = class_means(points, groups)
        groups = (points @ centres.T - 0.5 * (centres**2).sum(axis=1)).argmax(axis=1)
    return np.asarray(groups)


def within_classes(rows: Floats, classes: Ints) -> Floats:
    """Return the covariance of flattened rows about their class means, every class counting the same."""
    _, own, counts = np.unique(classes, return_inverse=True, return_counts=True)
    residual = (rows - class_means(rows, classes)[own]).reshape(len(rows), -1)
    residual /= np.sqrt(counts[own] * len(counts))[:, None]
    return np.asarray(residual.T @ residual)


def loosened(
    within: Floats, gain_rows: Floats, *, shrinkage: float, effort_spread: float, contact_spread: float
) -> Floats:
    """Add the variation that one sitting does not show. Spreads are of the logarithm of a gain.

    Effort scales all channels together; contact with the skin scales each alone.
    """
    channels = len(within) // len(gain_rows)
    gains = effort_spread**2 + contact_spread**2 * np.eye(channels)
    ridge = shrinkage * within.diagonal().mean() + 1e-6
    return np.asarray(within + np.kron(np.outer(gain_rows, gain_rows), gains) + ridge * np.eye(len(within)))
