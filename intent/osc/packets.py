"""OSC packets to and from bytes.

python-osc encodes every message. Parsing is done here, because its parser trusts the sizes inside a bundle
and pads a message that was cut short.
"""

import math
import struct
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from pythonosc.osc_message_builder import OscMessageBuilder

from intent.arrays import Floats

Value = int | float | str

MOST_SENT_BYTES = 1400
"""Fits one Wi-Fi or VPN frame, so that a packet is never split."""
MOST_NAME_LETTERS = 64
MOST_NESTING = 4

_BUNDLE = b"#bundle\0"
BUNDLE_START = _BUNDLE + (1).to_bytes(8)
"""With the time tag that means `immediately`."""
_NUMBERS = {"i": "i", "f": "f", "h": "q", "d": "d"}
_FLAGS = {"T": 1, "F": 0, "I": 1}
"""True, false, and the impulse that a bang in Max or Pure Data sends."""


class Message(NamedTuple):
    address: str
    arguments: tuple[Value, ...]


class BadPacket(ValueError):
    """Its one argument is the reason under which the packet is counted."""


def ascii_name(name: str) -> str:
    """Return a name as Unity's OSC libraries can read it: short printable ASCII, with accents dropped."""
    letters = (letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return "".join(letter if " " <= letter <= "~" else "?" for letter in letters)[:MOST_NAME_LETTERS]


def element(address: str, *arguments: Value) -> bytes:
    """Return one message with its size in front, as it lies in a bundle."""
    builder = OscMessageBuilder(address)
    for argument in arguments:
        builder.add_arg(argument)
    message = builder.build().dgram
    return len(message).to_bytes(4) + message


class Template:
    """Messages that are encoded once; `filled` then writes the floats that end each, in about 2 µs."""

    def __init__(
        self, messages: Iterable[tuple[str, Sequence[Value], int]], room_bytes: int = MOST_SENT_BYTES
    ) -> None:
        """Each message is its address, its fixed leading arguments, and its count of floats."""
        encoded = bytearray()
        slots: list[int] = []
        cuts = [0]
        for address, leading, count in messages:
            message = element(address, *leading, *[0.0] * count)
            if len(encoded) + len(message) - cuts[-1] > room_bytes:
                cuts.append(len(encoded))
            encoded += message
            slots += range(len(encoded) // 4 - count, len(encoded) // 4)
        self._words = np.frombuffer(encoded, dtype=">f4")
        self._slots = np.array(slots)
        self._spans = list(pairwise([*cuts, len(encoded)]))

    def filled(self, values: Floats) -> bytes:
        self._words[self._slots] = values
        return self._words.tobytes()

    def in_parts(self, values: Floats) -> list[bytes]:
        """Return the filled messages in as many runs as it takes for each to fit in `room_bytes`."""
        whole = self.filled(values)
        return [whole[start:end] for start, end in self._spans]


def parse(packet: bytes) -> list[Message]:
    """Return a packet's messages in order, or raise `BadPacket`. Time tags are ignored."""
    try:
        return _contents(packet, 0)
    except BadPacket:
        raise
    except (ValueError, KeyError, struct.error):
        raise BadPacket("malformed") from None


def _contents(packet: bytes, depth: int) -> list[Message]:
    if not packet.startswith(_BUNDLE):
        return [_message(packet)]
    at = len(BUNDLE_START)
    if depth >= MOST_NESTING or len(packet) < at:
        raise BadPacket("malformed")
    messages = []
    while at < len(packet):
        end = at + 4 + int.from_bytes(packet[at : at + 4])
        if end > len(packet):
            raise BadPacket("malformed")
        messages += _contents(packet[at + 4 : end], depth + 1)
        at = end
    return messages


def _text(packet: bytes, at: int) -> tuple[str, int]:
    end = packet.index(0, at)
    return packet[at:end].decode(), end + 4 - end % 4


@lru_cache(maxsize=64)
def _numbers(tags: str) -> struct.Struct:
    return struct.Struct(">" + "".join(_NUMBERS[tag] for tag in tags))


def _message(packet: bytes) -> Message:
    address, at = _text(packet, 0)
    # Some older senders leave out the type tags of a message with no arguments.
    tags, at = _text(packet, at) if at < len(packet) else (",", at)
    if not address.startswith("/") or not tags.startswith(","):
        raise BadPacket("malformed")
    arguments: list[Value] = []
    # A run of numbers, which is what nearly every message is, unpacks in one call.
    for run in [tags[1:]] if set(tags[1:]) <= _NUMBERS.keys() else tags[1:]:
        if run == "s":
            text, at = _text(packet, at)
            arguments.append(text)
        elif run in _FLAGS:
            arguments.append(_FLAGS[run])
        else:
            layout = _numbers(run)
            numbers = layout.unpack_from(packet, at)
            if not math.isfinite(sum(numbers)):
                raise BadPacket("not finite")
            arguments += numbers
            at += layout.size
    if at != len(packet):
        raise BadPacket("malformed")
    return Message(address, tuple(arguments))
