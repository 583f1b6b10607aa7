"""Saves what a source gives: EMG as CSV, and pictures as a video."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from intent.arrays import Floats
from intent.calibration.cues import Cues, Labels, rows_in_force
from intent.errors import UserError
from intent.output_files import replacing
from intent.sources.channels import muscles_by_name, numbered_channels
from intent.sources.source import EmgSource, Frame, Source
from intent.sources.timestamps import EvenClock
from intent.tables.writing import table_writer

VIDEO_RATE_HZ = 30
_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_POLL_S = 0.005
_FILE_STEP_S = 0.5
_SILENCE_S = 1.0

Item = TypeVar("Item")


@dataclass(frozen=True)
class Take:
    """How long to record, and whom to tell."""

    seconds: float
    stopped: Callable[[], bool]
    show_progress: Callable[[float], None]
    say: Callable[[str], None]


def check_output(path: Path, where: str, *, video: bool) -> None:
    """Refuse a wrong name before anyone has sat through a recording."""
    endings = tuple(_CODECS) if video else (".csv", ".txt")
    if path.suffix.lower() not in endings:
        raise UserError(f"{path.name} cannot hold this recording. End its name in {' or '.join(endings)}.")
    if path.exists() and Path(where).exists() and path.samefile(where):
        raise UserError(f"{path.name} is the input itself. Name another file to write.")


def save_emg(source: EmgSource, path: Path, take: Take) -> str:
    """Write `time_s`, the channels and any labels. A live recording starts at 0. Return what was saved."""
    cues = source.cues()
    clock = EvenClock(source.rate_hz)
    headings = _headings(source.channels)
    first_s, count = None, 0
    with table_writer(path) as write:
        for runs in _items(source, take):
            time_s = np.concatenate([run.time_s for run in runs])
            values = np.concatenate([run.values for run in runs])
            first_s = time_s[0] if first_s is None else first_s
            # Live times sway with the link's delays, which would blur the rate that the file shows.
            written_s = clock.times(time_s - first_s) if source.live else time_s
            channels = dict(zip(headings, values.T, strict=True))
            write({"time_s": written_s.round(6), **channels, **_labels(cues, time_s)})
            count += len(time_s)
        if not count:
            raise _nothing_came(source.name)
    return f"{count / source.rate_hz:.1f} s of {len(source.channels)}-channel EMG at {source.rate_hz:g} Hz"


def save_video(source: Source[Frame], path: Path, take: Take) -> str:
    """Write a steady 30 frames a second. A picture is repeated until the next, so time stays true."""
    import cv2

    writer, shown, size, count = None, None, (0, 0), 0
    with replacing(path) as scratch, ExitStack() as stack:
        for frame in (frame for frames in _items(source, take) for frame in frames):
            if writer is None or shown is None:
                first_s, shown, size = frame.time_s, frame.image, (frame.image.shape[1], frame.image.shape[0])
                codec = cv2.VideoWriter.fourcc(*_CODECS[path.suffix.lower()])
                writer = cv2.VideoWriter(str(scratch), cv2.CAP_FFMPEG, codec, VIDEO_RATE_HZ, size)
                stack.callback(writer.release)
                if not writer.isOpened():
                    raise UserError(f"{path.name} cannot be written as a video. Try a name ending in .avi.")
            while count < round((frame.time_s - first_s) * VIDEO_RATE_HZ):
                writer.write(shown)
                count += 1
            shown = cv2.resize(frame.image, size).astype(np.uint8, copy=False)
        if writer is None or shown is None:
            raise _nothing_came(source.name)
        writer.write(shown)
    return f"{(count + 1) / VIDEO_RATE_HZ:.1f} s of video at {size[0]}×{size[1]}"


def _items(source: Source[Item], take: Take) -> Iterator[Sequence[Item]]:
    if source.live:
        take.say(f"Recording {source.name}. Ctrl-C ends it and keeps what was recorded.")
    start_s = time.perf_counter() if source.live else source.start_s
    now_s = heard_s = start_s
    end_s, lost = start_s + take.seconds, False
    while now_s < end_s and not source.finished and not take.stopped():
        if source.live:
            time.sleep(_POLL_S)
            now_s = time.perf_counter()
        elif math.isfinite(end_s):
            now_s = min(now_s + _FILE_STEP_S, end_s)
        if items := source.read(now_s if source.live or math.isfinite(end_s) else math.inf):
            heard_s = now_s
            yield items
        if source.live and lost != (now_s - heard_s > _SILENCE_S):
            lost = not lost
            take.say(
                "The signal is lost. Recording goes on when it returns." if lost else "The signal is back."
            )
        take.show_progress(max(source.progress, (now_s - start_s) / take.seconds))


def _headings(channels: Sequence[str]) -> Sequence[str]:
    """Return names under which the file gives back these very channels, in this order."""
    if muscles_by_name(channels) == list(range(len(channels))):
        return channels
    return numbered_channels(len(channels))


def _labels(cues: Cues | None, time_s: Floats) -> dict[str, ArrayLike]:
    if not isinstance(cues, Labels):
        return {}
    if cues.repetitions is None:
        return {"label": cues.at(time_s)}
    return {"label": cues.at(time_s), "rep": cues.repetitions[rows_in_force(cues.time_s, time_s).clip(0)]}


def _nothing_came(name: str) -> UserError:
    return UserError(f"Nothing came from {name}, so nothing was saved. Check it, and try again.")
