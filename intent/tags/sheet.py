"""The printed sheet: stickers with their instructions, spare sets, and a board to calibrate a camera with."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon, Rectangle
from matplotlib.path import Path as Outline

from intent.arrays import Image
from intent.output_files import replacing
from intent.tags.family import ANCHOR_ID, ANCHOR_SIZE_M, CELLS, STICKER_IDS, STICKER_SIZE_M, pattern

PAPER_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_AREA_MM = (180.0, 250.0)
"""Inside the margins of both papers."""
_MM_PER_INCH = 25.4
_STICKER_MM, _ANCHOR_MM = 1000 * STICKER_SIZE_M, 1000 * ANCHOR_SIZE_M
_CUT_MM = (21.0, 24.0)
_BOARD_SQUARES, _BOARD_CELLS, _BOARD_SQUARE_MM = (7, 9), 10, 24.0
_GREY, _SKIN = "#6b6b6b", "#f3dcc6"

_STEPS = (
    "Print on matt label paper, or use double-sided tape made for skin.",
    "Tape the page to the table, so that one hand can cut. Or ask for some sets to be cut ahead.",
    "Rest your arm on the table, soft side up, with the skin clean and dry.",
    "Press a sticker's backing to the table with a finger, and lift the number tab with your thumb.",
    "Start with 0 and 1, two fingers below the elbow. Leave a gap, so that no two stickers touch.",
    "Use as many pairs as fit, and at least two. Take a photo, to find the same places next time.",
    "Put the other stickers away: the camera must not see the same number twice.",
)
_WARNING = (
    "Put nothing on broken or unhealed skin. Stickers can cause allergy: take them off if the skin itches\n"
    "or reddens. mirrorhand is research and education software, not a medical device."
)


class _Page:
    """Drawn in millimetres from the top left of the printed area."""

    def __init__(self, paper: str, title: str) -> None:
        width, height = PAPER_MM[paper]
        left, top = (_AREA_MM[0] - width) / 2, (_AREA_MM[1] - height) / 2
        self.figure = Figure((width / _MM_PER_INCH, height / _MM_PER_INCH))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(left, left + width), ylim=(top + height, top))
        self.axes.set_axis_off()
        self.write(0, 4, title, 17, weight="bold")

    def write(self, x: float, y: float, text: str, points: float = 10, **style: Any) -> None:
        self.axes.text(x, y, text, fontsize=points, **{"va": "center", "linespacing": 1.4, **style})

    def ink(self, cells: Image, x: float, y: float, cell_mm: float) -> None:
        """Fill the black cells as one shape, so that no seam shows between them."""
        unit = Outline.unit_rectangle()
        places = np.argwhere(cells == 0)[:, ::-1]
        squares = [Outline((unit.vertices + place) * cell_mm + (x, y), unit.codes) for place in places]
        self.axes.add_patch(PathPatch(Outline.make_compound_path(*squares), fc="black", lw=0, snap=False))

    def tag(
        self, tag_id: int, size_mm: float, x: float, y: float, cut_mm: tuple[float, float], name: str
    ) -> None:
        margin = (cut_mm[0] - size_mm) / 2
        self.axes.add_patch(Rectangle((x, y), *cut_mm, fill=False, ec=_GREY, lw=0.4, ls=(0, (4, 4))))
        self.ink(pattern(tag_id)[1:-1, 1:-1], x + margin, y + margin, size_mm / CELLS)
        self.write(x + cut_mm[0] / 2, y + cut_mm[1] - 1.8, name, 8, ha="center", color=_GREY)

    def sticker_set(self, x: float, y: float) -> None:
        for tag_id in STICKER_IDS:
            left, top = x + _CUT_MM[0] * (tag_id // 2), y + _CUT_MM[1] * (tag_id % 2)
            self.tag(tag_id, _STICKER_MM, left, top, _CUT_MM, str(tag_id))

    def ruler(self, y: float) -> None:
        marks = np.arange(101)
        lengths = np.where(marks % 10 == 0, 4.0, np.where(marks % 5 == 0, 2.8, 1.6))
        self.axes.vlines(marks, y, y + lengths, "black", lw=0.4)
        self.axes.hlines(y, 0, 100, "black", lw=0.6)
        for centimetre in range(11):
            self.write(10 * centimetre, y + 6.2, str(centimetre), 8, ha="center")
        self.write(
            108,
            y + 3.5,
            "This ruler must be 10 cm (3.94 in) long.\nIf not, print at 100%, not “fit to page”.",
        )


def _arm_drawing(page: _Page, y: float) -> None:
    along = np.linspace(0, 1, 60)
    half_width = 15 + 4 * np.sin(np.pi * along**0.6) - 2 * along
    tip = np.linspace(-np.pi / 2, np.pi / 2, 20)
    outline = [
        *zip(8 + 100 * along, y - half_width, strict=True),
        *zip(108 + 13 * np.cos(tip), y + 13 * np.sin(tip), strict=True),
        *zip(8 + 100 * along[::-1], y + half_width[::-1], strict=True),
    ]
    page.axes.add_patch(Polygon(outline, closed=False, fc=_SKIN, ec=_GREY, lw=1))
    page.axes.plot([17, 18.5, 18.5, 17], [y - 10, y - 4, y + 4, y + 10], color=_GREY, lw=0.8)
    page.write(17, y + 22, "elbow", 9, ha="center")
    for tag_id in STICKER_IDS:
        x, row_y = 38 + 16 * (tag_id // 2), y + 14 * (tag_id % 2) - 7
        page.axes.add_patch(Rectangle((x - 5, row_y - 5), 10, 10, fc="white", ec="black", lw=0.8))
        page.write(x, row_y + 0.4, str(tag_id), 11, ha="center", weight="bold")
    page.axes.plot([33, 33, 75, 75], [y + 20, y + 22, y + 22, y + 20], color=_GREY, lw=0.8)
    page.write(54, y + 25, "on a short stump: 0 to 3, or 0 to 5", 9, ha="center")
    page.axes.add_patch(FancyBboxPatch((148, y - 16), 16, 7, "round,pad=1.5", fc="#444444", lw=0))
    page.axes.plot(156, y - 12.5, "o", color="white", ms=11, mew=2.5, mfc="#444444")
    page.write(156, y + 6, "Face the stickers to the\ncamera, 25 to 55 cm away,\nin good light.", ha="center")


def _instructions(paper: str) -> Figure:
    page = _Page(paper, "Forearm stickers")
    page.ruler(14)
    page.write(0, 33, "Cut along the dashes. Keep the white rim.", weight="bold")
    page.sticker_set(0, 38)
    page.tag(ANCHOR_ID, _ANCHOR_MM, 126, 38, (54, 57), "↑ toward the hand ↑")
    page.write(126, 101.5, "Soft side of the stump, 10 cm below\nthe elbow, or 12 cm above it.", 8.5)
    page.write(126, 33, "Only for the AR view", weight="bold")
    page.write(0, 106, "Where they go", 13, weight="bold")
    _arm_drawing(page, 132)
    page.write(0, 171, "Putting them on with one hand", 13, weight="bold")
    for number, step in enumerate(_STEPS, 1):
        page.write(0, 172 + 7.5 * number, f"{number}.", weight="bold")
        page.write(6, 172 + 7.5 * number, step)
    page.write(0, 241, _WARNING, 9)
    return page.figure


def _spares(paper: str) -> Figure:
    page = _Page(paper, "Spare stickers for four more days")
    page.write(0, 13, "Use one set at a time, and keep this page out of the camera's view.")
    for day in range(4):
        page.sticker_set(0, 22 + 57 * day)
    return page.figure


def board_cells() -> Image:
    """Return the ChArUco board's cells, 0 or 255."""
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    board = cv2.aruco.CharucoBoard(_BOARD_SQUARES, 1.0, 6 / _BOARD_CELLS, markers)
    fine = 10
    picture = board.generateImage([squares * _BOARD_CELLS * fine for squares in _BOARD_SQUARES])
    return np.asarray(picture[fine // 2 :: fine, fine // 2 :: fine], np.uint8)


def _board(paper: str) -> Figure:
    page = _Page(paper, "Camera board (optional)")
    page.write(
        0,
        16,
        "Lay this page on a book. Run “mirrorhand tags camera”, and hold it still before the camera,\n"
        "tilted a new way each time.",
    )
    page.ink(
        board_cells(),
        (_AREA_MM[0] - _BOARD_SQUARES[0] * _BOARD_SQUARE_MM) / 2,
        32,
        _BOARD_SQUARE_MM / _BOARD_CELLS,
    )
    return page.figure


def write_sheet(path: Path, paper: str) -> None:
    """Write the three pages as a PDF, for `a4` or `letter` paper."""
    with replacing(path) as scratch, PdfPages(scratch, metadata={"Title": "mirrorhand stickers"}) as pages:
        for page in (_instructions, _spares, _board):
            pages.savefig(page(paper))
