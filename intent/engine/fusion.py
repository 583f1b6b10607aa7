"""Several inputs, on their own clocks and rates, become one stream of intents."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from intent.arrays import Floats
from intent.decoding import Reading
from intent.engine.blending import Blend, Voice, Witness
from intent.engine.estimates import Estimate, leading_movement
from intent.engine.inputs import SILENT_S
from intent.engine.posture import follow, share_after, travel
from intent.hand.joints import JOINTS, REST_POSE, Pose, within_limits
from intent.hand.movements import REST, pose_of
from intent.messages import Control, Intent, Signal

_HANDOVER_S = 0.2
_SETTLED_DEG = 2.0
_LONGEST_STEP_S = 0.1
_UNMEASURED = np.zeros(len(JOINTS))


class Fusion:
    """Keeps the hand's state. When the working inputs change, the pose glides instead of jumping."""

    def __init__(self, witnesses: Sequence[Witness], control: Control) -> None:
        self.witnesses = witnesses
        self.time_s = -math.inf
        self._control = control
        self._blend = Blend()
        self._mirror_only = all(witness.intact_side for witness in witnesses)
        self._posture: Mapping[str, float] = {}
        self._pose: Pose = REST_POSE
        self._leaders: list[Witness] | None = None
        self._control_is_new = False
        self._gap_deg: Floats | None = None

    def set_control(self, control: Control) -> None:
        if control != self._control:
            self._control, self._posture, self._control_is_new = control, {}, True

    def hear(self, index: int, reading: Reading, time_s: float) -> Intent:
        """Take input `index`'s reading, made at `time_s` on the engine's clock."""
        witness = self.witnesses[index]
        witness.estimate = witness.interpreter.estimate(reading, self._control.movements)
        witness.heard_s = max(time_s, self.time_s)
        return self.intent_at(witness.heard_s)

    def intent_at(self, time_s: float) -> Intent:
        elapsed_s = min(time_s - self.time_s, _LONGEST_STEP_S)
        self.time_s = time_s
        working = [
            (witness, estimate)
            for witness in self.witnesses
            if (estimate := witness.estimate)
            and estimate.reading.signal != "lost"
            and time_s - witness.heard_s <= SILENT_S
        ]
        # Beside a sensor on the stump, a camera on the intact hand is no effort. It only keeps the hand
        # moving while that sensor is lost.
        voices = [voice for voice in working if self._mirror_only or not voice[0].intact_side]
        efforts = self._blend.efforts(voices, elapsed_s)
        voices = list(self._blend.trusted)
        measured = [voice[1] for voice in voices or working if voice[1].reading.pose is not None]
        if self._control.mode == "velocity":
            self._posture = travel(self._posture, efforts, self._control.speed_deg_s * elapsed_s)
            measured = []
        elif measured and len(measured) == len(voices):
            self._posture = efforts
        elif any(efforts.values()) or _signal(voices) == "ok":
            self._posture = follow(self._posture, efforts, elapsed_s)
        else:  # Lost, or held at rest by a poor signal. After a stall, the first step must be no leap.
            self._posture = follow(self._posture, None, min(elapsed_s, _LONGEST_STEP_S / 3))

        leaders = [witness for witness, _ in voices or working]
        self._glide_to(self._aim(measured, len(voices)), leaders, elapsed_s)
        movement, confidence = self._decision(voices, efforts)
        placements = (estimate.reading.placement for _, estimate in voices)
        return Intent(
            time_s,
            movement,
            confidence,
            efforts,
            self._posture,
            self._pose,
            self._weights(voices, gliding=bool(measured)),
            _signal(voices),
            next((placement for placement in placements if placement), None),
        )

    def _aim(self, measured: Sequence[Estimate], voice_count: int) -> Pose:
        """Return the posture's pose, plus whatever a measured hand does that the movements cannot express."""
        if len(measured) == 1 and voice_count <= 1 and measured[0].reading.pose is not None:
            return within_limits(measured[0].reading.pose)
        pose = pose_of(self._posture)
        for estimate in measured:
            if estimate.reading.pose is not None:
                beyond = estimate.reading.pose - pose_of(estimate.efforts)
                pose = within_limits(pose + beyond / len(measured))
        return pose

    def _glide_to(self, aim: Pose, leaders: list[Witness], elapsed_s: float) -> None:
        if self._control_is_new or self._leaders not in (None, leaders):
            self._gap_deg = self._pose - aim
        self._leaders, self._control_is_new = leaders, False
        if self._gap_deg is not None:
            self._gap_deg = self._gap_deg * (1.0 - share_after(elapsed_s, _HANDOVER_S))
            aim = within_limits(aim + self._gap_deg)
            if np.abs(self._gap_deg).max() < _SETTLED_DEG / 20:
                self._gap_deg = None
        self._pose = aim

    def _weights(self, voices: Sequence[Voice], gliding: bool) -> Floats:
        weights = _UNMEASURED
        for witness, estimate in voices:
            own = estimate.reading.weights
            weights = np.maximum(weights, witness.joints if own is None else own)
        if gliding and self._gap_deg is not None:
            return np.where(np.abs(self._gap_deg) > _SETTLED_DEG, 0.0, weights)
        return weights

    @staticmethod
    def _decision(voices: Sequence[Voice], efforts: Mapping[str, float]) -> tuple[str, float]:
        if not voices:
            return REST, 0.0
        estimate = voices[0][1]
        if len(voices) == 1 and estimate.movement:
            return estimate.movement, estimate.reading.confidence
        return leading_movement(efforts)


def _signal(voices: Sequence[Voice]) -> Signal:
    if not voices:
        return "lost"
    return "ok" if any(estimate.reading.signal == "ok" for _, estimate in voices) else "degraded"
