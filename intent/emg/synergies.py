"""Muscle synergies: a few fixed patterns whose mixtures make up the envelopes.

The method is that of Tortora, Michieletto and Menegatti, "Synergy-based Gaussian Mixture Model to anticipate
reaching direction identification for robotic applications".
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

from intent.arrays import Floats, Ints
from intent.emg.stored import Stored

ENOUGH_VAF = 0.9
SMALL_GAIN = 0.05
_MOST_SAMPLES = 2000
_MOST_SYNERGIES = 16


@dataclass(frozen=True)
class Synergies(Stored):
    weights: Floats
    """(synergies, channels), each of unit length."""
    peaks: Floats
    """(channels,) what each envelope is divided by."""
    vaf: Floats
    """The variance accounted for by one synergy, two, and so on as far as was tried."""
    use: Floats
    """(classes, synergies): each class's mean activations."""


def variance_accounted_for(envelopes: Floats, rebuilt: Floats) -> float:
    """Return the share of the energy that `rebuilt` explains. It is uncentred, so it reads higher than R²."""
    energy = float(np.vdot(envelopes, envelopes))
    return 1.0 - float(np.vdot(envelopes - rebuilt, envelopes - rebuilt)) / energy if energy else 1.0


def extract(envelopes: Floats, classes: Ints) -> tuple[Floats, Floats]:
    """Return the fewest synergies that will do for (samples, channels), and the VAF of each count tried.

    They must account for 90% overall. Each muscle and each movement must also reach 90%, unless one more
    synergy would give it less than 5% more.
    """
    stride = 1 + len(envelopes) // _MOST_SAMPLES
    fits = _factorisations(envelopes[::stride], classes[::stride])
    weights, total, parts = next(fits)
    totals = [total]
    for more_weights, more_total, more_parts in fits:
        totals.append(more_total)
        if total >= ENOUGH_VAF and ((parts >= ENOUGH_VAF) | (more_parts - parts < SMALL_GAIN)).all():
            break
        weights, total, parts = more_weights, more_total, more_parts
    weights = weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-12)
    return weights[weights.argmax(axis=1).argsort(kind="stable")], np.array(totals)


def _factorisations(envelopes: Floats, classes: Ints) -> Iterator[tuple[Floats, float, Floats]]:
    """Yield, for each count, the weights, the overall VAF, and the VAF of each muscle and each movement."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    for count in range(1, min(*envelopes.shape, _MOST_SYNERGIES) + 1):
        nmf = NMF(
            count, init="nndsvda", solver="mu", beta_loss="kullback-leibler", max_iter=300, random_state=0
        )
        with warnings.catch_warnings():
            # The last digits of the divergence do not change the synergies.
            warnings.simplefilter("ignore", ConvergenceWarning)
            rebuilt = nmf.fit_transform(envelopes) @ nmf.components_
        muscles = zip(envelopes.T, rebuilt.T, strict=True)
        movements = ((envelopes[classes == kind], rebuilt[classes == kind]) for kind in np.unique(classes))
        parts = [variance_accounted_for(*pair) for pair in (*muscles, *movements)]
        yield nmf.components_, variance_accounted_for(envelopes, rebuilt), np.array(parts)


@dataclass(frozen=True)
class Likeness:
    pairs: list[tuple[int, int, float]]
    """A synergy of the first set, its match in the second, and the cosine between them."""
    other: Floats
    """The second set's weights, with its channels laid over the first's."""
    turn: int
    mirrored: bool
    chance: float
    """The mean cosine that shuffled channels reach one time in twenty."""

    @property
    def similarity(self) -> float:
        return fmean(cosine for _, _, cosine in self.pairs)


def compare(one: Floats, other: Floats, *, ring: bool) -> Likeness:
    """Match two sets of synergies one to one. On a `ring`, the second may be turned or mirrored."""
    channels = one.shape[1]
    turns = sorted(range(-(channels // 2), (channels + 1) // 2), key=abs)
    wearings = [(turn, mirrored) for mirrored in (False, True) for turn in turns] if ring else [(0, False)]

    def worn(weights: Floats, turn: int, mirrored: bool) -> Floats:
        return np.roll(weights[:, ::-1] if mirrored else weights, turn, axis=1)

    def best(weights: Floats) -> tuple[float, int, bool]:
        tried = [(fmean(pair[2] for pair in _matched(one, worn(weights, *way))), *way) for way in wearings]
        return max(tried, key=lambda each: round(each[0], 9))

    random = np.random.default_rng(0)
    chance = np.percentile([best(random.permuted(other, axis=1))[0] for _ in range(200)], 95)
    _, turn, mirrored = best(other)
    laid = worn(other, turn, mirrored)
    return Likeness(_matched(one, laid), laid, turn, mirrored, float(chance))


def _matched(one: Floats, other: Floats) -> list[tuple[int, int, float]]:
    cosines = one @ other.T
    rows, columns = linear_sum_assignment(cosines, maximize=True)
    return [
        (int(row), int(column), min(1.0, float(cosines[row, column])))
        for row, column in zip(rows, columns, strict=True)
    ]
