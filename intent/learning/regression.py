"""Ridge regression, plain or on random Fourier features (Rahimi and Recht 2007)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from intent.arrays import Floats

RANDOM_FEATURES = 500


@dataclass(frozen=True)
class RandomFeatures:
    """√(2/D) cos(sigma X Ω + β): their dot products approach a Gaussian kernel of width 1 / sigma."""

    frequencies: Floats
    """(inputs, D), for sigma = 1."""
    phases: Floats

    @classmethod
    def drawn(cls, inputs: int, count: int = RANDOM_FEATURES, seed: int = 0) -> "RandomFeatures":
        random = np.random.default_rng(seed)
        return cls(random.standard_normal((inputs, count)), random.uniform(-np.pi, np.pi, count))

    def of(self, inputs: Floats, sigma: float) -> Floats:
        angles = sigma * (inputs @ self.frequencies) + self.phases
        # Single precision is several times faster, and loses nothing once the whole turns are taken out.
        angles -= 2 * np.pi * np.rint(angles / (2 * np.pi))
        return np.asarray(np.cos(angles.astype(np.float32)), np.float64) * math.sqrt(2 / len(self.phases))


@dataclass(frozen=True)
class Moments:
    """All that ridge regression needs of its rows. Those of a fold can be taken from those of the whole."""

    gram: Floats
    cross: Floats
    feature_sum: Floats
    target_sum: Floats
    rows: int

    @classmethod
    def of(cls, features: Floats, targets: Floats) -> "Moments":
        return cls(
            features.T @ features, features.T @ targets, features.sum(0), targets.sum(0), len(features)
        )

    def plus(self, other: "Moments", sign: int = 1) -> "Moments":
        return Moments(*(getattr(self, f.name) + sign * getattr(other, f.name) for f in fields(self)))

    def ridge_path(self, penalties: Floats) -> tuple[Floats, Floats]:
        """Return (features, penalties, targets) weights and (penalties, targets) intercepts.

        One reduction of the Gram matrix to three diagonals serves every penalty, at a fraction of the cost of
        an eigendecomposition. The intercept is not penalised.
        """
        from scipy.linalg import lapack, solveh_banded

        mean, target_mean = self.feature_sum / self.rows, self.target_sum / self.rows
        gram = self.gram - np.outer(self.feature_sum, mean)
        cross = self.cross - np.outer(self.feature_sum, target_mean)
        size = len(gram)
        if size == 1:
            weights = cross[:, None] / (gram + penalties)[..., None]
            return weights, target_mean - np.tensordot(mean, weights, 1)
        work = 64 * max(size, len(penalties) * cross.shape[1])
        reflections, diagonal, beside, scales, _ = lapack.dsytrd(gram.T, lower=1, lwork=work, overwrite_a=1)
        reflections = np.asfortranarray(reflections[1:, :-1])

        def reflected(columns: Floats, direction: str) -> Floats:
            turned = lapack.dormqr("L", direction, reflections, scales, columns[1:], work)[0]
            return np.vstack([columns[:1], turned])

        turned, beside = reflected(cross, "T"), np.append(beside, 0.0)
        least = size * np.finfo(float).eps * np.abs(self.gram).max()  # Below this, rounding breaks the solve.
        solved = [
            solveh_banded([diagonal + max(penalty, least), beside], turned, lower=True)
            for penalty in penalties
        ]
        weights = reflected(np.hstack(solved), "N").reshape(size, len(penalties), -1)
        return weights, target_mean - np.tensordot(mean, weights, 1)


@dataclass(frozen=True)
class Regression:
    """A fitted map. Each target has its own penalty and, on random features, its own sigma."""

    weights: Floats
    """(features, targets)."""
    intercepts: Floats
    random: RandomFeatures | None = None
    sigmas: Floats | None = None

    def predict(self, inputs: Floats) -> Floats:
        """Return (rows, targets) for (rows, inputs)."""
        if self.random is None or self.sigmas is None:
            return np.asarray(inputs @ self.weights + self.intercepts)
        guesses = np.empty((len(inputs), len(self.sigmas)))
        for sigma in set(self.sigmas.tolist()):
            guesses[:, self.sigmas == sigma] = (
                self.random.of(inputs, sigma) @ self.weights[:, self.sigmas == sigma]
            )
        return np.asarray(guesses + self.intercepts)

    def as_arrays(self) -> dict[str, Floats]:
        arrays = {"weights": self.weights, "intercepts": self.intercepts}
        if self.random is not None and self.sigmas is not None:
            arrays |= {
                "frequencies": self.random.frequencies,
                "phases": self.random.phases,
                "sigmas": self.sigmas,
            }
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Regression":
        random = RandomFeatures(arrays["frequencies"], arrays["phases"]) if "sigmas" in arrays else None
        return cls(arrays["weights"], arrays["intercepts"], random, arrays.get("sigmas"))


def fit_regression(
    inputs: Floats, targets: Floats, penalties: Floats, sigmas: Floats | None = None
) -> Regression:
    """Fit (rows, targets) with one penalty for each target, on random features if each has a sigma."""
    random = None if sigmas is None else RandomFeatures.drawn(inputs.shape[1])
    weights, intercepts = [], []
    for target in range(targets.shape[1]):
        features = inputs if random is None or sigmas is None else random.of(inputs, sigmas[target])
        weight, intercept = Moments.of(features, targets[:, [target]]).ridge_path(penalties[[target]])
        weights.append(weight.ravel())
        intercepts.append(intercept.item())
    return Regression(np.column_stack(weights), np.array(intercepts), random, sigmas)
