"""The published method: cluster two groups' trials blind, and see how well the clusters match the groups."""

from math import erfc, sqrt

import numpy as np

from game.scoring.two_means import two_means
from intent.arrays import Bools, Floats, Texts

DRAWS = 10
THRESHOLD = 25.0


def distances_from_chance(features: Floats, people: Texts, second: Bools) -> Floats:
    """Return (joints, draws) distances, 0 to 50, for (trials, joints, features) with no NaN.

    `second` marks the second group's trials. Each draw takes as many people from the larger group as the
    smaller one has, and divides each feature by its largest size.
    """
    random = np.random.default_rng(0)
    sides = [(side, np.unique(people[side])) for side in (~second, second)]
    count = min(len(everyone) for _, everyone in sides)
    distances = np.empty((features.shape[1], DRAWS))
    for draw in range(DRAWS):
        drawn = np.zeros(len(people), dtype=np.bool_)
        for side, everyone in sides:
            drawn |= side & np.isin(people, random.choice(everyone, count, replace=False))
        points = features[drawn].transpose(1, 0, 2)
        largest = np.abs(points).max(axis=1, keepdims=True)
        clustered = two_means(points / np.where(largest > 0, largest, 1.0), random)
        # Each group counts for half, so that chance is still 50% when one did more trials.
        shares = [clustered[:, side[drawn]].mean(axis=1) for side, _ in sides]
        distances[:, draw] = 50 * np.abs(shares[0] - shares[1])
    return distances.round(9)


def p_above_threshold(distances: Floats) -> float:
    """Return the one-sided Wilcoxon rank-sum p-value of the draws against as many copies of the threshold.

    It uses the normal approximation, corrected for ties and continuity. The draws share their people, so this
    is the study's rule for a flag, not the chance of a false one.
    """
    count = len(distances)
    lead = count * np.sign(distances - THRESHOLD).sum() / 2
    _, ties = np.unique(np.r_[distances, np.full(count, THRESHOLD)], return_counts=True)
    total = 2 * count
    variance = count**2 / 12 * (total + 1 - (ties**3 - ties).sum() / (total * (total - 1)))
    return erfc((lead - 0.5) / sqrt(2 * variance)) / 2 if variance > 0 else 1.0
