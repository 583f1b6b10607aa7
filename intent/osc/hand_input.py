"""A hand that another program measures: a glove's angles, or a headset's joint positions."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from intent.arrays import Floats
from intent.decoding import Reading
from intent.hand.joints import FINGERS, JOINT_INDEX, JOINTS, REST_POSE, Pose, Side, within_limits
from intent.hand.kinematics import KNUCKLES, WRIST, pose_from_landmarks
from intent.messages import Prompt, Signal, Status
from intent.osc import protocol
from intent.osc.packets import BadPacket, Message, Value
from intent.osc.receiving import Listener

SIDE = "/hand/side"
TRACKED_JOINTS = {"/hand/wrist": 1, "/hand/thumb": 4, **{f"/hand/{finger}": 5 for finger in FINGERS}}
"""How many x, y, z positions each address has, from the wrist outward, as in OpenXR and XR Hands."""

SILENCE_S = 0.3
_MOST_ANGLE_DEG = 360.0
_SHORTEST_BONE = 0.02
"""As a share of the hand's size. A tracker that has lost the hand tends to put every joint in one place."""
_ROTATION = JOINT_INDEX["forearm_rot"]
_RATE_WINDOW_S = 1.0


@dataclass(frozen=True, slots=True)
class Arrival:
    """The packets that were waiting at one moment; there may be none."""

    time_s: float
    packets: Sequence[Sequence[Message]]


class HandPort:
    """A live `Source` of arrivals."""

    live = True
    start_s = 0.0
    finished = False
    progress = 0.0

    def __init__(self, where: str) -> None:
        self.listener = Listener(where)
        self.name = f"OSC port {self.listener.endpoint.port}"

    def read(self, until_s: float) -> list[Arrival]:
        return [Arrival(until_s, self.listener.packets(until_s))]

    def close(self) -> None:
        self.listener.close()


class HandDecoder:
    """Gives at most one reading for each arrival, the newest, so that a burst builds up no delay."""

    def __init__(self, missing: Side, dropped: Counter[str]) -> None:
        self._missing = missing
        self._dropped = dropped
        self._pose = REST_POSE.copy()
        self._weights = np.zeros(len(JOINTS))
        self._signal: Signal = "lost"
        self._side: Side | None = None
        self._heard_s = -math.inf
        self._counted, self._counted_from_s, self._rate_hz = 0, -math.inf, 0.0

    def push(self, item: Arrival) -> list[Reading]:
        heard = False
        for packet in item.packets:
            try:
                heard |= self._take(dict(packet), item.time_s)
            except BadPacket as reason:
                self._dropped[str(reason)] += 1
        self._count(heard, item.time_s)
        if not heard:
            if self._signal == "lost" or item.time_s - self._heard_s < SILENCE_S:
                return []
            self._signal = "lost"
        weights = self._weights * (self._signal != "lost")
        return [Reading(item.time_s, self._signal, pose=within_limits(self._pose), weights=weights)]

    def prompt(self, prompt: Prompt) -> None:
        """A measured hand needs no re-zeroing."""

    def status(self) -> Status:
        return Status(
            "osc",
            self._signal,
            self._rate_hz,
            "as sent",
            # A glove or a headset can only see a hand that is there, unless the sender says otherwise.
            side="missing" if self._side == self._missing else "intact",
            advice="no_signal" if self._signal == "lost" else "",
        )

    def _take(self, said: dict[str, tuple[Value, ...]], now_s: float) -> bool:
        """Take one packet in whole, or raise `BadPacket`. Say whether it held any of the hand."""
        named_side = said.get(SIDE, said.get(protocol.SIDE))
        side = protocol.SIDES[_choice(named_side, len(protocol.SIDES))] if named_side else self._side
        # With both hands in view, stay with the one that is being followed.
        if side != self._side and self._side and now_s - self._heard_s < SILENCE_S:
            return False
        signal = protocol.SIGNALS[_choice(said.get(protocol.SIGNAL, (2,)), len(protocol.SIGNALS))]
        if not said.keys().isdisjoint(TRACKED_JOINTS):
            if side is None:
                raise BadPacket("malformed")
            self._pose, self._weights = _tracked(said, side)
        elif protocol.POSE in said:
            weights = _numbers(said.get(protocol.WEIGHTS, (1.0,) * len(JOINTS)), len(JOINTS), 1.0).clip(0, 1)
            self._pose, self._weights = _numbers(said[protocol.POSE], len(JOINTS), _MOST_ANGLE_DEG), weights
        # A whole stream's single values only repeat its pose, without its weights and signal.
        elif protocol.HEADER in said or not self._take_singles(said):
            return False
        self._side, self._signal, self._heard_s = side, signal, now_s
        return True

    def _take_singles(self, said: dict[str, tuple[Value, ...]]) -> bool:
        angles_deg = {
            index: _numbers(said[address], 1, _MOST_ANGLE_DEG)[0]
            for joint, index in JOINT_INDEX.items()
            if (address := protocol.JOINT_PREFIX + joint) in said
        }
        self._pose[list(angles_deg)] = list(angles_deg.values())
        self._weights[list(angles_deg)] = 1.0
        return bool(angles_deg)

    def _count(self, heard: bool, now_s: float) -> None:
        self._counted += heard
        if now_s - self._counted_from_s >= _RATE_WINDOW_S:
            self._rate_hz = self._counted / (now_s - self._counted_from_s)
            self._counted, self._counted_from_s = 0, now_s


def _numbers(arguments: tuple[Value, ...], count: int, largest: float) -> Floats:
    if len(arguments) != count or any(isinstance(value, str) or abs(value) > largest for value in arguments):
        raise BadPacket("malformed")
    return np.array(arguments, dtype=np.float64)


def _choice(arguments: tuple[Value, ...], count: int) -> int:
    if len(arguments) != 1 or arguments[0] not in range(count):
        raise BadPacket("malformed")
    return int(arguments[0])


def _tracked(said: dict[str, tuple[Value, ...]], side: Side) -> tuple[Pose, Floats]:
    """Return the pose and weights of joint positions in Unity's axes."""
    parts = [
        _numbers(said.get(address, ()), 3 * count, protocol.LARGEST_VALUE).reshape(count, 3)[-4:]
        for address, count in TRACKED_JOINTS.items()
    ]
    points = np.concatenate(parts) * (1.0, 1.0, -1.0)
    index, little = points[[KNUCKLES[0], KNUCKLES[-1]]] - points[WRIST]
    back = np.cross(little, index) * (1.0 if side == "right" else -1.0)
    size = np.linalg.norm(index)
    bones = np.linalg.norm(np.diff(points[1:].reshape(5, 4, 3), axis=1), axis=-1)
    if min(bones.min(), np.linalg.norm(back) ** 0.5) <= _SHORTEST_BONE * size:
        raise BadPacket("malformed")
    pose = pose_from_landmarks(points, side)
    weights = (np.arange(len(JOINTS)) < JOINT_INDEX["wrist_flex"]).astype(np.float64)
    # A headset does not see the forearm, so the wrist's bend is unknown. Pronation is the palm's roll from
    # thumb-up, which means less the nearer the hand points to vertical.
    back /= np.linalg.norm(back)
    along = index / size + little / np.linalg.norm(little)
    thumbward = np.cross(back, along / np.linalg.norm(along)) * (1.0 if side == "right" else -1.0)
    pose[_ROTATION] = math.degrees(math.atan2(back[1], thumbward[1]))
    weights[_ROTATION] = min(back[1] ** 2 + thumbward[1] ** 2, 1.0)
    return pose, weights
