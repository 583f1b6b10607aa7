"""Gathers an open-and-fist calibration."""

import numpy as np

from intent.calibration.cues import Cues, Labels
from intent.calibration.signal_check import SignalCheck
from intent.camera.decoder import CameraDecoder
from intent.camera.personal import Correction
from intent.hand.joints import Pose, Side
from intent.hand.movements import REST
from intent.hand.spellings import movement_named
from intent.learning.model import Section
from intent.messages import Status
from intent.sources.source import Frame

_LEAST_FRAMES = 3


class CameraLearner:
    def __init__(self, decoder: CameraDecoder, method: str, intact: Side) -> None:
        self._decoder, self._method, self._intact = decoder, method, intact
        self._time_s: list[float] = []
        self._poses: list[Pose] = []

    def push(self, item: Frame) -> None:
        for reading in self._decoder.push(item):
            if reading.pose is not None:
                self._time_s.append(reading.time_s)
                self._poses.append(reading.pose)

    def status(self) -> Status:
        return self._decoder.status()

    def fit(self, cues: Cues) -> Section:
        """Every movement works uncalibrated, so cues with no open hand and fist change nothing."""
        names = cues.names
        opened, fist = (self._typical(cues, movement) for movement in ("open", "close"))
        mirrored = bool(self._poses) and self._decoder.pictured_side != self._intact
        correction = Correction.fitted(opened, fist, mirrored)
        asked = tuple(name for name in names if movement_named(name) != REST)
        grips = tuple(name for name in names if movement_named(name) in ("open", "close"))
        failed = len(grips) > 1 and not correction.offset_deg.any()
        weak = asked if not self._poses else grips if failed else ()
        return Section(
            self._method,
            names,
            {"mirrored": mirrored},
            {"gain": correction.gain, "offset_deg": correction.offset_deg},
            SignalCheck(working=tuple(name for name in asked if name not in weak), weak=weak),
        )

    def _typical(self, cues: Cues, movement: str) -> Pose | None:
        if not isinstance(cues, Labels):
            return None
        labels = [name for name in cues.names if movement_named(name) == movement]
        asked = np.isin(cues.at(np.array(self._time_s)), labels)
        # The median passes over the frames in which the hand was still on its way.
        return np.median(np.array(self._poses)[asked], axis=0) if asked.sum() >= _LEAST_FRAMES else None
