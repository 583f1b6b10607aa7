"""One task's reference: its clusters, and how far sound trials that it has not seen lie from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from game.scoring.clusters import Clusters, fit_clusters, mean_of_known, styles_of
from game.scoring.concerns import IN_TOTAL_AND_ASPECT, joint_weights, weigh
from game.scoring.features import STILL_DEG, Feature, Features, amounts, features_of
from game.scoring.quality import ReferenceKind
from game.scoring.trial import Measurement, Trial
from intent.arrays import Bools, Floats, Ints

FEWEST_PEOPLE = 3
FEWEST_TRIALS = 5
MOST_FOLDS = 20

MOST_LOST_SHARE = 0.4
"""A trial is not scored if the joints with a poor signal make more of the usual movement than this."""

_TOLERATED_FAULTS_DEG = np.array([[1.0], [20.0]])
"""Noise and leaps that are always accepted."""
_FAULT_RATIO = 3.0
"""Beyond those, a joint may be this many times worse than in nine of ten reference trials."""

_SLIGHT_PENALTY = np.array([0.5, 0.1, 0.02, 0.1, 0.02, 0.1])
"""For the whole and each aspect: added before the logarithm, as a penalty can be 0."""
_USUAL_LOG_SPREAD = 0.6
_PRIOR_UNITS = 6
"""The spread of a few people's penalties is itself unsure, so the usual one counts as this many more."""
_LOGISTIC_PER_SPREAD = np.pi / np.sqrt(3)


@dataclass(frozen=True, slots=True, eq=False)
class Scale:
    """Turns penalties into scores. Both arrays are (1 + aspects,), of log penalties on held-out trials."""

    middle: Floats
    spread: Floats

    def scores(self, penalties: Floats) -> Floats:
        excess = (_log_sums(penalties) - self.middle) / self.spread
        scores: Floats = 100 / (1 + np.exp(_LOGISTIC_PER_SPREAD * excess))
        return scores


@dataclass(frozen=True, slots=True, eq=False)
class Reference:
    kind: ReferenceKind
    measured: Measurement
    joints: tuple[str, ...]
    share: Floats
    """(joints,) each joint's usual range, as a share of the widest."""
    weights: Floats
    fault_limits_deg: Floats
    values: Floats
    """(trials, features, joints) of the reference trials."""
    styles: Ints
    clusters: Clusters
    without: Mapping[str | bytes, Clusters]
    """The clusters with each person of a group, or each trial of a lone person, left out."""
    held_out: Floats
    """(trials, features, joints): each trial's deviations from clusters made without its person."""
    units: int
    scale: Scale

    def trusted(self, features: Features) -> tuple[Floats, Bools]:
        """Return a trial's values with NaN for each joint whose signal is poor, and which are noisy."""
        own = features.of_joints(self.joints)
        noisy = np.asarray((own.faults_deg > self.fault_limits_deg).any(axis=0))
        return np.where(noisy, np.nan, own.values), noisy

    def clusters_for(self, person: str, values: Floats) -> Clusters:
        """Return clusters that a trial had no part in, so that none is flattered by resembling itself."""
        return self.without.get(person) or self.without.get(_fingerprint(values), self.clusters)

    def scale_for(self, seen: Bools) -> Scale:
        """Return the scale for a trial with only the `seen` joints, so that lacking one changes no odds."""
        return self.scale if seen.all() else _scale(self.held_out, self.weights * seen, self.units)


def shows_enough(seen: Bools, share: Floats) -> Bools:
    """Say whether (..., joints) that were `seen` hold enough of the movement to judge it."""
    return np.asarray(seen @ share**2 >= (1 - MOST_LOST_SHARE) * (share**2).sum())


def build_reference(trials: Sequence[Trial], kind: ReferenceKind) -> Reference | None:
    """Return the reference that one task's trials make, or None if too few have a good signal.

    A group is calibrated by leaving out each person. One person's own trials are left out one at a time.
    """
    if len(trials) < FEWEST_TRIALS:
        return None
    joints = tuple(dict.fromkeys(joint for trial in trials for joint in trial.joints))
    features = [features_of(trial).of_joints(joints) for trial in trials]
    seen_count = np.isfinite([each.values[Feature.RANGE] for each in features]).sum(axis=0)
    if seen_count.max(initial=0) < FEWEST_TRIALS:
        return None
    common = seen_count >= max(FEWEST_TRIALS, seen_count.max() / 2)
    joints = tuple(joint for joint, kept in zip(joints, common, strict=True) if kept)
    faults_deg = np.array([each.faults_deg[:, common] for each in features])
    limits_deg = np.maximum(_TOLERATED_FAULTS_DEG, _FAULT_RATIO * _high_end(faults_deg))
    values = np.array([each.values[:, common] for each in features])
    values = np.where((faults_deg > limits_deg).any(axis=1, keepdims=True), np.nan, values)
    range_deg = np.nan_to_num(amounts(mean_of_known(values))[Feature.RANGE])
    if range_deg.max() < STILL_DEG:
        return None
    share = range_deg / range_deg.max()
    good = shows_enough(np.isfinite(values[:, Feature.RANGE]), share)
    values = values[good]
    people, units = np.unique(np.array([trial.person for trial in trials])[good], return_inverse=True)
    is_group = len(people) >= FEWEST_PEOPLE
    if len(values) < FEWEST_TRIALS or (kind == "clinic" and not is_group):
        return None
    if not is_group:
        units = np.arange(len(values))

    weights, styles = joint_weights(joints, share), styles_of(values, units, share)
    count, folds = int(units.max()) + 1, units % MOST_FOLDS
    others = [fit_clusters(values[folds != n], styles[folds != n]) for n in range(min(count, MOST_FOLDS))]
    held_out = np.empty_like(values)
    for fold, clusters in enumerate(others):
        held_out[folds == fold] = clusters.nearest(values[folds == fold], weights)[1]
    keys: list[str | bytes] = people.tolist() if is_group else [_fingerprint(own) for own in values]
    without = {key: others[unit % MOST_FOLDS] for unit, key in enumerate(keys)}
    return Reference(
        kind, trials[0].measured, joints, share, weights, limits_deg, values, styles,
        fit_clusters(values, styles), without, held_out, count, _scale(held_out, weights, count),
    )  # fmt: skip


def _fingerprint(values: Floats) -> bytes:
    return np.nan_to_num(values).tobytes()


def _high_end(faults_deg: Floats) -> Floats:
    ordered = np.sort(np.nan_to_num(faults_deg), axis=0)
    high: Floats = ordered[int(0.9 * (len(ordered) - 1))]
    return high


def _log_sums(penalties: Floats) -> Floats:
    logs: Floats = np.log(penalties @ IN_TOTAL_AND_ASPECT + _SLIGHT_PENALTY)
    return logs


def _scale(held_out: Floats, weights: Floats, units: int) -> Scale:
    logs = _log_sums(weigh(held_out, weights)[0])
    variance = (units * logs.var(axis=0) + _PRIOR_UNITS * _USUAL_LOG_SPREAD**2) / (units + _PRIOR_UNITS)
    # As in a prediction interval, a new trial strays further from an estimated middle than the sample does.
    return Scale(logs.mean(axis=0), np.sqrt(variance * (units + 1) / (units - 1)))
