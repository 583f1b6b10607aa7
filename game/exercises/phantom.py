"""The limb as the patient feels it: how far it may move, and the posture and length that it starts from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from game.scene import Appearance
from intent.hand.joints import GREATEST_DEG, LEAST_DEG, REST_POSE, Pose, within_limits
from intent.hand.movements import CHANGE_DEG, MOVEMENTS, pose_of
from intent.messages import Intent

_END_POSES = np.array([pose_of({movement: 1.0}) for movement in MOVEMENTS])
_ROOM_BELOW_DEG = np.maximum(REST_POSE - _END_POSES.min(axis=0), 1.0)
_ROOM_ABOVE_DEG = np.maximum(_END_POSES.max(axis=0) - REST_POSE, 1.0)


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
        # A camera reports the wrist and the elbow even when they are not in play, so those are held by angle.
        self._least_deg, self._greatest_deg = LEAST_DEG.copy(), GREATEST_DEG.copy()
        for movement, allowed in self._ranges.items():
            change = CHANGE_DEG[movement]
            if np.count_nonzero(change) == 1:
                limits_deg = self._greatest_deg if change.sum() > 0 else self._least_deg
                np.copyto(limits_deg, REST_POSE + allowed * change, where=change != 0)

    @property
    def _still_to_ease(self) -> float:
        return max(0.0, 1 - self.played_s / self._ease_s) if self._ease_s else 1.0

    def range_of(self, movement: str) -> float:
        return self._ranges.get(movement, 1.0)

    def limited(self, intent: Intent) -> Intent:
        """Return the intent with the hand held within the allowed ranges."""
        if not self._ranges:
            return intent
        posture, pose = dict(intent.posture), intent.pose
        for movement, allowed in self._ranges.items():
            if posture.get(movement, 0.0) > allowed:
                pose = pose - (posture[movement] - allowed) * CHANGE_DEG[movement]
                posture[movement] = allowed
        return replace(intent, posture=posture, pose=np.clip(pose, self._least_deg, self._greatest_deg))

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
