"""Pictures for tags, the hand camera and AR: a webcam, a video file or photos."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import cv2

from intent.errors import UserError
from intent.sources.photos import PHOTO_SUFFIXES, Photos
from intent.sources.source import Frame, Source
from intent.sources.webcam import Webcam

MOST_PIXELS = 8192 * 4320
_BATCH_FRAMES = 4
_USUAL_RATE_HZ = 30.0
_BAD_PACKETS_SKIPPED = 30
# Containers only estimate their length, and their sound may run on after the last picture.
_LEAST_SHARE_PLAYED = 0.95
_LENGTH_SLACK_S = 0.5

# AV_LOG_QUIET. OpenCV reads it only once, when it first uses FFmpeg.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


def open_video(where: str) -> Source[Frame]:
    """Open a camera by its number, a video file, a photo or a folder of photos."""
    if where.isdecimal():
        return Webcam(int(where))
    if not where:
        raise UserError("Name a camera number, a video or a folder of photos, such as 0 or arm.mp4.")
    path = Path(where).expanduser()
    if not path.exists():
        raise UserError(f"{where} does not exist. Name a camera number, a video or a folder of photos.")
    if path.is_dir() or path.suffix.lower() in PHOTO_SUFFIXES:
        return Photos(path)
    return VideoFile(path)


def frames_of(recording: Source[Frame]) -> Iterator[Frame]:
    while not recording.finished:
        yield from recording.read(math.inf)


class VideoFile:
    """A recording's frames, turned upright, on the file's own clock from 0."""

    live = False
    start_s = 0.0

    def __init__(self, path: Path) -> None:
        self.name = path.name
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        # FFmpeg would take a relative name with a colon in it for a network address.
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        width, height = map(self._capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if width * height > MOST_PIXELS:
            self.close()
            raise UserError(f"{self.name} is larger than 8K. Record it at 1280×720 or 1920×1080.")
        rate_hz = self._capture.get(cv2.CAP_PROP_FPS)
        self._period_s = 1 / (rate_hz if rate_hz > 0 else _USUAL_RATE_HZ)
        self._stated_frames = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0.0)
        self._frames = 0
        self._next_s = -self._period_s
        self.finished = False
        if not self._grab():
            self.close()
            raise UserError(f"{self.name} is damaged, or is not a video. Copy or record it again.")

    @property
    def progress(self) -> float:
        return 1.0 if self.finished else min(self._frames / max(self._stated_frames, self._frames + 1), 1.0)

    def read(self, until_s: float) -> list[Frame]:
        frames: list[Frame] = []
        most = _BATCH_FRAMES if math.isinf(until_s) else math.inf
        while not self.finished and self._next_s <= until_s and len(frames) < most:
            decoded, image = self._capture.retrieve()
            if decoded:
                frames.append(Frame(self._next_s, image.astype("uint8", copy=False)))
            if not self._grab():
                self.close()
                self._check_whole()
        return frames

    def close(self) -> None:
        self.finished = True
        self._capture.release()

    def _grab(self) -> bool:
        if not any(self._capture.grab() for _ in range(_BAD_PACKETS_SKIPPED)):
            return False
        stamp_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._next_s = stamp_s if stamp_s > self._next_s else self._next_s + self._period_s
        self._frames += 1
        return True

    def _check_whole(self) -> None:
        stated_s = self._stated_frames * self._period_s
        played_s = max(self._next_s + self._period_s, self._frames * self._period_s)
        if played_s < min(_LEAST_SHARE_PLAYED * stated_s, stated_s - _LENGTH_SLACK_S):
            raise UserError(
                f"{self.name} is damaged: only {played_s:.1f} s of its {stated_s:.1f} s can be read. "
                "Copy or record it again."
            )
