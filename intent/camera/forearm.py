"""The forearm's turn, for a camera that faces the person.

The camera seldom sees the elbow, so the turn is measured from where the thumb would be had the forearm been
swung, with no twist, from pointing at the camera with the thumb up. With the forearm raised, a palm toward
the camera is then full pronation, as it is when the elbow rests on a table.

Axes are the picture's: right, down, and away from the camera. The arm is a right one.
"""

import math

import numpy as np

from intent.arrays import Floats

_LEAST_TURN_DEG = -140.0
"""The shoulder lets people turn well past full pronation, but not far past supination."""


def untwisted(direction: Floats) -> Floats:
    """Return the axes of a forearm that points along a unit direction with no turn.

    The columns are those of `intent.hand.kinematics`: the hand's back, the thumb side, and toward the elbow.
    """
    x, y, z = direction
    bend = 1 / max(1 - z, 1e-6)
    return np.array(
        [[x * x * bend - 1, x * y * bend, -x], [x * y * bend, y * y * bend - 1, -y], [-x, -y, -z]]
    )


def turn_deg(direction: Floats, thumb_side: Floats) -> float:
    """Return the pronation of a forearm, given where it points and where its thumb side faces."""
    back, thumb, _ = thumb_side @ untwisted(direction / np.linalg.norm(direction))
    return (math.degrees(math.atan2(-back, thumb)) - _LEAST_TURN_DEG) % 360 + _LEAST_TURN_DEG
