"""The paper's random-feature grid search (10 widths, 10 penalties, 5 folds), beside scikit-learn's.

Both search the same random features of 160 s of the simulated arm, on one thread, and are timed in CPU time.
"""

import os
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline

from intent.learning.regression import RANDOM_FEATURES, RandomFeatures
from intent.learning.validation import consecutive_folds, grid_search
from intent.simulation.person import SINGLE_MOVEMENTS
from intent.simulation.tags import RATE_HZ, Forearm, Setting
from intent.tags import paper
from intent.tags.take import Take

FINGERS = ("thumb_rotation", "thumb_flexion", "index_flexion", "combo")


class SameFeatures(RBFSampler):
    """scikit-learn's sampler, with our draw of frequencies so that the optimum can be compared."""

    def fit(self, inputs, targets=None):
        super().fit(inputs)
        drawn = RandomFeatures.drawn(inputs.shape[1])
        self.random_weights_, self.random_offset_ = np.sqrt(2 * self.gamma) * drawn.frequencies, drawn.phases
        return self


def recording():
    forearm, time_s = Forearm(0, Setting(sway=0.03)), np.arange(160 * RATE_HZ) / RATE_HZ
    level = np.cos(np.pi * np.clip((time_s % 8 - 4) / 5, -0.5, 0.5)) ** 2
    cues = level[:, None] * (time_s[:, None] // 8 % 4 == np.arange(4))
    efforts = cues @ (np.array(FINGERS)[:, None] == np.array(SINGLE_MOVEMENTS))
    corners = np.array([forearm.corners(*each) for each in zip(time_s, efforts, strict=True)])
    corners += np.random.default_rng(0).normal(0, 0.02, corners.shape)
    return paper.pose_features(Take(time_s, tuple(range(10)), corners, forearm.lens), causal=False), cues


def each_finger(model, inputs, targets):
    return dict(zip(FINGERS, -np.square(model.predict(inputs) - targets).mean(axis=0), strict=True))


def main():
    (inputs, targets), sigmas = recording(), paper.SIGMAS["rff"]
    start_s = time.process_time()
    ours = grid_search(inputs, targets, consecutive_folds(len(inputs), paper.FOLDS), paper.PENALTIES, sigmas)
    middle_s = time.process_time()
    pipeline = Pipeline([("features", SameFeatures(n_components=RANDOM_FEATURES)), ("ridge", Ridge())])
    grid = {"features__gamma": sigmas**2 / 2, "ridge__alpha": paper.PENALTIES}
    theirs = GridSearchCV(pipeline, grid, scoring=each_finger, refit=False, cv=KFold(paper.FOLDS))
    results = theirs.fit(inputs, targets).cv_results_
    ours_s, theirs_s = middle_s - start_s, time.process_time() - middle_s
    print(f"Ours: {ours_s:.2f} s. scikit-learn: {theirs_s:.1f} s. {theirs_s / ours_s:.1f} times faster")
    for column, finger in enumerate(FINGERS):
        errors = np.sqrt(-results[f"mean_test_{finger}"])
        best = results["params"][errors.argmin()]
        print(
            f"{finger}: ours sigma {ours.sigmas[column]:.3g}, penalty {ours.penalties[column]:.3g}, NRMSE "
            f"{ours.errors[..., column].min():.5f}; theirs {np.sqrt(2 * best['features__gamma']):.3g}, "
            f"{best['ridge__alpha']:.3g}, {errors.min():.5f}"
        )


if __name__ == "__main__":
    main()
