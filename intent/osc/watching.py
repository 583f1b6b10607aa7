"""A tally of what arrives on a port, for the monitor."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from intent.osc.packets import Message, Value
from intent.osc.protocol import COUNTER_WRAP, HEADER

MOST_ADDRESSES = 512
_RATE_WINDOW_S = 2.0
_LEAST_WINDOW_S = 0.1


@dataclass
class Seen:
    """One address."""

    arguments: tuple[Value, ...] = ()
    count: int = 0
    recent_s: deque[float] = field(default_factory=lambda: deque(maxlen=4096))

    def rate_hz(self, now_s: float) -> float:
        times_s = [time_s for time_s in self.recent_s if now_s - time_s <= _RATE_WINDOW_S]
        return (len(times_s) - 1) / max(now_s - times_s[0], _LEAST_WINDOW_S) if times_s else 0.0


class Tally:
    def __init__(self) -> None:
        self.addresses: dict[str, Seen] = {}
        self.packets = 0
        self.lost = 0
        """Gaps in the headers' numbering."""
        self.late = 0
        """Packets that came out of order, or twice."""
        self._newest: dict[int, int] = {}

    @property
    def numbered(self) -> bool:
        """Only the `intent` protocol numbers its packets, so only then is loss known."""
        return bool(self._newest)

    def add(self, packet: Sequence[Message], now_s: float) -> None:
        self.packets += 1
        for address, arguments in packet:
            if address in self.addresses or len(self.addresses) < MOST_ADDRESSES:
                seen = self.addresses.setdefault(address, Seen())
                seen.arguments, seen.count = arguments, seen.count + 1
                seen.recent_s.append(now_s)
            match arguments:
                case (_, int(stream), int(sequence), _) if address == HEADER:
                    self._follow(stream, sequence)

    def _follow(self, stream: int, sequence: int) -> None:
        ahead = (sequence - self._newest.get(stream, sequence - 1)) % COUNTER_WRAP
        if not 0 < ahead < COUNTER_WRAP // 2:
            self.late += 1
            return
        self.lost += ahead - 1
        if stream not in self._newest and len(self._newest) >= MOST_ADDRESSES:
            self._newest.clear()
        self._newest[stream] = sequence
