"""EMG in the XDF files that LabRecorder saves, with a marker stream as labels."""

import gzip
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyxdf

from intent.errors import UserError
from intent.sources.channels import chosen_channels
from intent.sources.cue_files import labels_between
from intent.sources.emg_limits import agreed_rate
from intent.sources.lsl_streams import Stream, chosen_stream, described_channels
from intent.sources.recording import EmgRecording, damaged, in_batches, parsing
from intent.sources.timestamps import EvenClock, rate_of
from intent.tables.input_files import MOST_BYTES_READ_WHOLE, check_fits_in_memory

_KIND = "an XDF file"


def open_xdf(path: Path, stream_name: str, rate_hz: float | None, wanted: Sequence[str]) -> EmgRecording:
    check_fits_in_memory(path)
    with parsing(path, _KIND):
        streams = [stream for stream in _load(path) if len(stream["time_stamps"])]
        described = [_described(stream["info"]) for stream in streams]
        emg = streams[chosen_stream(described, stream_name, path.name, f"emg:{path.name}/")]
        stamps_s, values = emg["time_stamps"], emg["time_series"]
        channels = _channels(emg["info"])
        labels, kinds = ([_text(channel, field) for channel in channels] for field in ("label", "type"))
        names, muscles = described_channels(labels, kinds, values.shape[1])
        places = chosen_channels(path.name, names, muscles, wanted)
        declared_hz = float(_text(emg["info"], "nominal_srate")) or None
        rate_hz = agreed_rate(path.name, rate_of(stamps_s, declared_hz) or declared_hz, rate_hz)
        time_s = EvenClock(rate_hz).times(stamps_s)
        events = _markers(streams, described)
    return EmgRecording(
        path.name,
        rate_hz,
        [names[place] for place in places],
        in_batches(time_s, values[:, places]),
        lambda: labels_between(events, time_s[0], path.name),
    )


class _RaisingOnDamage(logging.Handler):
    """pyxdf logs damage as an error and reads on past it."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR:
            raise ValueError(record.getMessage())


def _load(path: Path) -> list[dict[str, Any]]:
    if path.suffix == ".xdfz":
        with gzip.open(path) as unpacked:
            if unpacked.seek(MOST_BYTES_READ_WHOLE + 1) > MOST_BYTES_READ_WHOLE:
                raise UserError(
                    f"{path.name} is larger than 1 GB once unpacked. Split it into smaller files."
                )
    log, handler = logging.getLogger("pyxdf"), _RaisingOnDamage()
    log.addHandler(handler)
    try:
        # Its own evening-out would smear a dropout of up to 500 samples over the whole recording.
        streams: list[dict[str, Any]] = pyxdf.load_xdf(path, dejitter_timestamps=False)[0]
    finally:
        log.removeHandler(handler)
    if not streams or not all("footer" in stream for stream in streams):
        raise damaged(path, _KIND)
    return streams


def _text(element: dict[str, Any], field: str) -> str:
    return str((element.get(field) or [""])[0] or "")


def _described(info: dict[str, Any]) -> Stream:
    return Stream(_text(info, "name"), _text(info, "type"), _text(info, "channel_format") != "string")


def _channels(info: dict[str, Any]) -> list[dict[str, Any]]:
    element = info
    for field in ("desc", "channels"):
        element = (element.get(field) or [None])[0] or {}
    return [channel or {} for channel in element.get("channel", [])]


def _markers(streams: list[dict[str, Any]], described: list[Stream]) -> list[tuple[float, None, str]]:
    """Return the events of the fullest marker stream."""
    marking = [
        stream for stream, about in zip(streams, described, strict=True) if "marker" in about.kind.lower()
    ]
    if not marking:
        return []
    stream = max(marking, key=lambda stream: len(stream["time_stamps"]))
    texts = (row[0] if isinstance(row[0], str) else f"{row[0]:g}" for row in stream["time_series"])
    return [
        (at_s, None, text)
        for at_s, text in zip(stream["time_stamps"], texts, strict=True)
        if np.isfinite(at_s)
    ]
