"""From frames to the pose of the intact hand."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from intent.arrays import Floats, Image
from intent.camera.angles import AngleMeter, Measure
from intent.camera.direct import DirectMeter
from intent.camera.following import Follower, hand_in_photo
from intent.camera.landmarks import Sighting
from intent.camera.personal import Correction
from intent.camera.search import HandSearch
from intent.camera.smoothing import Smoother
from intent.decoding import Reading
from intent.hand.joints import JOINT_INDEX, REST_POSE, Side
from intent.messages import Prompt, Signal, Status
from intent.sources.source import Frame

_DIM_BELOW = 20
"""Mean level, of 255."""
_SMALL_BELOW_PX = 60
_EDGE_MARGIN = 0.025
"""As a share of the crop. The network pulls landmarks outside the picture back to about its edge."""
_RATE_SHARE = 0.1
_ARM = slice(JOINT_INDEX["wrist_flex"], None)
# The landmark at the far end of the bone that each joint moves. The arm's joints need the wrist.
_NEEDS = [2, 2, 3, 4, *(knuckle + bone for knuckle in (5, 9, 13, 17) for bone in (1, 1, 2, 3)), 0, 0, 0, 0]


class CameraDecoder:
    def __init__(
        self, method: str, intact: Side, assets: Path, cache: Path, correction: Correction | None = None
    ) -> None:
        self._meter = DirectMeter(assets) if method == "direct" else AngleMeter(assets)
        self._search = HandSearch(cache, assets)
        self._correction = correction
        self._expected = correction.pictured(intact) if correction else intact
        self._follower = Follower(self._search, self._expected)
        self._smoother = Smoother()
        self._pose = REST_POSE
        self._time_s: float | None = None
        self._period_s = 0.0
        self._status = Status("camera", "lost", filter=method, side="intact", advice="no_hand")

    @property
    def pictured_side(self) -> Side:
        """The side that the followed hand seems to be. It is the missing one if the picture is mirrored."""
        return self._follower.side

    def push(self, item: Frame) -> Sequence[Reading]:
        image, alone = item.image, item.file is not None
        if alone:
            hand = hand_in_photo(self._search, image, self._expected)
        else:
            hand = self._follower.follow(image, item.time_s)
            self._count_frame(item.time_s)
        if hand is None:
            self._report("lost", self._why_lost(image), image, None)
            return [Reading(item.time_s, "lost", file=item.file)]

        measure = self._meter.measure(image, hand)
        points_px = hand.points_px
        margin_px = _EDGE_MARGIN * hand.region.size_px
        inside = np.minimum(points_px, image.shape[1::-1] - points_px).min(axis=1) > margin_px
        pose, weights = measure.pose, measure.seen * inside[_NEEDS]
        if not alone:
            if hand.side != self._follower.side:
                # Taking the palm for the back would spin the forearm for a frame.
                pose[_ARM], weights[_ARM] = self._pose[_ARM], 0.0
            pose = self._pose = self._smoother.smoothed(pose, item.time_s)
        if self._correction:
            pose = self._correction.applied_to(pose)
        advice = _advice(hand, measure, bool(inside[1:].all()))
        signal: Signal = "degraded" if advice else "ok"
        self._report(signal, advice, image, points_px)
        return [
            Reading(item.time_s, signal, confidence=hand.presence, pose=pose, weights=weights, file=item.file)
        ]

    def prompt(self, prompt: Prompt) -> None:
        """A measured hand needs no re-zeroing."""

    def status(self) -> Status:
        return self._status

    def _count_frame(self, time_s: float) -> None:
        if self._time_s is not None:
            self._period_s += (_RATE_SHARE if self._period_s else 1.0) * (
                time_s - self._time_s - self._period_s
            )
        self._time_s = time_s

    def _why_lost(self, image: Image) -> str:
        if self._follower.refused:
            return "other_hand"
        return "more_light" if image[::16, ::16].mean() < _DIM_BELOW else "no_hand"

    def _report(self, signal: Signal, advice: str, image: Image, points_px: Floats | None) -> None:
        self._status = replace(
            self._status,
            signal=signal,
            rate_hz=1 / self._period_s if self._period_s > 0 else 0.0,
            advice=advice,
            landmarks=points_px,
            frame_size=(image.shape[1], image.shape[0]),
        )


def _advice(hand: Sighting, measure: Measure, whole: bool) -> str:
    if not whole:
        return "whole_hand"
    if hand.brightness < _DIM_BELOW:
        return "more_light"
    return "closer" if hand.region.size_px < _SMALL_BELOW_PX else measure.advice
