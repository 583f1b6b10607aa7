"""Whether two groups of people differ, by the energy distance of Székely and Rizzo."""

from functools import lru_cache
from itertools import combinations, product
from math import comb

import numpy as np

from intent.arrays import Floats

MOST_ARRANGEMENTS = 5000


@lru_cache(maxsize=16)
def arrangements(pairs: int, first: int, second: int) -> Floats:
    """Return (arrangements, members) ways of dealing people into two groups: 1 for the second. Row 0 is true.

    Members are in the order: the first group, then the second, each with those who are in both leading. Such
    a person's two records are only swapped; everyone else is dealt freely. If ways are few, all are listed.
    """
    others = first + second
    if 2**pairs * comb(others, first) <= MOST_ARRANGEMENTS:
        deals = [
            np.isin(np.arange(others), chosen, invert=True) for chosen in combinations(range(others), first)
        ]
        ways = list(product(product([0, 1], repeat=pairs), deals))
        swaps, dealt = (np.array(part, dtype=np.float64) for part in zip(*ways, strict=True))
    else:
        random = np.random.default_rng(0)
        truth = (np.arange(others) >= first).astype(np.float64)
        swaps = random.integers(2, size=(MOST_ARRANGEMENTS, pairs)).astype(np.float64)
        dealt = random.permuted(np.tile(truth, (MOST_ARRANGEMENTS, 1)), axis=1)
        swaps[0], dealt[0] = 0.0, truth
    return np.hstack([swaps, dealt[:, :first], 1 - swaps, dealt[:, first:]])


def least_p_value(pairs: int, first: int, second: int) -> float:
    """Return the smallest p-value that these numbers of people could give."""
    mirror_images = 2 if first == second else 1
    return float(mirror_images / (2**pairs * comb(first + second, first)))


def energy_test(points: Floats, in_second: Floats) -> tuple[float, float]:
    """Return the p-value and effect size for (members, features) points and their `arrangements`.

    The effect size is the share of the mean distance between groups that is not also found within them:
    0 for groups that mingle, toward 1 for groups far apart.
    """
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    second = in_second[0] == 1
    contrasts = in_second / second.sum() - (1 - in_second) / (~second).sum()
    energies = -np.einsum("am,am->a", contrasts @ distances, contrasts)
    p_value = float(np.mean(energies >= energies[0] - 1e-12))
    between = distances[np.ix_(second, ~second)].mean()
    within = np.mean([distances[np.ix_(s, s)].sum() / (s.sum() * (s.sum() - 1)) for s in (second, ~second)])
    return p_value, max(0.0, float(1 - within / between)) if between > 0 else 0.0


def adjusted(p_values: Floats) -> Floats:
    """Return Benjamini-Hochberg adjusted p-values. NaN stays NaN and is not counted."""
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(-p_values[tested])]
    result = np.full(len(p_values), np.nan)
    result[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return result
