"""Calibrating a camera from several views of a board."""

import math
from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np

from intent.errors import UserError
from intent.sources.source import Frame
from intent.tags.boards import BoardFinder, BoardView
from intent.tags.finder import grey_of
from intent.tags.lens import Lens

LEAST_VIEWS = 3
ENOUGH_VIEWS = 15
_MOST_VIEWS = 60
_LOOKING_S = 0.3
_NEW_VIEW = 0.03
"""How far the board's outline must move, in picture widths, for a picture to add something."""
_STILL = 0.015
_SIZE_SLACK_PX = 2
_STRAY_VIEW = 3.0
_WORST_ERROR_WIDTHS = 0.003
_WORST_DOUBT = 0.05
_LEAST_TILT_RAD = math.radians(8)


@dataclass(frozen=True)
class Calibrated:
    lens: Lens
    views: int
    error_px: float
    """The root-mean-square distance of the corners from where the lens puts them."""
    focal_doubt: float
    """The focal length's standard error, as a share of it."""


def _apart(one: BoardView, other: BoardView, width: int) -> float:
    """Compare outlines, since a chessboard's corners may be numbered from either end."""
    diagonals = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    outlines = [view.pixels[(view.pixels @ diagonals).argmax(axis=0)] for view in (one, other)]
    return float(np.linalg.norm(outlines[0] - outlines[1], axis=1).max()) / width


class LensCalibration:
    """Keeps the pictures in which the board has come to a new place."""

    def __init__(self, name: str, live: bool) -> None:
        self.latest: BoardView | None = None
        self._name, self._live = name, live
        self._finder = BoardFinder()
        self._by_size: dict[tuple[int, int], list[BoardView]] = defaultdict(list)
        self._looked_s = -math.inf

    @property
    def views(self) -> int:
        return max(map(len, self._by_size.values()), default=0)

    def push(self, frame: Frame) -> None:
        if self.views >= _MOST_VIEWS or frame.time_s - self._looked_s < _LOOKING_S:
            return
        self._looked_s = frame.time_s
        before, self.latest = self.latest, self._finder.find(grey_of(frame.image))
        if self.latest is None:
            return
        size = (frame.image.shape[1], frame.image.shape[0])
        size = next((known for known in self._by_size if math.dist(known, size) <= _SIZE_SLACK_PX), size)
        still = not self._live or (before is not None and _apart(before, self.latest, size[0]) < _STILL)
        new = all(_apart(view, self.latest, size[0]) > _NEW_VIEW for view in self._by_size[size])
        if still and new:
            self._by_size[size].append(self.latest)

    def result(self) -> Calibrated:
        """Calibrate for the commonest picture size. Raises `UserError` if the views are too poor."""
        if self.views < LEAST_VIEWS:
            raise UserError(
                f"A chessboard or ChArUco board was found in {self.views} different views of {self._name}, "
                f"and at least {LEAST_VIEWS} are needed. "
                "Show the board from `mirrorhand tags sheet`, flat, at ten angles."
            )
        size, views = max(self._by_size.items(), key=lambda item: len(item[1]))
        try:
            calibrated, errors_px, tilt_rad = _fit(size, views)
            # A board that was misread bends the whole fit, so such views go one at a time.
            while len(views) > LEAST_VIEWS and max(errors_px) > _STRAY_VIEW * np.median(errors_px):
                views = [
                    view for view, error_px in zip(views, errors_px, strict=True) if error_px < max(errors_px)
                ]
                calibrated, errors_px, tilt_rad = _fit(size, views)
        except cv2.error:
            raise self._vague() from None
        if not (calibrated.focal_doubt < _WORST_DOUBT and tilt_rad > _LEAST_TILT_RAD):
            raise self._vague()
        if calibrated.error_px > _WORST_ERROR_WIDTHS * max(size):
            raise UserError(
                f"No one lens fits the views of {self._name}. Keep the board flat, and do not zoom."
            )
        return calibrated

    def _vague(self) -> UserError:
        return UserError(f"The views of {self._name} are too alike. Tilt the board left, right, up and down.")


def _fit(size: tuple[int, int], views: list[BoardView]) -> tuple[Calibrated, list[float], float]:
    """Also return each view's error, and the board's greatest tilt from facing the camera."""
    error_px, matrix, distortion, turns, _, doubts, _, errors_px = cv2.calibrateCameraExtended(
        [view.squares.astype(np.float32) for view in views],
        [view.pixels.astype(np.float32) for view in views],
        size,
        np.eye(3),
        np.zeros(5),
    )
    tilt_rad = math.acos(min(1.0, *(abs(cv2.Rodrigues(turn)[0][2, 2]) for turn in turns)))
    lens = Lens(*size, matrix.tolist(), distortion.ravel().tolist())
    doubt = float(doubts.ravel()[0] / abs(matrix[0, 0]))
    return Calibrated(lens, len(views), error_px, doubt), errors_px.ravel().tolist(), tilt_rad
