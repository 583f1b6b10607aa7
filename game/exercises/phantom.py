"""The limb as the patient feels it: how far it may move, and the posture and length that it starts from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from game.scene import Appearance
from intent.hand.joints import REST_POSE, Pose, within_limits
from intent.hand.movements import CHANGE_DEG, MOVEMENTS, pose_of
from intent.messages import Intent

_END_POSES = np.array([pose_of({movement: 1.0}) for movement in MOVEMENTS])
_LEAST_DEG, _GREATEST_DEG = _END_POSES.min(axis=0), _END_POSES.max(axis=0)
_ROOM_BELOW_DEG = np.maximum(REST_POSE - _LEAST_DEG, 1.0)
_ROOM_ABOVE_DEG = np.maximum(_GREATEST_DEG - REST_POSE, 1.0)


class Phantom:
    """One lasts a whole session, so that it goes on easing from level to level."""

    def __init__(
        self,
        ranges: Mapping[str, float] | None = None,
        felt_posture: Mapping[str, float] | None = None,
        ease_s: float = 600.0,
    ) -> None:
        """`ranges` has the share of each movement that is allowed; one left out is allowed in full."""
        self._ranges = ranges or {}
        self._felt_deg = pose_of(felt_posture) - REST_POSE if felt_posture else None
        self._ease_s = ease_s
        self.played_s = 0.0

    @property
    def _still_to_ease(self) -> float:
        return max(0.0, 1 - self.played_s / self._ease_s) if self._ease_s else 1.0

    def range_of(self, movement: str) -> float:
        return self._ranges.get(movement, 1.0)

    def limited(self, intent: Intent) -> Intent:
        """Return the intent with the hand held within the allowed ranges."""
        posture, pose = dict(intent.posture), intent.pose
        for movement, allowed in self._ranges.items():
            if posture.get(movement, 0.0) > allowed:
                pose = pose - (posture[movement] - allowed) * CHANGE_DEG[movement]
                posture[movement] = allowed
        return intent if pose is intent.pose else replace(intent, posture=posture, pose=within_limits(pose))

    def as_felt(self, pose: Pose) -> Pose:
        """Return the pose to draw: rest becomes the felt posture, and each joint can still reach its ends."""
        if self._felt_deg is None:
            return pose
        from_rest_deg = pose - REST_POSE
        travelled = np.where(
            from_rest_deg > 0, from_rest_deg / _ROOM_ABOVE_DEG, -from_rest_deg / _ROOM_BELOW_DEG
        )
        return within_limits(pose + self._felt_deg * self._still_to_ease * np.maximum(1 - travelled, 0.0))

    def lengthened(self, appearance: Appearance) -> Appearance:
        """Return the appearance with a telescoped limb eased toward its full length."""
        if appearance.length == 1:
            return appearance
        return replace(appearance, length=1 + (appearance.length - 1) * self._still_to_ease)
