"""Cues from a camera on the intact hand, while both sides move together."""

from collections.abc import Sequence

import numpy as np

from intent.calibration.cues import Amounts
from intent.decoding import Reading
from intent.errors import UserError
from intent.hand.joints import FINGERS, JOINTS, REST_POSE
from intent.hand.movements import CHANGE_DEG

TAUGHT = tuple(f"{digit}_flexion" for digit in ("thumb", *FINGERS))
_LEAST_RANGE = 0.3
_LEAST_SEEN_S = 10.0


def cues_from(readings: Sequence[Reading], offset_s: float) -> Amounts:
    """Return how far each digit is bent, 0 to 1, on the engine's clock. One that never bent is left out."""
    time_s = np.array([reading.time_s for reading in readings]) - offset_s
    poses = np.full((len(readings), len(JOINTS)), np.nan)
    for row, reading in enumerate(readings):
        if reading.signal != "lost" and reading.pose is not None:
            poses[row] = reading.pose
    seen = ~np.isnan(poses[:, 0])
    if np.diff(time_s)[seen[:-1]].sum() < _LEAST_SEEN_S:
        raise UserError(
            f"The camera saw the intact hand for less than {_LEAST_SEEN_S:.0f} seconds. "
            "Keep the whole hand in view, and move both sides together for a minute or two."
        )
    changes = np.column_stack([CHANGE_DEG[movement] for movement in TAUGHT])
    amounts = np.clip((poses - REST_POSE) @ changes / (changes**2).sum(axis=0), 0.0, 1.0)
    low, high = np.percentile(amounts[seen], [2, 98], axis=0)
    moved = np.flatnonzero(high - low > _LEAST_RANGE)
    if not len(moved):
        raise UserError("The camera saw no finger bend. Bend and relax each finger, on both sides together.")
    return Amounts(time_s, tuple(TAUGHT[column] for column in moved), amounts[:, moved])
