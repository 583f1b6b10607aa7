"""Where the scene lies around a person in a headset."""

import math

import numpy as np

from game.render.transforms import placed, yawed
from game.render.viewpoints import seen_from
from game.scene import MIDLINE_X_M, Appearance, Vector
from intent.arrays import Floats

WRIST_FROM_EYES_M: Vector = (-MIDLINE_X_M, -0.34, -0.38)
"""For a right arm. It is a little higher and farther than a resting forearm, to spare the neck."""
SHOULDER_M: Vector = (0.03, 0.12, 0.46)
HUD_FROM_EYES_M: Vector = (0.0, -0.19, -0.95)
HUD_HALF_SIZE_M = (0.47, 0.47 * 9 / 16)

_STRAP_M = {False: (0.0, 0.05, 0.14, 1.0), True: (0.05, 0.12, 0.265, 1.0)}
"""Where in the scene a strapped controller is: on top of the forearm, or outside the upper arm."""
_FARTHEST_STRAP_M = 0.4
"""A controller farther than this from where the stump should be is lying somewhere else."""


class Seat:
    """Fixed at each recentring, for which the patient looks ahead and rests the stump pointing forward.

    Poses are 4×4 matrices in the headset's tracking space.
    """

    def __init__(self, head: Floats, controller: Floats | None, appearance: Appearance) -> None:
        # The ear-to-ear line gives the heading even when the patient is looking straight down at the hand.
        x, y, z = head[:3, 3]
        upright = placed((x, y, z), yawed(math.atan2(-head[2, 0], head[0, 0])))
        self.hud = upright @ placed(HUD_FROM_EYES_M) @ np.diag([*HUD_HALF_SIZE_M, 1.0, 1.0])
        self.scene = upright @ seen_from(appearance.side) @ placed(WRIST_FROM_EYES_M)
        self._scene_on_controller: Floats | None = None
        if controller is not None:
            off_m = (controller[:, 3] - self.scene @ _STRAP_M[appearance.above_elbow])[:3]
            if np.linalg.norm(off_m) < _FARTHEST_STRAP_M:
                self.scene[:3, 3] += off_m
                self._scene_on_controller = np.linalg.inv(controller) @ self.scene

    def carried_by(self, controller: Floats | None) -> Floats | None:
        """Return the matrix that moves the limb with the stump, in the scene's axes, if it is tracked."""
        if controller is None or self._scene_on_controller is None:
            return None
        return np.linalg.solve(self.scene, controller @ self._scene_on_controller).astype(np.float64)
