"""EMG from a Lab Streaming Layer stream."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pylsl

from intent.arrays import Floats
from intent.errors import UserError
from intent.sources.live_emg import Columns
from intent.sources.lsl_streams import Stream, chosen_stream, described_channels

_SEARCH_S = 1.5
_OPENING_S = 5.0
_BUFFER_S = 2
_SAMPLES_A_PULL = 256
_MOST_PULLS = 64
_SETTINGS_FILES = ("lsl_api.cfg", "~/lsl_api/lsl_api.cfg", "/etc/lsl_api/lsl_api.cfg")


@cache
def _quieten() -> None:
    """Stop liblsl's chatter on standard error, unless that would replace the lab's own settings."""
    if "LSLAPICFG" not in os.environ and not any(
        Path(file).expanduser().exists() for file in _SETTINGS_FILES
    ):
        with suppress(NotImplementedError):
            pylsl.set_config_content("[log]\nlevel = -3\n")


def streams_on_network() -> list[tuple[Stream, Any]]:
    """Ask the local network for its streams, and return each with its `StreamInfo`."""
    _quieten()
    return [
        (Stream(info.name(), info.type(), info.channel_format() != pylsl.cf_string), info)
        for info in pylsl.resolve_streams(_SEARCH_S)
    ]


class LslDevice:
    """`where` is a stream's name. With none, it is the only stream that may be EMG."""

    silence_advice = "Check that its program is streaming."

    def __init__(self, where: str) -> None:
        self.name = "LSL"
        self.declared_hz: float | None = None
        self._stream_name = where
        self._host: str | None = None
        self._inlet: Any = None
        self._columns = Columns((), (), None)

    def connect(self) -> None:
        # Coming back, take only the same computer's stream: in a clinic another may be another patient's.
        found = [
            (about, info) for about, info in streams_on_network() if self._host in (None, info.hostname())
        ]
        streams = [about for about, _ in found]
        about, info = found[chosen_stream(streams, self._stream_name, "The LSL network", "emg:lsl/")]
        self._stream_name, self._host, self.name = about.name, info.hostname(), f"LSL stream {about.name}"
        self.declared_hz = info.nominal_srate() or None
        try:
            # liblsl's own recovery works only for streams that have a source id.
            inlet = pylsl.StreamInlet(info, max_buflen=_BUFFER_S if self.declared_hz else 100, recover=False)
            described = inlet.info(_OPENING_S)
            inlet.open_stream(_OPENING_S)
        except RuntimeError:
            raise UserError(f"{self.name} was found, but does not answer. Check the firewall.") from None
        count = info.channel_count()
        names, muscles = described_channels(_fields(described, "label"), _fields(described, "type"), count)
        self._columns, self._inlet = Columns(names, muscles, count), inlet

    def poll(self, now_s: float) -> Floats | None:
        chunks: list[Floats] = []
        try:
            while self._inlet is not None and len(chunks) < _MOST_PULLS and self._inlet.samples_available():
                values, stamps_s = self._inlet.pull_chunk(0.0, _SAMPLES_A_PULL)
                if not stamps_s:
                    break
                chunks.append(np.column_stack([values, stamps_s]))
        except RuntimeError as error:
            raise ConnectionError(self.name) from error
        return np.concatenate(chunks) if chunks else None

    def columns(self, opening: Floats) -> Columns:
        return self._columns

    def disconnect(self) -> None:
        self._inlet = None


def _fields(info: Any, field: str) -> list[str]:
    values = []
    channel = info.desc().child("channels").child("channel")
    while not channel.empty():
        values.append(channel.child_value(field))
        channel = channel.next_sibling("channel")
    return values
