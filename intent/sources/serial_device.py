"""Numbers on a serial line, one sample to a line, as an Arduino prints them."""

import re
import sys
from contextlib import suppress

import serial

from intent.arrays import Floats
from intent.errors import UserError
from intent.sources.live_emg import Columns
from intent.sources.live_rows import UsualRows, columns_by_values
from intent.sources.serial_ports import port_named

USUAL_BAUD = 115_200
_LONGEST_LINE_BYTES = 4096
_MOST_BYTES_A_POLL = 1 << 16
# The Arduino plotter's own format: values parted by commas, spaces or tabs, each with an optional `label:`.
_FIELD = re.compile(rb"(?:([A-Za-z_]\w*):)?([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?)")


def parse_line(line: bytes) -> tuple[list[float], list[str]]:
    """Return a line's values and labels. A greeting or noise has none."""
    words = re.sub(rb"[:=]\s*", b":", line).replace(b",", b" ").replace(b";", b" ").split()
    fields = [field for word in words if (field := _FIELD.fullmatch(word))]
    if len(fields) < len(words):
        return [], []
    return [float(field[2]) for field in fields], [field[1].decode() for field in fields if field[1]]


class SerialDevice:
    """`where` is `PORT[@BAUD]`. With no port, it is the only USB one."""

    declared_hz: float | None = None

    def __init__(self, where: str) -> None:
        port, _, baud = where.partition("@")
        if baud and not re.fullmatch(r"[1-9][0-9]{2,6}", baud):
            raise UserError(f"'{baud}' is not a baud rate. Write it as in emg:serial/COM3@{USUAL_BAUD}.")
        self.name = port_named(port)
        self._baud = int(baud or USUAL_BAUD)
        self._port: serial.Serial | None = None
        self._rows = UsualRows()
        self._labels: list[str] = []
        self._unfinished = b""

    @property
    def silence_advice(self) -> str:
        return (
            f"It must print one line of numbers for each sample, at {self._baud} baud. "
            f"For another speed, write emg:serial/{self.name}@9600."
        )

    def connect(self) -> None:
        try:
            self._port = serial.Serial(self.name, self._baud, timeout=0, exclusive=True)
        except (OSError, ValueError):
            raise UserError(
                f"The serial port {self.name} cannot be opened. Plug the board in and close other programs "
                "that use it; on Linux, join the dialout group."
            ) from None
        if sys.platform == "win32":  # pyserial asks for 4 kB, which a fast board fills in 0.1 s.
            self._port.set_buffer_size(_MOST_BYTES_A_POLL)
        # The first line may be joined halfway, which would turn 512 into 12.
        self._unfinished = b"?"

    def poll(self, now_s: float) -> Floats | None:
        arrived = b""
        while self._port and len(arrived) < _MOST_BYTES_A_POLL and (waiting := self._port.in_waiting):
            arrived += self._port.read(waiting)
        if not arrived:
            return None
        *lines, rest = (self._unfinished + arrived).replace(b"\r", b"\n").split(b"\n")
        self._unfinished = rest if len(rest) <= _LONGEST_LINE_BYTES else b"?"
        parsed = [parse_line(line) for line in lines if 0 < len(line) <= _LONGEST_LINE_BYTES]
        self._labels = max([self._labels, *(labels for _, labels in parsed)], key=len)
        return self._rows.of([values for values, _ in parsed])

    def columns(self, opening: Floats) -> Columns:
        return columns_by_values(opening, self._labels)

    def disconnect(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            with suppress(OSError):
                port.close()
