"""The ways in which a movement can stray from its reference, and how much each counts.

Only range and speed count in both directions. Being smoother or steadier than the reference is no fault.
"""

from typing import Literal, NamedTuple

import numpy as np

from game.scoring.body_parts import body_part
from game.scoring.features import Feature
from game.scoring.quality import ASPECTS, Aspect, Hint
from intent.arrays import Floats

Role = Literal["any", "moving", "leading", "supporting"]


class Concern(NamedTuple):
    aspect: Aspect
    feature: Feature
    sign: int
    joints: Role
    together: bool
    """Joints are averaged before squaring, as a limb shares its timing. Otherwise each counts alone."""
    weight: float
    hint: Hint


CONCERNS = (
    Concern("range", Feature.RANGE, -1, "moving", False, 1.0, "further"),
    Concern("range", Feature.RANGE, +1, "any", False, 1.0, "smaller"),
    Concern("speed", Feature.MOVING_TIME, +1, "moving", True, 1.3, "faster"),
    Concern("speed", Feature.MOVING_TIME, -1, "moving", True, 0.2, "slower"),
    Concern("speed", Feature.PEAK_SPEED, -1, "leading", True, 0.5, "faster"),
    Concern("smoothness", Feature.ARC_LENGTH, +1, "leading", True, 0.1, "smoother"),
    Concern("smoothness", Feature.JERK, +1, "leading", True, 0.1, "smoother"),
    Concern("steadiness", Feature.BACKTRACKING, +1, "leading", True, 0.2, "steadier"),
    Concern("steadiness", Feature.TREMOR, +1, "leading", True, 0.1, "steadier"),
    Concern("compensation", Feature.RISE, +1, "supporting", False, 0.35, "keep_still"),
    Concern("compensation", Feature.FALL, +1, "supporting", False, 0.35, "keep_still"),
)

_FEATURES = np.array([concern.feature for concern in CONCERNS])
_SIGNS = np.array([[concern.sign] for concern in CONCERNS])
_TOGETHER = np.array([concern.together for concern in CONCERNS])
_WEIGHTS = np.array([concern.weight for concern in CONCERNS])
IN_TOTAL_AND_ASPECT = np.array([[1.0, *(each.aspect == aspect for aspect in ASPECTS)] for each in CONCERNS])
"""(concerns, 1 + aspects): sums penalties into the whole and each aspect."""

_STILL_JOINT_WEIGHT = 0.6
_SHOULDER_WEIGHT = 0.3
_KNEE = 4.0
"""Deviations grow only as a logarithm beyond this many spreads, so one wild joint does not drown the rest."""


def joint_weights(joints: tuple[str, ...], share: Floats) -> Floats:
    """Return (concerns, joints) weights, given each joint's usual range as a share of the widest joint's."""
    parts = np.array([body_part(joint) for joint in joints])
    by_role = {
        "any": _STILL_JOINT_WEIGHT + (1 - _STILL_JOINT_WEIGHT) * share,
        "moving": np.sqrt(share),
        "leading": share**2,
        # A shoulder that leads the task is not compensating.
        "supporting": (parts == "trunk") + _SHOULDER_WEIGHT * (parts == "shoulder") * (1 - share) ** 2,
    }
    return np.array([by_role[concern.joints] for concern in CONCERNS])


def softened(deviations: Floats) -> Floats:
    return _KNEE * np.arcsinh(deviations / _KNEE)


def weigh(deviations: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Weigh (..., features, joints) deviations, in spreads from a centre, with NaN where unknown.

    Returns each concern's penalty (..., concerns), and each joint's part in it (..., concerns, joints).
    """
    signed = softened(deviations)[..., _FEATURES, :] * _SIGNS
    known = np.isfinite(signed)
    signed, weights = np.where(known, signed, 0.0), weights * known
    weights /= np.maximum(weights.sum(axis=-1, keepdims=True), 1e-12)
    parts = weights * np.maximum(signed, 0.0) ** 2
    together = np.maximum((weights * signed).sum(axis=-1), 0.0) ** 2
    return _WEIGHTS * np.where(_TOGETHER, together, parts.sum(axis=-1)), parts
