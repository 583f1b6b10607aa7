"""Sending intents and game events to any number of destinations."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address

import numpy as np

from intent.errors import UserError
from intent.hand.joints import REST_POSE, Side
from intent.hand.movements import REST
from intent.messages import Event, Intent, Signal
from intent.osc.addresses import Endpoint, endpoint_named
from intent.osc.protocol import IntentProtocol
from intent.osc.vmc import VmcProtocol

DEFAULT_PORTS = {"intent": 9000, "vmc": 39539}
DEFAULT_DESTINATIONS = {protocol: (f"127.0.0.1:{port}",) for protocol, port in DEFAULT_PORTS.items()}
HEARTBEAT_S = 0.25

_QUIET_BEATS = 2
"""After this many heartbeats with no frame between them, the signal is called lost."""
_SHOWS_THE_LIMB = ("resume", "level", "prompt")
_LISTENING_INPUT = re.compile(r"(?:osc:|emg:osc/)([^@/]*)", re.IGNORECASE)
_EVERYONE = IPv4Address("255.255.255.255")


class Sender:
    """It never blocks, and a destination that is down costs the others nothing."""

    def __init__(self, destinations: Sequence[str], protocol: str, side: Side) -> None:
        self.destinations = destinations_named(destinations, protocol)
        self._protocol = IntentProtocol(side) if protocol == "intent" else VmcProtocol(side)
        # A socket each: packets for an absent computer queue up in their socket, and would fill a shared one.
        self._outlets = [(to.open_socket(), (str(to.host), to.port)) for to in self.destinations]
        self._visible = True
        self._signal: Signal = "lost"
        self._quiet_beats = 0
        self._beat_s = -math.inf

    def send(self, intent: Intent) -> None:
        if not self._outlets:
            return
        if not self._visible:
            # A receiver that cannot hide the limb at least shows it relaxed and still.
            intent = Intent(
                intent.time_s, REST, 0.0, {}, {}, REST_POSE, np.zeros_like(REST_POSE), intent.signal
            )
        self._signal, self._quiet_beats = intent.signal, 0
        self._emit(self._protocol.frame(intent, self._visible))

    def publish(self, event: Event) -> None:
        self._visible = event.kind in _SHOWS_THE_LIMB or (self._visible and event.kind != "stop")
        self._emit(self._protocol.event(event, self._visible))

    def beat(self, now_s: float) -> None:
        """Send the heartbeat if it is due. It repeats a stop, which one lost packet must not undo."""
        if 0 <= now_s - self._beat_s < HEARTBEAT_S:
            return
        self._beat_s = now_s
        self._quiet_beats += 1
        signal = self._signal if self._quiet_beats <= _QUIET_BEATS else "lost"
        self._emit(self._protocol.heartbeat(signal, self._visible))

    def close(self) -> None:
        self._emit(self._protocol.heartbeat("lost", self._visible))
        for udp, _ in self._outlets:
            udp.close()
        self._outlets = []

    def _emit(self, packets: Sequence[bytes]) -> None:
        for packet in packets:
            for udp, address in self._outlets:
                with suppress(OSError):
                    udp.sendto(packet, address)


def destinations_named(texts: Sequence[str], protocol: str) -> tuple[Endpoint, ...]:
    if protocol not in DEFAULT_PORTS:
        raise UserError(f"There is no protocol called '{protocol}': use {' or '.join(DEFAULT_PORTS)}.")
    return tuple(dict.fromkeys(_destination(text, DEFAULT_PORTS[protocol]) for text in texts))


def refuse_own_stream(destinations: Sequence[Endpoint], inputs: Sequence[str], control: str | None) -> None:
    """Refuse to listen where the stream is sent: the hand would follow itself, and Unity get nothing."""
    places = [match[1] for text in inputs if (match := _LISTENING_INPUT.match(text))]
    for place in filter(None, [*places, (control or "").partition("@")[0]]):
        if (endpoint := endpoint_named(place)) in destinations:
            raise UserError(
                f"Port {endpoint.port} would listen to its own stream. Listen and send on different ports."
            )


def _destination(text: str, default_port: int) -> Endpoint:
    endpoint = endpoint_named(text, default_port)
    if endpoint.host.is_unspecified or endpoint.host.is_multicast or endpoint.host == _EVERYONE:
        raise UserError(
            f"'{text}' is not one computer: name the receiver, such as 127.0.0.1:{endpoint.port}."
        )
    return endpoint
