"""The stickers in each frame, and what the person could do to give the camera a better view of them."""

from collections.abc import Container, Mapping

import numpy as np

from intent.arrays import Floats, Image
from intent.messages import Signal, Status
from intent.sources.source import Frame
from intent.tags.finder import grey_of
from intent.tags.tracker import Tracker, width_px

LEAST_TAGS = 3
"""With fewer, the arm's own motion cannot be told from the skin's."""
LEAST_WIDTH_PX = 22
_DIM_WHITE = 70
_DIM_PICTURE = 55
_BLANK_SPREAD = 8
_EDGE_ON = 0.55
"""The typical sticker's short side over its long side, at about 55° from the camera."""
_GLANCE_PX = 24
_JUDGING_S = 0.25
_RATE_SETTLING = 0.05


def advice_on(image: Image, tags: Mapping[int, Floats]) -> str:
    """Return a key of `ADVICE`, or nothing if the view is good."""
    if not tags:
        glance = grey_of(image[::_GLANCE_PX, ::_GLANCE_PX].copy())
        if glance.std() < _BLANK_SPREAD:
            return "no_picture"
        return "more_light" if np.percentile(glance, 95) < _DIM_PICTURE else "no_tags"
    corners = np.array(list(tags.values()))
    left, top = np.maximum(corners[0].min(axis=0), 0).astype(int)
    right, bottom = np.maximum(corners[0].max(axis=0), 0).astype(int) + 1
    if image[top:bottom, left:right].max(initial=0) < _DIM_WHITE:
        return "more_light"
    if width_px(corners) < LEAST_WIDTH_PX:
        return "closer"
    sides = np.linalg.norm(corners - corners[:, [1, 2, 3, 0]], axis=-1)
    edge_on = np.median(sides.min(axis=1) / sides.max(axis=1)) < _EDGE_ON
    return "turn_arm" if edge_on or len(tags) < LEAST_TAGS else ""


class Watcher:
    """What learning and decoding share: the tracker, and all that a `Status` says of the picture."""

    def __init__(self, wanted: Container[int]) -> None:
        self.tags: Mapping[int, Floats] = {}
        self.repeated: frozenset[int] = frozenset()
        self.size: tuple[int, int] | None = None
        self.advice = "no_picture"
        self._wanted = wanted
        self._tracker = Tracker(wanted)
        self._period_s = 0.0
        self._last_s = self._judged_s = -np.inf

    def look(self, frame: Frame) -> None:
        size = (frame.image.shape[1], frame.image.shape[0])
        if size != self.size:
            self._tracker = Tracker(self._wanted)
        sighting = self._tracker.update(frame.image, frame.time_s)
        changed = len(sighting.tags) != len(self.tags) or sighting.repeated != self.repeated
        self.tags, self.repeated, self.size = sighting.tags, sighting.repeated, size
        if changed or frame.time_s - self._judged_s >= _JUDGING_S:
            self._judged_s = frame.time_s
            self.advice = "duplicate_tag" if self.repeated else advice_on(frame.image, self.tags)
        if 0 < (period_s := frame.time_s - self._last_s) < 1:
            self._period_s += (period_s - self._period_s) * (_RATE_SETTLING if self._period_s else 1)
        self._last_s = frame.time_s

    @property
    def usable(self) -> bool:
        return len(self.tags) >= LEAST_TAGS and not self.repeated

    def status(self, signal: Signal, advice: str, method: str) -> Status:
        rate_hz = float(round(1 / self._period_s)) if self._period_s else 0.0
        return Status("tags", signal, rate_hz, method, advice=advice, tags=self.tags, frame_size=self.size)
