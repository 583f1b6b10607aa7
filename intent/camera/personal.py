"""The optional calibration: one person's open hand and fist become the virtual hand's."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intent.arrays import Floats
from intent.camera.angles import FINGER_JOINTS
from intent.hand.joints import JOINTS, Pose, Side, other_side, within_limits
from intent.hand.movements import pose_of
from intent.learning.model import Section

LEAST_TRAVEL_DEG = 60.0
"""What a finger must bend by in all, from open to fist, for the two to have been told apart."""
_GAIN_LIMITS = (0.7, 1.8)
"""More gain would magnify jitter, and show a movement that the hand never made."""


@dataclass(frozen=True)
class Correction:
    gain: Floats
    offset_deg: Floats
    mirrored: bool

    @classmethod
    def fitted(cls, opened: Pose | None, fist: Pose | None, mirrored: bool) -> Self:
        """Correct each finger that moved between the two poses; with either lacking, correct nothing."""
        gain, offset_deg = np.ones(len(JOINTS)), np.zeros(len(JOINTS))
        if opened is not None and fist is not None:
            joints = FINGER_JOINTS[(fist - opened)[FINGER_JOINTS].sum(axis=1) > LEAST_TRAVEL_DEG]
            straight, closed = pose_of({"open": 1.0})[joints], pose_of({"close": 1.0})[joints]
            gain[joints] = np.clip(
                (closed - straight) / np.maximum((fist - opened)[joints], 1.0), *_GAIN_LIMITS
            )
            offset_deg[joints] = straight - gain[joints] * opened[joints]
        return cls(gain, offset_deg, mirrored)

    @classmethod
    def from_section(cls, section: Section) -> Self:
        gain, offset_deg = (
            np.asarray_chkfinite(section.arrays[name], np.float64) for name in ("gain", "offset_deg")
        )
        return cls(
            gain.reshape(len(JOINTS)), offset_deg.reshape(len(JOINTS)), bool(section.settings["mirrored"])
        )

    def pictured(self, intact: Side) -> Side:
        return other_side(intact) if self.mirrored else intact

    def applied_to(self, pose: Pose) -> Pose:
        return within_limits(self.gain * pose + self.offset_deg)
