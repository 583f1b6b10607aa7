"""Cross-validation, and the grid search for a regression's penalty and sigma."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.learning.regression import Moments, RandomFeatures, Regression, fit_regression

NEVER_HELD_OUT = -1


def consecutive_folds(rows: int, count: int) -> Ints:
    return np.arange(rows, dtype=np.int64) * count // rows


def shuffled_folds(rows: int, count: int, seed: int = 0) -> Ints:
    """Neighbouring frames are nearly alike, so these folds flatter any method."""
    return np.random.default_rng(seed).permutation(consecutive_folds(rows, count))


def rms_error(targets: Floats, guesses: Floats) -> Floats:
    """Return each target's root-mean-square error, which is its NRMSE if it runs from 0 to 1."""
    return np.asarray(np.sqrt(np.square(guesses - targets).mean(axis=0)))


@dataclass(frozen=True)
class Search:
    errors: Floats
    """(sigmas, penalties, targets) held-out RMS error."""
    penalties: Floats
    """The best for each target."""
    sigmas: Floats | None
    guesses: Floats
    """(rows, targets) held-out guesses at the best settings; NaN in a row that was never held out."""
    mean_guesses: Floats
    """The same for always guessing the mean of what was learnt from."""

    def fit(self, inputs: Floats, targets: Floats) -> Regression:
        return fit_regression(inputs, targets, self.penalties, self.sigmas)


def grid_search(
    inputs: Floats,
    targets: Floats,
    folds: Ints,
    penalties: Floats,
    sigmas: Floats | None = None,
    learnable: Bools | None = None,
) -> Search:
    """Try each penalty, and each of any `sigmas` of random features, learning only from `learnable` rows."""
    learnable = np.ones(len(inputs), bool) if learnable is None else learnable
    random = RandomFeatures.drawn(inputs.shape[1])
    held_out, columns = folds != NEVER_HELD_OUT, np.arange(targets.shape[1])
    guesses, mean_guesses = np.full((2, *targets.shape), np.nan)
    errors: list[Floats] = []
    for sigma in [None] if sigmas is None else sigmas.tolist():
        features = inputs if sigma is None else random.of(inputs, sigma)
        parts = {fold: (folds == fold) & learnable for fold in np.unique(folds).tolist()}
        moments = {fold: Moments.of(features[rows], targets[rows]) for fold, rows in parts.items()}
        whole = reduce(Moments.plus, moments.values())
        tried = np.full((len(inputs), len(penalties), len(columns)), np.nan)
        for fold in moments.keys() - {NEVER_HELD_OUT}:
            others = whole.plus(moments[fold], sign=-1)
            weights, intercepts = others.ridge_path(penalties)
            tried[folds == fold] = np.tensordot(features[folds == fold], weights, 1) + intercepts
            mean_guesses[folds == fold] = others.target_sum / others.rows
        error = rms_error(targets[held_out, None], tried[held_out])
        better = error.min(axis=0) < np.min(errors, axis=(0, 1)) if errors else np.ones(len(columns), bool)
        guesses[:, better] = tried[:, error.argmin(axis=0), columns][:, better]
        errors.append(error)
    best_sigma, best_penalty = np.divmod(np.concatenate(errors).argmin(axis=0), len(penalties))
    best_sigmas = None if sigmas is None else sigmas[best_sigma]
    return Search(np.array(errors), penalties[best_penalty], best_sigmas, guesses, mean_guesses)


def nested_guesses(
    inputs: Floats, targets: Floats, penalties: Floats, sigmas: Floats | None = None, fold_count: int = 5
) -> Floats:
    """Guess each of some consecutive folds from the others, with settings chosen among those others alone."""
    folds, guesses = consecutive_folds(len(inputs), fold_count), np.empty(targets.shape)
    for fold in range(fold_count):
        others = folds != fold
        search = grid_search(inputs[others], targets[others], folds[others], penalties, sigmas)
        guesses[~others] = search.fit(inputs[others], targets[others]).predict(inputs[~others])
    return guesses
