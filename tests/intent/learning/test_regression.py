import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold, cross_val_predict

from intent.learning.deformation import cross_validated, deformation_features
from intent.learning.regression import RandomFeatures, Regression, fit_regression
from intent.learning.validation import (
    NEVER_HELD_OUT,
    consecutive_folds,
    grid_search,
    nested_guesses,
    rms_error,
)

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.normal(3, 1, (200, 6))
TARGETS = np.column_stack([INPUTS[:, 0] - INPUTS[:, 1], np.sin(2 * INPUTS[:, 2])]) + RANDOM.normal(
    0, 0.1, (200, 2)
)
PENALTIES = np.logspace(-3, 3, 4)


@pytest.mark.parametrize("columns", [1, 2, 6])
def test_ridge_agrees_with_scikit_learn(columns):
    inputs = INPUTS[:, :columns]
    expected = Ridge(alpha=np.array([0.1, 30])).fit(inputs, TARGETS).predict(inputs)
    assert fit_regression(inputs, TARGETS, np.array([0.1, 30])).predict(inputs) == pytest.approx(expected)


def test_random_features_approach_the_gaussian_kernel():
    features = RandomFeatures.drawn(6, count=20_000).of(INPUTS[:10], sigma=0.5)
    assert features @ features.T == pytest.approx(rbf_kernel(INPUTS[:10], gamma=0.5**2 / 2), abs=0.03)


def test_the_grid_search_finds_scikit_learns_errors_and_optimum():
    sigmas, random = np.array([0.05, 0.7]), RandomFeatures.drawn(6)
    guesses = [
        [
            cross_val_predict(Ridge(penalty), random.of(INPUTS, sigma), TARGETS, cv=KFold(5))
            for penalty in PENALTIES
        ]
        for sigma in sigmas
    ]
    errors = np.sqrt(np.square(guesses - TARGETS).mean(axis=2))
    search = grid_search(INPUTS, TARGETS, consecutive_folds(200, 5), PENALTIES, sigmas)
    assert search.errors == pytest.approx(errors, rel=1e-5)
    assert search.sigmas.tolist() == sigmas[errors.min(axis=1).argmin(axis=0)].tolist()
    assert search.penalties.tolist() == PENALTIES[errors.min(axis=0).argmin(axis=0)].tolist()
    assert rms_error(TARGETS, search.guesses) == pytest.approx(errors.min(axis=(0, 1)), rel=1e-5)


def test_only_learnable_rows_are_learnt_from():
    learnable = np.arange(200) < 120
    search = grid_search(
        INPUTS, TARGETS, np.where(learnable, NEVER_HELD_OUT, 0), np.ones(1), learnable=learnable
    )
    assert search.guesses[120:] == pytest.approx(
        Ridge(1).fit(INPUTS[:120], TARGETS[:120]).predict(INPUTS[120:])
    )
    assert search.mean_guesses[-1] == pytest.approx(TARGETS[:120].mean(axis=0))


def test_a_folds_own_targets_never_reach_its_guesses():
    changed = np.vstack([TARGETS[:40] + 99, TARGETS[40:]])
    before, after = (nested_guesses(INPUTS, targets, PENALTIES)[:40] for targets in (TARGETS, changed))
    assert after == pytest.approx(before)


def test_a_regression_is_the_same_after_being_stored():
    regression = fit_regression(INPUTS, TARGETS, np.ones(2), np.array([0.1, 1.0]))
    assert np.array_equal(
        Regression.from_arrays(regression.as_arrays()).predict(INPUTS), regression.predict(INPUTS)
    )


def test_force_sensors_are_read_through_drift_spikes_and_a_dead_channel():
    time_s = np.arange(1500) / 25
    presses = np.maximum(np.sin(3 * time_s), 0)[:, None]
    signal = np.column_stack([2000 + 40 * presses[:, 0] + 5 * time_s, np.full(1500, 512.0)])
    signal[40::97, 0] = 0
    assert rms_error(presses, cross_validated(signal, presses, 25.0))[0] < 0.5 * presses.std()
    assert np.array_equal(deformation_features(signal, 25.0)[:700], deformation_features(signal[:700], 25.0))


def test_real_force_myography_is_decoded_better_than_guessing(shared):
    errors = []
    for path in (shared / "data/tags/fmg_openmuscle").glob("*.npz"):
        with np.load(path) as recording:
            guesses = cross_validated(recording["signal"], recording["target"], float(recording["rate_hz"]))
            errors.append(rms_error(recording["target"], guesses).mean())
    assert len(errors) == 5
    assert np.mean(errors) <= 0.188
