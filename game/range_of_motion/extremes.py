"""The least and greatest angle that each joint was seen to reach."""

import math
from collections import deque

import numpy as np

from game.range_of_motion.result import RangeOfMotion
from intent.arrays import Bools, Floats
from intent.camera.methods import SEEN_ABOVE
from intent.hand.joints import JOINTS, Pose, Side

HOLD_S = 0.15
"""An angle counts once it has been kept this long, so that one wrong frame sets no record."""
_HIDDEN_SLACK_DEG = 20.0
"""A joint that seemed to go this much further while hidden was not seen at the end of its range."""
_LONGEST_GAP_S = 0.5
_EVERY_JOINT = np.ones(len(JOINTS), bool)


class _Span:
    def __init__(self) -> None:
        self.least, self.greatest = np.full(len(JOINTS), math.inf), np.full(len(JOINTS), -math.inf)

    def widen(self, poses: Floats, counted: Bools) -> None:
        np.minimum(self.least, poses.max(axis=0), out=self.least, where=counted)
        np.maximum(self.greatest, poses.min(axis=0), out=self.greatest, where=counted)


class Extremes:
    def __init__(self) -> None:
        self._seen, self._inferred = _Span(), _Span()
        self._recent: deque[tuple[float, Pose, Floats]] = deque()

    def add_photo(self, pose: Pose, weights: Floats) -> None:
        self._count(pose[None], weights)

    def add_frame(self, time_s: float, pose: Pose, weights: Floats, joints: Bools = _EVERY_JOINT) -> None:
        """Take one frame of a video, in which only `joints` are being measured."""
        recent = self._recent
        if recent and time_s - recent[-1][0] > _LONGEST_GAP_S:
            recent.clear()
        recent.append((time_s, pose, weights * joints))
        while len(recent) > 2 and time_s - recent[1][0] >= HOLD_S:
            recent.popleft()
        if time_s - recent[0][0] >= HOLD_S:
            _, poses, held_weights = zip(*recent, strict=True)
            self._count(np.array(poses), np.min(held_weights, axis=0))

    def _count(self, poses: Floats, weights: Floats) -> None:
        self._seen.widen(poses, weights >= SEEN_ABOVE)
        self._inferred.widen(poses, weights > 0)

    def result(self, hand: Side | None, method: str, joints: Bools = _EVERY_JOINT) -> RangeOfMotion:
        seen, inferred = self._seen, self._inferred
        whole = (
            joints
            & np.isfinite(seen.least)
            & (inferred.least >= seen.least - _HIDDEN_SLACK_DEG)
            & (inferred.greatest <= seen.greatest + _HIDDEN_SLACK_DEG)
        )
        # A joint that only trembled was never at either extreme for long, which leaves the two crossed.
        ends = np.sort([seen.least, seen.greatest], axis=0)
        least, greatest = ({JOINTS[j]: round(end[j]) for j in np.flatnonzero(whole)} for end in ends)
        return RangeOfMotion(hand, method, least, greatest)
