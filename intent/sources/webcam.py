"""A live camera: opened once however many read it, and always giving its newest picture."""

import atexit
import sys
import threading
import time
from pathlib import Path

import cv2

from intent.errors import UserError
from intent.sources.source import Frame

WIDTH_PX, HEIGHT_PX, RATE_HZ = 1280, 720, 30
MOST_CAMERAS = 64
RETRY_S = 0.5
_CAMERAS_LISTED = 10
_OLDEST_DRIVER_STAMP_S = 0.5
_CLOSING_S = 2.0

# Windows' default, Media Foundation, is slow to open some webcams and ignores the request for MJPG.
_BACK_END = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def _connect(number: int) -> cv2.VideoCapture | None:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(number, _BACK_END)
    return capture if capture.isOpened() else None


def _ask_for_720p(capture: cv2.VideoCapture) -> None:
    """Uncompressed, most webcams give only 10 frames a second at this size."""
    mjpg = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    size = [(cv2.CAP_PROP_FRAME_WIDTH, WIDTH_PX), (cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT_PX)]
    rate = (cv2.CAP_PROP_FPS, RATE_HZ)
    # V4L2 offers sizes by format; DirectShow forgets the format when the size or rate changes.
    for setting, value in [rate, *size, mjpg] if _BACK_END == cv2.CAP_DSHOW else [mjpg, *size, rate]:
        capture.set(setting, value)


def _taken_s(capture: cv2.VideoCapture) -> float:
    """When the frame just grabbed was taken. V4L2 says, on `perf_counter`'s own clock; the others do not."""
    now_s = time.perf_counter()
    stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
    return stamp_s if 0 <= now_s - stamp_s < _OLDEST_DRIVER_STAMP_S else now_s


class _Feed:
    """Drains one camera in a thread, so that the driver's queue never holds stale frames."""

    def __init__(self, number: int) -> None:
        # macOS asks the user's permission only from the main thread, so the first connection is made here.
        capture = _connect(number) if number < MOST_CAMERAS else None
        if capture is None:
            raise UserError(
                f"Camera {number} cannot be opened. Plug it in, close other programs that use it, "
                "and allow camera access in the computer's privacy settings."
            )
        self.newest: Frame | None = None
        self.readers = 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(number, capture), daemon=True)
        self._thread.start()
        atexit.register(self.stop)  # A thread still inside OpenCV would abort the exit.

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self._stopping.set()
        self._thread.join(_CLOSING_S)

    def _run(self, number: int, capture: cv2.VideoCapture | None) -> None:
        while True:
            if capture is not None:
                self._drain(capture)
            if self._stopping.wait(RETRY_S):
                return
            capture = _connect(number)

    def _drain(self, capture: cv2.VideoCapture) -> None:
        try:
            _ask_for_720p(capture)
            while not self._stopping.is_set() and capture.grab():
                taken_s = _taken_s(capture)
                decoded, image = capture.retrieve()
                if decoded and (self.newest is None or taken_s > self.newest.time_s):
                    self.newest = Frame(taken_s, image.astype("uint8", copy=False))
        except cv2.error:
            pass  # Pulling the plug in mid-frame can raise; the camera is then looked for again.
        finally:
            capture.release()


_feeds: dict[int, _Feed] = {}
_feeds_lock = threading.Lock()


class Webcam:
    """One reader of a camera. Readers share each picture, so none may draw on it."""

    live = True
    finished = False
    progress = 0.0

    def __init__(self, number: int) -> None:
        self.name = f"camera {number}"
        self.start_s = time.perf_counter()
        self._number = number
        self._given: Frame | None = None
        with _feeds_lock:
            self._feed: _Feed | None = _feeds.get(number) or _Feed(number)
            self._feed.readers += 1
            _feeds[number] = self._feed

    def read(self, until_s: float) -> list[Frame]:
        """Return the newest picture, if this reader has not had it. Older ones are dropped."""
        newest = self._feed.newest if self._feed else None
        if newest is None or newest is self._given or newest.time_s > until_s:
            return []
        self._given = newest
        return [newest]

    def close(self) -> None:
        with _feeds_lock:
            feed, self._feed = self._feed, None
            if feed is not None:
                feed.readers -= 1
                if not feed.readers:
                    _feeds.pop(self._number).stop()


def list_cameras() -> dict[int, str]:
    """Return a name for each camera number that can be opened. It may take a second or two."""
    cameras = {}
    for number in range(_CAMERAS_LISTED):
        capture = None if number in _feeds else _connect(number)
        if capture is not None:
            capture.release()
        if capture is not None or number in _feeds:
            label = Path(f"/sys/class/video4linux/video{number}/name")
            cameras[number] = (
                label.read_text(errors="replace").strip() if label.is_file() else f"Camera {number}"
            )
    return cameras
