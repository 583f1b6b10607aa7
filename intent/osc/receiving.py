"""The one guarded UDP listener, behind control, OSC inputs and the monitor."""

import logging
import socket
import sys
from collections import Counter
from collections.abc import Sequence
from ipaddress import ip_address

from intent.errors import UserError
from intent.osc.addresses import LOOPBACK, Endpoint, endpoint_named, host_named
from intent.osc.packets import BadPacket, Message, parse

MOST_BYTES = 16_384
MOST_PACKETS_PER_S = 5000.0
"""Above an EMG board that sends each of 4,000 samples a second in a packet of its own."""
_MOST_PACKETS_A_CALL = 512
_LARGEST_DATAGRAM_BYTES = 65_535
_QUEUE_BYTES = 1 << 20

_log = logging.getLogger(__name__)


class Allowance:
    """A token bucket: `per_s` a second on average, and up to a second's worth at once."""

    def __init__(self, per_s: float) -> None:
        self._per_s = self._left = per_s
        self._then_s = 0.0

    def take(self, now_s: float) -> bool:
        self._left = min(self._per_s, self._left + max(now_s - self._then_s, 0.0) * self._per_s)
        self._then_s = now_s
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Listener:
    """Takes OSC from this computer, and from the others that are named. It never blocks.

    `where` is `[HOST:]PORT[@SENDER,...]`. HOST is the address of this computer to listen on. Each SENDER,
    like each of `allowed`, is another computer; with none, the port is open on loopback alone.
    """

    def __init__(
        self, where: str, allowed: Sequence[str] = (), *, most_per_s: float = MOST_PACKETS_PER_S
    ) -> None:
        place, _, named = where.partition("@")
        senders = {host_named(name) for name in [*allowed, *(named.split(",") if named else ())]}
        self.endpoint = listening_at(endpoint_named(place), [s.version for s in senders if not s.is_loopback])
        self.dropped: Counter[str] = Counter()
        """Packets by reason: `stranger`, `too large`, `too frequent`, `malformed` or `not finite`."""
        self._senders = {str(host) for host in (*senders, LOOPBACK, "::1")}
        self._allowance = Allowance(most_per_s)
        self._socket = self.endpoint.open_socket()
        try:
            if sys.platform == "win32":  # Otherwise another program could take the port over.
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _QUEUE_BYTES)
            self._socket.bind((str(self.endpoint.host), self.endpoint.port))
        except OSError as error:
            self._socket.close()
            raise UserError(
                f"Cannot listen on {self.endpoint} ({error.strerror}): "
                "choose another port, or close the program that is using this one."
            ) from None

    def fileno(self) -> int:
        """Let `select` wait for a packet."""
        return self._socket.fileno()

    def packets(self, now_s: float) -> list[list[Message]]:
        """Return the messages of each good packet that has arrived, oldest first."""
        packets = []
        for _ in range(_MOST_PACKETS_A_CALL):
            try:
                packet, sender = self._socket.recvfrom(_LARGEST_DATAGRAM_BYTES)
            except ConnectionResetError:  # Windows reports an ICMP error this way; the socket is still good.
                continue
            except OSError:  # Nothing is waiting, or the network is down for now.
                break
            try:
                packets.append(self._checked(packet, sender[0], now_s))
            except BadPacket as reason:
                self.dropped[str(reason)] += 1
        return packets

    def messages(self, now_s: float) -> list[Message]:
        return [message for packet in self.packets(now_s) for message in packet]

    def close(self) -> None:
        self._socket.close()
        if self.dropped:
            counts = ", ".join(f"{count} {reason}" for reason, count in self.dropped.items())
            _log.warning("Dropped on port %d: %s.", self.endpoint.port, counts)

    def _checked(self, packet: bytes, sender: str, now_s: float) -> list[Message]:
        if sender not in self._senders:
            if "stranger" not in self.dropped:
                _log.warning(
                    "Ignoring %s, which was not named. To admit it, write the port as %d@%s.",
                    sender,
                    self.endpoint.port,
                    sender,
                )
            raise BadPacket("stranger")
        if len(packet) > MOST_BYTES:
            raise BadPacket("too large")
        if not self._allowance.take(now_s):
            raise BadPacket("too frequent")
        return parse(packet)


def listening_at(asked: Endpoint, versions_of_others: Sequence[int]) -> Endpoint:
    """Return where to bind, given the IP version of each other computer that may send."""
    if not versions_of_others:
        if not asked.host.is_loopback:
            raise UserError(
                f"Listening on {asked} needs the address of the computer that may send: "
                f"write {asked.port}@ and then that address, such as {asked.port}@192.168.1.20."
            )
        return asked
    if set(versions_of_others) != {asked.host.version}:
        raise UserError("The listening address and the senders must be all IPv4 or all IPv6.")
    every_interface = ip_address("0.0.0.0" if asked.host.version == 4 else "::")
    return Endpoint(every_interface, asked.port) if asked.host.is_loopback else asked
