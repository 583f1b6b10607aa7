"""Where the stump is in a camera's picture, from one marker on it or from its stickers.

The marker or the stickers lie on the inner side of the stump, and the marker's top points toward the hand.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from game.render.steady_pose import SteadyPose
from intent.arrays import Floats
from intent.sources.source import Frame
from intent.tags.arm_shape import ArmShape
from intent.tags.family import ANCHOR_ID, ANCHOR_SIZE_M, SQUARE, STICKER_IDS, STICKER_SIZE_M
from intent.tags.lens import Lens
from intent.tags.tracker import Tracker

FADE_S = 0.5
MARKER_FROM_ELBOW_M = 0.10
_FIRST_PAIR_FROM_ELBOW_M, _PAIR_SPACING_M = 0.05, 0.03
_LEAST_STICKERS_TO_LEARN, _LEAST_STICKERS_TO_FOLLOW = 4, 2
_MARKER_CORNERS_M = ANCHOR_SIZE_M / 2 * np.column_stack([np.zeros(4), SQUARE])


@dataclass(frozen=True, slots=True)
class Anchor:
    to_camera: Floats
    """From axes on the skin (x into the arm, z toward the elbow) to the camera's (x right, y down)."""
    from_elbow_m: float
    lens: Lens
    opacity: float


@dataclass(frozen=True, slots=True)
class _Pattern:
    corners_m: Mapping[int, Floats]
    """Each tag's (4, 3) corners, in the axes on the skin."""
    from_elbow_m: float
    pose: SteadyPose


def _marker(rays: Floats, focal_px: float) -> _Pattern:
    _, turn, position_m = cv2.solvePnP(
        _MARKER_CORNERS_M, rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP
    )
    pose = SteadyPose(np.array(cv2.Rodrigues(turn)[0], float), np.array(position_m, float).ravel(), focal_px)
    return _Pattern({ANCHOR_ID: _MARKER_CORNERS_M}, MARKER_FROM_ELBOW_M, pose)


def _stickers(rays: Mapping[int, Floats], focal_px: float) -> _Pattern:
    """Learn how the stickers lie from one view. Their numbers rise in pairs from the elbow outward."""
    corners_m = ArmShape.from_view(np.array(list(rays.values())), STICKER_SIZE_M).points_m
    centre_m = corners_m.mean(axis=(0, 1))
    pairs = np.array([STICKER_IDS.index(tag) // 2 for tag in rays])
    elbowward = (pairs.mean() - pairs) @ corners_m.mean(axis=1)
    inward = np.cross(corners_m[:, 2] - corners_m[:, 0], corners_m[:, 3] - corners_m[:, 1]).sum(axis=0)
    across = np.cross(elbowward, inward)
    axes = np.column_stack([np.cross(across, elbowward), across, elbowward])
    axes /= np.linalg.norm(axes, axis=0)
    return _Pattern(
        dict(zip(rays, (corners_m - centre_m) @ axes, strict=True)),
        _FIRST_PAIR_FROM_ELBOW_M + _PAIR_SPACING_M * pairs.mean(),
        SteadyPose(axes, centre_m, focal_px),
    )


class AnchorFinder:
    """Looks at the very picture that is shown, so that the limb cannot lag the stump."""

    def __init__(self) -> None:
        self._begin(Lens.guessed(1, 1))

    def _begin(self, lens: Lens) -> None:
        self._lens = lens
        self._tracker = Tracker({ANCHOR_ID, *STICKER_IDS})
        self._pattern: _Pattern | None = None
        self._time_s: float | None = None
        self._opacity = 0.0

    def find(self, frame: Frame) -> Anchor | None:
        """Return the anchor, which stays where it was and fades when its tags are lost."""
        height, width = frame.image.shape[:2]
        if (width, height) != (self._lens.width, self._lens.height) or frame.time_s < (self._time_s or 0.0):
            # The picture is shown with its distortion, so a plain pinhole that fits it is the right model.
            self._begin(Lens.guessed(width, height))
        if frame.time_s != self._time_s:
            elapsed_s = FADE_S if self._time_s is None else frame.time_s - self._time_s
            seen = self._follow(self._tracker.update(frame.image, frame.time_s).tags, elapsed_s)
            self._opacity = min(max(self._opacity + (elapsed_s if seen else -elapsed_s) / FADE_S, 0.0), 1.0)
            self._time_s = frame.time_s
        if self._pattern is None or not self._opacity:
            self._pattern = None
            return None
        return Anchor(self._pattern.pose.matrix, self._pattern.from_elbow_m, self._lens, self._opacity)

    def _follow(self, tags: Mapping[int, Floats], elapsed_s: float) -> bool:
        matrix = self._lens.arrays[0]
        rays = {tag: (corners - matrix[:2, 2]) / matrix[0, 0] for tag, corners in tags.items()}
        stickers = {tag: corners for tag, corners in rays.items() if tag != ANCHOR_ID}
        known = self._pattern.corners_m if self._pattern else {}
        if ANCHOR_ID in rays and ANCHOR_ID not in known:
            self._pattern = _marker(rays[ANCHOR_ID], matrix[0, 0])
        elif ANCHOR_ID not in known and len(stickers) >= max(_LEAST_STICKERS_TO_LEARN, len(known) + 1):
            self._pattern = _stickers(stickers, matrix[0, 0])
        if self._pattern is None:
            return False
        followed = [tag for tag in self._pattern.corners_m if tag in rays]
        if ANCHOR_ID not in followed and len(followed) < _LEAST_STICKERS_TO_FOLLOW:
            return False
        corners_m = np.concatenate([self._pattern.corners_m[tag] for tag in followed])
        if self._pattern.pose.update(corners_m, np.concatenate([rays[tag] for tag in followed]), elapsed_s):
            return True
        # What was known no longer fits, as when stickers are moved. Learn it afresh before the limb blinks.
        self._pattern = None
        return bool(known) and self._follow(tags, elapsed_s)
