"""From one decoder's reading, in its own labels, to an estimate in the shared movements."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from intent.arrays import Floats
from intent.decoding import Reading
from intent.hand.joints import JOINTS, REST_POSE, Pose
from intent.hand.movements import CHANGE_DEG, MOVEMENTS, OPPOSITE, REST, parts_of
from intent.learning.model import Model, Section

MOVING_ABOVE = 0.2
"""The effort at which a movement leads instead of rest."""
_USUAL_ERROR = 0.15
_UNSEEN_ERROR = 0.08
"""What a calibration at one strength, in one sitting, cannot show: the error at other strengths and times."""
_TOGETHER_ABOVE = 0.6
_SPARSITY = 0.1
_READ_BY_DEFAULT = ("open", "close", "pinch", "point", "thumb_up", "wrist_flexion", "wrist_extension")
_ARM_JOINTS = JOINTS.index("wrist_flex")


@dataclass(frozen=True, slots=True)
class Estimate:
    reading: Reading
    efforts: Mapping[str, float]
    """For each single movement, 0 to 1."""
    movement: str | None
    """The decoder's own decision, if it makes one."""


class Interpreter:
    """Knows what one input's labels mean, and how far each can be trusted."""

    def __init__(self, model: Model, section: Section | None) -> None:
        """`section` is None for an input that needs no calibration, and so can make any movement."""
        self._model = model
        self.precisions: dict[str, float] | None = None
        """For each single movement that the input knows, one over its error squared. None knows them all."""
        self.working = frozenset(MOVEMENTS) - {REST}
        self._stand_ins: dict[str, str] = {}
        if section:
            self._stand_ins = {
                dropped: kept
                for pair in section.check.confused
                for dropped, kept in (pair, pair[::-1])
                if kept in section.check.working
                and dropped not in section.check.working
                and self._parts(dropped)
            }
            self.precisions = {
                part: 1 / (section.errors.get(label, _USUAL_ERROR) ** 2 + _UNSEEN_ERROR**2)
                for label in reversed(section.labels)
                if label not in section.check.weak
                for part in self._parts(label)
            }
            self.working = frozenset(part for label in section.check.working for part in self._parts(label))

    def _parts(self, label: str) -> list[str]:
        movement = self._model.movement_of(label)
        parts = parts_of(movement)
        return [part for part in parts if part != REST] if set(parts) <= CHANGE_DEG.keys() else [movement]

    def _meant(self, label: str, in_play: tuple[str, ...]) -> str:
        """A label that the signal check dropped for being confused with another counts as that other one.

        This holds only in a level that asks for the other and not for it.
        """
        kept = self._stand_ins.get(label)
        if kept and set(in_play) >= set(self._parts(kept)) and not set(in_play) >= set(self._parts(label)):
            return kept
        return label

    def precision(self, movement: str, estimate: Estimate) -> float:
        if self.precisions is None:
            # An idle keyboard is no evidence that the hand is at rest.
            return _USUAL_ERROR**-2 if movement in estimate.efforts else 0.0
        return self.precisions.get(movement, 0.0)

    def estimate(self, reading: Reading, in_play: tuple[str, ...]) -> Estimate:
        if reading.signal == "lost":
            return Estimate(reading, {}, REST)
        efforts: dict[str, float] = {}
        for label, activation in reading.activations.items():
            if activation > 0:
                for part in self._parts(self._meant(label, in_play)):
                    efforts[part] = min(1.0, efforts.get(part, 0.0) + activation)
        if reading.pose is not None and not reading.activations:
            efforts = amounts_in(reading.pose, reading.weights, in_play or _READ_BY_DEFAULT)
        movement = reading.label and self._model.movement_of(self._meant(reading.label, in_play))
        return Estimate(reading, efforts, movement)


@lru_cache(maxsize=16)
def _basis(movements: tuple[str, ...]) -> tuple[tuple[str, ...], Floats]:
    named = tuple(dict.fromkeys(m for m in movements if m in CHANGE_DEG and m != REST)) or _READ_BY_DEFAULT
    return named, np.column_stack([CHANGE_DEG[movement] for movement in named])


def amounts_in(pose: Pose, weights: Floats | None, movements: tuple[str, ...]) -> dict[str, float]:
    """Return the amounts of these movements, 0 to 1, that come nearest to a measured pose."""
    from scipy.optimize import nnls

    named, changes = _basis(movements)
    seen = np.ones(len(JOINTS)) if weights is None else weights
    # The last row makes one movement cheaper than several that nearly cancel.
    matrix = np.vstack([changes * seen[:, None], _SPARSITY * np.linalg.norm(changes, axis=0)])
    amounts = dict(
        zip(named, nnls(matrix, np.append((pose - REST_POSE) * seen, 0.0))[0].tolist(), strict=True)
    )
    net = {name: amount - amounts.get(OPPOSITE.get(name, ""), 0.0) for name, amount in amounts.items()}
    return {name: min(amount, 1.0) for name, amount in net.items() if amount > 0}


def _moves_the_arm(movement: str) -> bool:
    return bool(CHANGE_DEG[movement][_ARM_JOINTS:].any())


def leading_movement(efforts: Mapping[str, float]) -> tuple[str, float]:
    """Return the strongest movement and a confidence. A grip and a wrist movement can lead together."""
    ranked = sorted(efforts, key=efforts.__getitem__, reverse=True)
    strongest = efforts[ranked[0]] if ranked else 0.0
    if strongest < MOVING_ABOVE:
        return REST, 1.0 - strongest / (2 * MOVING_ABOVE)
    leading = ranked[:2]
    together = (
        len(leading) == 2
        and efforts[leading[1]] >= max(_TOGETHER_ABOVE * strongest, MOVING_ABOVE)
        and all(movement in CHANGE_DEG for movement in leading)
        and any(map(_moves_the_arm, leading))
        and OPPOSITE.get(leading[0]) != leading[1]
    )
    leading = sorted(leading, key=MOVEMENTS.index) if together else leading[:1]
    return "+".join(leading), sum(efforts[movement] for movement in leading) / sum(efforts.values())
