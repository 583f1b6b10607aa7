"""The built-in model of smooth movement, for when there is no reference yet.

It is the minimum-jerk reach of Flash and Hogan (1985), one way or there and back. It knows nothing of how far
or fast a task should go, so it judges only the smoothness and steadiness of the joint that moves most.
"""

from functools import cache

import numpy as np

from game.scoring import sentences
from game.scoring.body_parts import part_to_mention
from game.scoring.cleaning import RATE_HZ, too_sparse
from game.scoring.features import Feature, amounts, features_of
from game.scoring.judging import unscored
from game.scoring.quality import REFERENCE_NAMES, Hint, Quality
from game.scoring.trial import Trial
from intent.arrays import Floats

LEAST_MOVEMENT_DEG = 5.0
GOOD_SCORE = 70.0

_FEATURES = [Feature.ARC_LENGTH, Feature.JERK, Feature.BACKTRACKING, Feature.TREMOR]
_HALVING_RATIOS = np.array([1.6, 2.5, 1.5, 4.0])
"""How many times the model's amount of each feature halves a sub-score. These are choices, not findings."""
_TOLERATED_NOISE_DEG = 1.25
_TOLERATED_NOISE_SHARE = 0.03
_RETURNING_SHARE = 0.5


def minimum_jerk(progress: Floats) -> Floats:
    """Return the share of a smooth reach that is done at each share of its time."""
    done = np.clip(progress, 0.0, 1.0)
    return done**3 * (10 - 15 * done + 6 * done**2)


def judge_by_model(trial: Trial) -> Quality:
    if too_sparse(trial.time_s):
        return unscored(trial, "model", sentences.TOO_SPARSE)
    features = features_of(trial)
    found = amounts(features.values)
    if np.isnan(found[Feature.RANGE]).all():
        return unscored(trial, "model", "Not scored: poor signal (it dropped out).")
    place = int(np.nanargmax(found[Feature.RANGE]))
    joint, range_deg = trial.joints[place], found[Feature.RANGE, place]
    if features.faults_deg[0, place] > max(_TOLERATED_NOISE_DEG, _TOLERATED_NOISE_SHARE * range_deg):
        return unscored(trial, "model", sentences.poor_signal([], [joint]))

    hint: Hint
    if range_deg < LEAST_MOVEMENT_DEG or np.isnan(found[Feature.ARC_LENGTH, place]):
        score, sub_scores, hint, feature = 0.0, {}, "further", Feature.RANGE
        finding = f"No joint moved as much as {LEAST_MOVEMENT_DEG:.0f}°."
    else:
        angles = trial.angles_deg[:, place]
        first, last = angles[np.isfinite(angles)][[0, -1]]
        ideal = _ideal(returning=bool(abs(last - first) < _RETURNING_SHARE * range_deg))
        excess = np.maximum(features.values[_FEATURES, place] - ideal[_FEATURES, 0], 0.0)
        halvings = (excess / np.log(_HALVING_RATIOS)) ** 2
        smoothness, steadiness = (100 / (1 + halvings.reshape(2, 2).mean(axis=1))).tolist()
        score = (smoothness * steadiness) ** 0.5
        sub_scores = {"smoothness": smoothness, "steadiness": steadiness}
        hint = "good" if score >= GOOD_SCORE else "smoother" if smoothness <= steadiness else "steadier"
        feature = _FEATURES[int(halvings.argmax())]
        finding = sentences.difference(joint, feature, found[feature, place], amounts(ideal)[feature, 0])
    words = [f"Compared with {REFERENCE_NAMES['model']}, not with people.", finding]
    return Quality(
        score=score,
        sentence=" ".join(words + [sentences.VIRTUAL] * trial.measured.virtual),
        hint=hint,
        reference="model",
        virtual=trial.measured.virtual,
        sub_scores=sub_scores,
        body_part=part_to_mention(place, trial.joints, found[Feature.RANGE]),
        joint=joint,
        feature=sentences.FEATURE_NAMES[feature],
    )


@cache
def _ideal(returning: bool) -> Floats:
    """Return the (features, 1) values of a reach of 60° in a second, and perhaps as long to come back."""
    time_s = np.arange(0.0, 3.0, 1 / RATE_HZ)
    angles_deg = 60 * (minimum_jerk(time_s - 0.5) - returning * minimum_jerk(time_s - 1.5))
    return features_of(Trial("", "", "", time_s, ("",), angles_deg[:, None])).values
