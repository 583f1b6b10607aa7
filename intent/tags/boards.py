"""Finding a chessboard or a ChArUco board in a picture, without being told its size."""

from dataclasses import dataclass

import cv2
import numpy as np

from intent.arrays import Floats, Image

LEAST_CORNERS = 12
_LEAST_MARKERS = 6
_COLUMNS = range(3, 25)
_ROWS = 24
"""Even, and more than a board has: only rows that are seen count."""
_WORST_FIT_SQUARES = 0.2
_SEARCH_PX = 1600
_DICTIONARIES = (
    cv2.aruco.DICT_4X4_1000,
    cv2.aruco.DICT_5X5_1000,
    cv2.aruco.DICT_6X6_1000,
    cv2.aruco.DICT_7X7_1000,
    cv2.aruco.DICT_APRILTAG_36h11,
    cv2.aruco.DICT_ARUCO_ORIGINAL,
)
_SUBPIXEL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.01)


@dataclass(frozen=True)
class BoardView:
    squares: Floats
    """(corners, 3) places on the board, in squares."""
    pixels: Floats
    """(corners, 2)."""


def _board(columns: int, dictionary: int, legacy: bool, marker_share: float = 0.5) -> cv2.aruco.CharucoBoard:
    board = cv2.aruco.CharucoBoard(
        (columns, _ROWS), 1.0, marker_share, cv2.aruco.getPredefinedDictionary(dictionary)
    )
    board.setLegacyPattern(legacy)  # Boards from before OpenCV 4.6 may begin with a white square.
    return board


def _markers(grey: Image, dictionary: int) -> tuple[int, list[int], Floats]:
    corners, ids, _ = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(dictionary)).detectMarkers(
        grey
    )
    return dictionary, list(map(int, np.ravel(ids))) if len(corners) else [], np.reshape(corners, (-1, 4, 2))


def _charuco_in(grey: Image) -> cv2.aruco.CharucoBoard | None:
    """Return the ChArUco board whose numbering puts the markers seen on a flat grid."""
    dictionary, ids, corners = max(
        (_markers(grey, each) for each in _DICTIONARIES), key=lambda seen: len(seen[1])
    )
    if len(ids) < _LEAST_MARKERS:
        return None
    fits = []
    for columns, legacy in ((columns, legacy) for columns in _COLUMNS for legacy in (False, True)):
        places = np.mean(_board(columns, dictionary, legacy).getObjPoints(), axis=1)[:, :2]
        on_board = np.array(ids) < len(places)
        if on_board.sum() >= max(_LEAST_MARKERS, len(ids) - 2):
            centres = places[np.array(ids)[on_board]]
            flattening = cv2.findHomography(corners[on_board].mean(axis=1), centres)[0]
            if flattening is not None:
                flat = cv2.perspectiveTransform(corners[on_board], flattening)
                misfit = np.linalg.norm(flat.mean(axis=1) - centres, axis=1).mean()
                fits.append(
                    (misfit, columns, legacy, np.linalg.norm(flat - np.roll(flat, 1, axis=1), axis=-1).mean())
                )
    misfit, columns, legacy, marker_share = min(fits, default=(np.inf, 0, False, 0.0))
    fitting = misfit < _WORST_FIT_SQUARES and 0 < marker_share < 1
    return _board(columns, dictionary, legacy, float(marker_share)) if fitting else None


def _charuco_view(grey: Image, board: cv2.aruco.CharucoBoard) -> BoardView | None:
    pixels, ids, _, _ = cv2.aruco.CharucoDetector(board).detectBoard(grey)
    if ids is None or len(ids) < LEAST_CORNERS or board.checkCharucoCornersCollinear(ids):
        return None
    return BoardView(
        np.array(board.getChessboardCorners(), float)[ids.astype(int).ravel()], np.reshape(pixels, (-1, 2))
    )


def _chessboard_view(grey: Image) -> BoardView | None:
    """A board that runs off the picture's edge gives the part that is seen."""
    found, pixels, grid = cv2.findChessboardCornersSBWithMeta(grey, (4, 3), cv2.CALIB_CB_LARGER)
    if not found:
        return None
    rows, columns = np.indices(grid.shape[:2], float).reshape(2, -1)
    return BoardView(np.column_stack([columns, rows, np.zeros(len(rows))]), np.reshape(pixels, (-1, 2)))


class BoardFinder:
    """Works out the kind of board from the first pictures that show one."""

    def __init__(self) -> None:
        self._charuco: cv2.aruco.CharucoBoard | None = None

    def find(self, grey: Image) -> BoardView | None:
        shrink = -(-max(grey.shape) // _SEARCH_PX)
        if min(grey.shape) < LEAST_CORNERS * shrink:
            return None
        small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA).astype(
            np.uint8
        )
        board = self._charuco or _charuco_in(small)
        view = _charuco_view(small, board) if board else _chessboard_view(small)
        if view is None:
            return None
        self._charuco = board
        pixels = ((view.pixels + 0.5) * shrink - 0.5).astype(np.float32)
        if shrink > 1:
            cv2.cornerSubPix(grey, pixels, (3 * shrink, 3 * shrink), (-1, -1), _SUBPIXEL)
        return BoardView(view.squares, pixels.astype(np.float64))
