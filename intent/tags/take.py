"""The stickers' corners over a whole recording."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from intent.advice import ADVICE
from intent.arrays import Bools, Floats
from intent.errors import UserError
from intent.messages import Status
from intent.sources.source import Frame
from intent.tags.family import ANCHOR_ID, FAMILY_SIZE
from intent.tags.lens import Lens
from intent.tags.tracker import MOST_TAGS
from intent.tags.watcher import LEAST_TAGS, Watcher

MOST_FRAMES = 60_000
"""Half an hour at 30 frames a second."""
_LEAST_SHARE_SEEN = 0.4
_LEAST_FRAMES = 30
_SKIN_IDS = frozenset(range(FAMILY_SIZE)) - {ANCHOR_ID}


@dataclass(frozen=True)
class Take:
    time_s: Floats
    ids: tuple[int, ...]
    corners: Floats
    """(frames, ids, 4, 2) pixels, NaN where a tag was not seen."""
    lens: Lens

    @property
    def seen(self) -> Bools:
        """(frames, ids)."""
        return ~np.isnan(self.corners[:, :, 0, 0])

    @property
    def period_s(self) -> float:
        return float(np.median(np.diff(self.time_s)))

    def first_tags(self, count: int) -> "Take":
        """Keep the lowest ids, which the sheet puts nearest the elbow."""
        return replace(self, ids=self.ids[:count], corners=self.corners[:, :count])


def corners_of(tags: Mapping[int, Floats], ids: tuple[int, ...]) -> Floats:
    """Return (ids, 4, 2) corners, NaN for a tag that is not seen."""
    hidden = np.full((4, 2), np.nan)
    return np.array([tags.get(tag, hidden) for tag in ids])


class TakeRecorder:
    """Keeps the corners seen in each frame, and none of the pictures."""

    def __init__(self, name: str, lens: Lens | None, remembered: Lens | None = None) -> None:
        """A `lens` must suit the frames; a `remembered` one is used only if it does."""
        self._name, self._lens, self._remembered = name, lens, remembered
        self._watcher = Watcher(_SKIN_IDS)
        self._frames: list[tuple[float, Mapping[int, Floats]]] = []
        self._troubles: Counter[str] = Counter()
        self._repeated: set[int] = set()
        self._size: tuple[int, int] | None = None

    def push(self, frame: Frame) -> None:
        if len(self._frames) == MOST_FRAMES:
            raise UserError(
                f"{self._name} has over {MOST_FRAMES:,} frames. A few minutes are enough to learn from."
            )
        watcher = self._watcher
        watcher.look(frame)
        if self._size is None:
            self._size = watcher.size
            self._lens = self._lens_for(frame.image.shape[1], frame.image.shape[0])
        usable = watcher.usable and watcher.size == self._size
        self._frames.append((frame.time_s, watcher.tags if usable else {}))
        self._repeated |= watcher.repeated
        if not usable:
            self._troubles[self._advice] += 1

    @property
    def _advice(self) -> str:
        return self._watcher.advice if self._watcher.size == self._size else "picture_changed"

    def status(self) -> Status:
        usable = bool(self._frames and self._frames[-1][1])
        return self._watcher.status(
            "lost" if not usable else "degraded" if self._advice else "ok", self._advice, ""
        )

    def take(self) -> Take:
        """Return the tags that were seen for much of the time. Raises `UserError` if too few were."""
        frames = list(self._frames)  # A live camera's thread may go on adding.
        if self._lens is None or len(frames) < _LEAST_FRAMES:
            raise UserError(
                f"{self._name} gave only {len(frames)} frames, too few to learn from. Record for longer."
            )
        counts = Counter(tag for _, tags in frames for tag in tags).most_common(MOST_TAGS)
        ids = tuple(sorted(tag for tag, count in counts if count >= _LEAST_SHARE_SEEN * len(frames)))
        if len(ids) < LEAST_TAGS:
            raise UserError(self._why_unseen())
        corners = np.array([corners_of(tags, ids) for _, tags in frames])
        return Take(np.array([time_s for time_s, _ in frames]), ids, corners, self._lens)

    def _lens_for(self, width: int, height: int) -> Lens:
        if self._lens is None:
            return (self._remembered and self._remembered.resized(width, height)) or Lens.guessed(
                width, height
            )
        if (lens := self._lens.resized(width, height)) is None:
            raise UserError(
                f"{self._name} is {width}×{height}, but the camera file is for {self._lens.width}×"
                f"{self._lens.height}. Run `mirrorhand tags camera` at this size, or leave out --camera."
            )
        return lens

    def _why_unseen(self) -> str:
        trouble = max(self._troubles, key=self._troubles.__getitem__, default="turn_arm")
        if trouble == "duplicate_tag":
            ids = ", ".join(map(str, sorted(self._repeated)))
            return f"{self._name} shows the same tag id twice (id {ids}). {ADVICE[trouble]}"
        if trouble == "no_tags":
            return (
                f"No tags of the tag36h11 family can be seen in {self._name}. Use the stickers from "
                "`mirrorhand tags sheet`, show them to the camera, and do not mirror the picture."
            )
        return f"Fewer than {LEAST_TAGS} stickers can be seen in most of {self._name}. {ADVICE[trouble]}"
