"""Following tags from frame to frame.

Each tag is first fitted where its motion predicts it. Only if that fails is the arm's region searched.
The whole frame is searched when nothing is seen, and now and then for newcomers and repeated ids.
"""

import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from intent.arrays import Floats, Image
from intent.tags.alignment import WORST_MISFIT, align
from intent.tags.finder import Tag, find_tags, grey_of, same_place

WHOLE_SEARCH_S = 2.0
RETRY_S = 0.2
"""Between searches for tags that the last search did not find."""
MOST_TAGS = 24
_FORGOTTEN_S = 5.0
_REGION_MARGIN_TAGS = 1.2
_SEARCHED_TAG_PX = 18
"""A search shrinks the picture until the tags are about this wide."""
_COARSEST_SEARCH = 4
_BLIND_SEARCH_PX = 640
# A fingertip over one corner can leave a tag readable, but pulls its fit aside by pixels.
_SUDDEN_MISFIT = 2.5
_HARMLESS_MISFIT = 0.05
_MISFIT_SETTLING_S = 2.0


@dataclass(frozen=True, slots=True)
class Sighting:
    tags: Mapping[int, Floats]
    """(4, 2) pixel corners, by id."""
    repeated: frozenset[int] = frozenset()
    """Ids that are in the picture more than once. They are left out of `tags`."""


@dataclass(slots=True)
class _Track:
    corners: Floats
    seen_s: float
    usual_misfit: float
    velocity: Floats | float = 0.0


def width_px(corners: Floats) -> float:
    """Return the median of the longer sides of (tags, 4, 2) corners."""
    sides = np.linalg.norm(corners - corners[:, [1, 2, 3, 0]], axis=-1)
    return float(np.sort(sides.max(axis=1))[len(corners) // 2])


class Tracker:
    """Follows the tags whose ids are `wanted` through the frames of one camera."""

    def __init__(self, wanted: Container[int]) -> None:
        self._wanted = wanted
        self._tracks: dict[int, _Track] = {}
        self._repeated: frozenset[int] = frozenset()
        self._last_s = self._whole_search_s = self._search_s = -math.inf
        self._blind_searches = 0

    def update(self, image: Image, time_s: float) -> Sighting:
        grey = grey_of(image)
        elapsed_s = min(time_s - self._last_s, RETRY_S)
        self._tracks = {
            tag: track for tag, track in self._tracks.items() if time_s - track.seen_s < _FORGOTTEN_S
        }
        followed = {tag for tag, track in self._tracks.items() if track.seen_s == self._last_s}
        guesses = [
            Tag(tag, track.corners + track.velocity * elapsed_s) for tag, track in self._tracks.items()
        ]
        seen = self._fitted(grey, guesses, time_s, elapsed_s)

        retry_due = time_s - self._search_s >= RETRY_S
        if len(seen) < len(guesses) and (followed - seen.keys() or retry_due):
            self._search_s = time_s
            found = [tag for tag in _search_region(grey, guesses) if tag.id in self._tracks.keys() - seen]
            seen |= self._fitted(grey, _nearest(found, dict(guesses)), time_s, elapsed_s)
        troubled = not seen or bool(self._repeated)
        wait_s = 0.0 if followed and not seen else RETRY_S if troubled else WHOLE_SEARCH_S
        if time_s - self._whole_search_s >= wait_s:
            self._whole_search_s = time_s
            seen |= self._fitted(grey, self._search_whole(grey, seen), time_s, elapsed_s)

        seen = {tag: corners for tag, corners in sorted(seen.items()) if tag not in self._repeated}
        self._remember(seen, followed, time_s, elapsed_s)
        return Sighting(seen, self._repeated)

    def _fitted(
        self, grey: Image, guesses: Sequence[Tag], time_s: float, elapsed_s: float
    ) -> dict[int, Floats]:
        if not guesses:
            return {}
        ids = [tag.id for tag in guesses]
        corners, misfits = align(grey, ids, np.array([tag.corners for tag in guesses]))
        fitted = {}
        for tag, quad, misfit in zip(ids, corners, misfits.tolist(), strict=True):
            if misfit < WORST_MISFIT:
                track = self._tracks.setdefault(tag, _Track(quad, time_s, misfit))
                if misfit < max(_SUDDEN_MISFIT * track.usual_misfit, _HARMLESS_MISFIT):
                    fitted[tag] = quad
                track.usual_misfit += (misfit - track.usual_misfit) * elapsed_s / _MISFIT_SETTLING_S
        return fitted

    def _search_whole(self, grey: Image, seen: Mapping[int, Floats]) -> list[Tag]:
        """Return the tags that are not yet followed, and note repeats."""
        if seen:
            decimate = _decimation(np.array(list(seen.values())))
        else:  # Small tags show only at full size, which is too slow to try every time.
            decimate = math.ceil(max(grey.shape) / _BLIND_SEARCH_PX / (1 if self._blind_searches % 4 else 2))
        self._blind_searches = 0 if seen else self._blind_searches + 1
        found = [tag for tag in find_tags(grey, decimate) if tag.id in self._wanted]
        others = [tag for tag in found if tag.id not in seen or not same_place(tag.corners, seen[tag.id])]
        counts = Counter([*seen, *(tag.id for tag in others)])
        self._repeated = frozenset(tag for tag, count in counts.items() if count > 1)
        for tag in self._repeated:
            self._tracks.pop(tag, None)
        others = [tag for tag in others if tag.id not in self._repeated]
        newcomers = [tag for tag in others if tag.id not in self._tracks]
        return [tag for tag in others if tag.id in self._tracks] + newcomers[: MOST_TAGS - len(self._tracks)]

    def _remember(
        self, seen: Mapping[int, Floats], followed: set[int], time_s: float, elapsed_s: float
    ) -> None:
        self._last_s = time_s
        moves = {
            tag: (seen[tag] - self._tracks[tag].corners).sum(axis=0) / 4 for tag in followed & seen.keys()
        }
        common = sum(moves.values(), np.zeros(2)) / max(len(moves), 1)
        for tag, track in self._tracks.items():
            track.velocity = moves.get(tag, common) / elapsed_s if elapsed_s > 0 else 0.0
            if tag in seen:
                track.corners, track.seen_s = seen[tag], time_s
            else:  # A hidden tag rides along with the arm.
                track.corners = track.corners + common


def _decimation(corners: Floats) -> int:
    return min(max(int(width_px(corners) / _SEARCHED_TAG_PX), 1), _COARSEST_SEARCH)


def _search_region(grey: Image, guesses: Sequence[Tag]) -> list[Tag]:
    corners = np.array([tag.corners for tag in guesses])
    margin_px = _REGION_MARGIN_TAGS * width_px(corners)
    bounds = [corners.min(axis=(0, 1)) - margin_px, corners.max(axis=(0, 1)) + margin_px]
    (left, top), (right, bottom) = np.clip(bounds, 0, grey.shape[::-1]).astype(int)
    found = find_tags(grey[top:bottom, left:right], _decimation(corners))
    return [Tag(tag.id, tag.corners + np.array([left, top])) for tag in found]


def _nearest(found: Sequence[Tag], expected: Mapping[int, Floats]) -> list[Tag]:
    """Of several tags with one id, keep the one nearest to where it was expected."""
    furthest_first = sorted(found, key=lambda tag: -float(np.abs(tag.corners - expected[tag.id]).sum()))
    return list({tag.id: tag for tag in furthest_first}.values())
