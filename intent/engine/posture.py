"""Position and velocity control: from effort to how far the hand has gone along each movement."""

import math
from collections.abc import Mapping

import numpy as np

from intent.hand.movements import CHANGE_DEG, MOVEMENTS, OPPOSITE, REST

SMOOTHING_S = 0.1
"""For the small changes that are noise. A change of `_BRISK` is followed twice as fast, and so on."""
_BRISK = 0.15
RELAXING_S = 0.3
"""How gently the hand goes to rest when the signal is lost."""
_NEGLIGIBLE = 1e-3

_SPAN_DEG = {name: float(np.abs(change).max()) for name, change in CHANGE_DEG.items() if name != REST}
# A grip has no opposite of its own: opening the hand undoes it.
_UNDOES = {name: [OPPOSITE.get(name, "open")] for name in _SPAN_DEG}
_UNDOES["open"] += [name for name in MOVEMENTS if name != REST and name not in OPPOSITE]


def follow(
    posture: Mapping[str, float], efforts: Mapping[str, float] | None, elapsed_s: float
) -> dict[str, float]:
    """Position control: move each amount toward its effort, or with no signal (None) toward rest."""
    lost, efforts = efforts is None, efforts or {}
    moved = {}
    for movement in dict.fromkeys((*posture, *efforts)):
        was = posture.get(movement, 0.0)
        change = efforts.get(movement, 0.0) - was
        amount = was + change * share_after(
            elapsed_s, RELAXING_S if lost else SMOOTHING_S / (1 + abs(change) / _BRISK)
        )
        if amount > _NEGLIGIBLE or movement in efforts:
            moved[movement] = amount
    return moved


def share_after(elapsed_s: float, time_constant_s: float) -> float:
    return 1.0 - math.exp(-elapsed_s / time_constant_s)


def travel(posture: Mapping[str, float], efforts: Mapping[str, float], reach_deg: float) -> dict[str, float]:
    """Velocity control: go on by `reach_deg` at full effort, first undoing the opposite movement."""
    moved = dict(posture)
    for movement, effort in efforts.items():
        if movement not in _SPAN_DEG:
            continue
        left_deg = effort * reach_deg
        for other in _UNDOES[movement]:
            if other in moved:
                remaining_deg = moved.pop(other) * _SPAN_DEG[other] - left_deg
                left_deg = max(-remaining_deg, 0.0)
                if remaining_deg > 0:
                    moved[other] = remaining_deg / _SPAN_DEG[other]
        if left_deg > 0:
            moved[movement] = min(1.0, moved.get(movement, 0.0) + left_deg / _SPAN_DEG[movement])
    return moved
