"""The `intent` protocol: which messages a frame, a heartbeat and an event become. See docs/unity.md."""

import secrets
import zlib
from functools import lru_cache

import numpy as np

from intent.arrays import Floats
from intent.hand.joints import JOINTS, Side
from intent.hand.movements import MOVEMENTS, REST
from intent.hand.spellings import movement_named
from intent.messages import Event, Intent, Signal
from intent.osc.packets import BUNDLE_START, MOST_SENT_BYTES, Template, Value, ascii_name, element

VERSION = 1
"""Rises only if an address changes its meaning. New addresses may be added without it."""
HEADER = "/intent/header"
POSE = "/intent/pose"
WEIGHTS = "/intent/weights"
PLACEMENT = "/intent/placement"
SIGNAL = "/intent/signal"
SIDE = "/intent/side"
JOINT_PREFIX = "/intent/joint/"
EFFORT_PREFIX = "/intent/activation/"
ACTIVATIONS = tuple(movement for movement in MOVEMENTS if movement != REST)
SIGNALS: tuple[Signal, ...] = ("lost", "degraded", "ok")
SIDES: tuple[Side, ...] = ("left", "right")
COUNTER_WRAP = 2**31

# Some fifty messages more for each frame would swamp the simpler libraries, and nobody draws that fast.
_SINGLES_GAP_S = 0.015
LARGEST_VALUE = 1e6
_COUNTERS_BYTES = 8
_TO_LEFT_ARM = np.array([-1.0, 1.0, 1.0, 1.0, -1.0, -1.0, 1.0])
"""A placement is a right arm's. This mirrors its position and quaternion in x."""
_NAMES_A_MOVEMENT = ("target", "repetition", "prompt")


class IntentProtocol:
    """Each packet is a flat bundle that starts with a numbered header."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._stream = secrets.randbelow(COUNTER_WRAP)
        self._header = BUNDLE_START + element(HEADER, VERSION, self._stream, 0, 0)[:-_COUNTERS_BYTES]
        self._sequence = 0
        self._first_s: float | None = None
        self._time_ms = 0
        self._singles_s = -np.inf
        self._frame = Template(
            [
                (POSE, (), len(JOINTS)),
                (WEIGHTS, (), len(JOINTS)),
                ("/intent/activations", (), len(ACTIVATIONS)),
                ("/intent/confidence", (), 1),
            ]
        )
        self._placement = Template([(PLACEMENT, (), len(_TO_LEFT_ARM))])
        self._mirror = _TO_LEFT_ARM if side == "left" else np.ones(len(_TO_LEFT_ARM))
        room_bytes = MOST_SENT_BYTES - len(self._header) - _COUNTERS_BYTES
        self._joints = Template([(JOINT_PREFIX + joint, (), 1) for joint in JOINTS], room_bytes)
        self._efforts = Template([(EFFORT_PREFIX + movement, (), 1) for movement in ACTIVATIONS], room_bytes)

    def frame(self, intent: Intent, visible: bool) -> list[bytes]:
        if self._first_s is None:
            self._first_s = intent.time_s
        self._time_ms = max(round((intent.time_s - self._first_s) * 1000), 0) % COUNTER_WRAP
        efforts = [intent.activations.get(movement, 0.0) for movement in ACTIVATIONS]
        values = finite(np.concatenate((intent.pose, intent.weights, efforts, (intent.confidence,))))
        body = self._frame.filled(values) + _movement(intent.movement)
        if (placement := intent.placement) is not None:
            body += self._placement.filled(
                finite(self._mirror * (placement.position_m + placement.orientation_xyzw))
            )
        packets = [self._packet(body + _state(self._side, intent.signal, visible))]
        if not 0 <= intent.time_s - self._singles_s < _SINGLES_GAP_S:
            self._singles_s = intent.time_s
            packets += map(self._packet, self._joints.in_parts(values[: len(JOINTS)]))
            packets += map(self._packet, self._efforts.in_parts(values[2 * len(JOINTS) : -1]))
        return packets

    def heartbeat(self, signal: Signal, visible: bool) -> list[bytes]:
        body = _constant("/intent/heartbeat", VERSION) + _state(self._side, signal, visible)
        return [self._packet(body if visible else body + _constant("/game/stop", 0.0, 0, ""))]

    def event(self, event: Event, visible: bool) -> list[bytes]:
        value = float(finite(np.array([event.value], dtype=np.float64))[0])
        name = public_movement(event.name) if event.kind in _NAMES_A_MOVEMENT else ascii_name(event.name)
        body = element(f"/game/{event.kind}", value, int(event.number) % COUNTER_WRAP, name)
        return [self._packet(body + _constant("/intent/visible", int(visible)))]

    def _packet(self, body: bytes) -> bytes:
        self._sequence = (self._sequence + 1) % COUNTER_WRAP
        return self._header + self._sequence.to_bytes(4) + self._time_ms.to_bytes(4) + body


def finite(values: Floats) -> Floats:
    """Return values that a float32 holds, the others as 0: one NaN can wreck a Unity transform for good."""
    return np.where(np.abs(values) <= LARGEST_VALUE, values, 0.0)


def public_movement(label: str) -> str:
    """Return a named movement, or a lasting code for any other label.

    Labels come from a clinic's files, where a note such as "Mr Lee, pain 7" can stand among them.
    """
    code = zlib.crc32(label.encode(errors="replace")) & 0xFFFF
    return label and ascii_name(movement_named(label) or f"other_{code:04x}")


@lru_cache(maxsize=32, typed=True)
def _constant(address: str, *arguments: Value) -> bytes:
    return element(address, *arguments)


@lru_cache(maxsize=256)
def _movement(label: str) -> bytes:
    return element("/intent/movement", public_movement(label))


def _state(side: Side, signal: Signal, visible: bool) -> bytes:
    return (
        _constant(SIGNAL, SIGNALS.index(signal))
        + _constant(SIDE, SIDES.index(side))
        + _constant("/intent/visible", int(visible))
    )
