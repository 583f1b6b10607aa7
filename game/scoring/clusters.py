"""The clusters that a task's reference trials form, and how far a trial lies from them."""

from dataclasses import dataclass

import numpy as np

from game.scoring.concerns import weigh
from game.scoring.features import Feature
from game.scoring.two_means import two_means
from intent.arrays import Floats, Ints

SMALLEST_CLUSTER = 3
"""People, or the trials of a lone person."""

_CLEAR_SPLIT = 0.75
"""The share of the variance that two clusters must explain. One bell-shaped cloud, cut in two, gives 0.64."""
_LEAST_SPREAD = 0.05
"""Nobody repeats a movement to better than 5%, however alike a few trials happen to be."""
_NEGLIGIBLE = np.array([[0.8], [1.0], [1.0], [0.05], [2.0], [0.15], [0.15], [0.05], [0.3]])
"""Differences too small to matter or to tell from noise, in the order and units of `Feature`."""
_BORROWED_SHARE = 0.15
"""A few people give a poor spread for one joint, so part of it is taken from all the joints."""
_STYLE = [Feature.RISE, Feature.FALL, Feature.MOVING_TIME]


@dataclass(frozen=True, slots=True, eq=False)
class Clusters:
    centres: Floats
    """(clusters, features, joints)."""
    spread: Floats
    """(features, joints), about the centres."""

    def nearest(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """For (trials, features, joints) values, return the nearest centres and the deviations from them."""
        deviations = (values[:, None] - self.centres) / self.spread
        if len(self.centres) == 1:
            closest = np.zeros(len(values), dtype=np.int64)
        else:
            closest = weigh(deviations, weights)[0].sum(axis=-1).argmin(axis=1)
        return self.centres[closest], deviations[np.arange(len(values)), closest]


def mean_of_known(values: Floats, axis: int = 0) -> Floats:
    """Return `np.nanmean`, without its warning where nothing is known."""
    count = np.isfinite(values).sum(axis=axis)
    return np.where(count > 0, np.nansum(values, axis=axis) / np.maximum(count, 1), np.nan)


def styles_of(values: Floats, units: Ints, share: Floats) -> Ints:
    """Return each trial's cluster: two where k-means finds two clear ways of doing the task, else one.

    `units` says whose each trial is, and `share` how much each joint moves.
    """
    style = values[:, _STYLE]
    points = (np.nan_to_num(style - mean_of_known(style)) * np.sqrt(share)).reshape(len(values), -1)
    second = two_means(points[None], np.random.default_rng(0))[0]
    sides = [second, ~second]
    if all(len(set(units[side].tolist())) >= SMALLEST_CLUSTER for side in sides):
        explained = sum(side.sum() * (points[side].mean(axis=0) ** 2).sum() for side in sides)
        if explained > _CLEAR_SPLIT * (points**2).sum():
            return np.asarray(second, dtype=np.int64)
    return np.zeros(len(values), dtype=np.int64)


def fit_clusters(values: Floats, styles: Ints) -> Clusters:
    found, members = np.unique(styles, return_inverse=True)
    centres = np.array([mean_of_known(values[styles == style]) for style in found])
    squares = (values - centres[members]) ** 2
    freedom = np.isfinite(squares).sum(axis=0) - len(centres)
    variance = np.where(freedom > 0, np.nansum(squares, axis=0) / np.maximum(freedom, 1), np.nan)
    usual = mean_of_known(np.sqrt(variance), axis=1)[:, None] ** 2
    least = _LEAST_SPREAD**2 + (_NEGLIGIBLE / np.exp(mean_of_known(values))) ** 2
    return Clusters(centres, np.sqrt((1 - _BORROWED_SHARE) * variance + _BORROWED_SHARE * usual + least))
