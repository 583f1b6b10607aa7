"""Lays out the card for a question, a pause or a result."""

from functools import lru_cache

from game.render.opengl import Size
from game.render.sketch import ACCENT, INK, PAPER, SOFT_INK, TRACK, Box, Sketch, Type
from game.scene import Panel

_TITLE = Type(38, bold=True)
_FIGURE = Type(92, bold=True, paint=ACCENT)
_BODY = Type(27)
_OPTION = Type(28)
_FOOTER = Type(21, paint=SOFT_INK)

_PADDING, _GAP = 34, 10
_OPTION_HEIGHT, _ROW_HEIGHT = 58, 70
_WIDEST_IN_A_ROW = 330
_MOST_OPTIONS_IN_A_COLUMN = 6
_KEYS_LINE = 58
"""Room is left under a card for the line that names the keys."""
_ZOOMS = (1.0, 0.9, 0.8, 0.72, 0.66, 0.6, 0.5, 0.4)


def _option(sketch: Sketch, panel: Panel, number: int, box: Box) -> None:
    """The marked option differs in outline and weight as well as in colour."""
    marked = number == panel.marked
    if marked:
        sketch.shape(box.grown(5), INK, 19, stroke=2.5)
    sketch.shape(box, ACCENT if marked else TRACK, 14)
    style = _OPTION._replace(bold=marked, paint=PAPER if marked else INK)
    sketch.write_in(box.grown(-8), panel.options[number], style, most_lines=2)
    sketch.options[number] = sketch.in_pixels(box.grown(_GAP / 2))


def _row(sketch: Sketch, panel: Panel, area: Box) -> None:
    pitch = (area.width + _GAP) / len(panel.options)
    if not panel.ends:
        pitch = min(pitch, _WIDEST_IN_A_ROW)
    left = area.centre[0] - (pitch * len(panel.options) - _GAP) / 2
    for number in range(len(panel.options)):
        _option(sketch, panel, number, Box(left + number * pitch, area.top, pitch - _GAP, _ROW_HEIGHT))
    if panel.ends:
        for align, words in enumerate(panel.ends):
            style = _BODY._replace(size=24)
            lines = sketch.wrap(words, style, area.width / 2 - _GAP)
            sketch.write(lines, style, area.left + align * area.width, area.top + _ROW_HEIGHT + 14, align)


def _column(sketch: Sketch, panel: Panel, area: Box) -> None:
    """A long list is shown a page at a time, with arrows where there is more."""
    first = panel.marked - panel.marked % _MOST_OPTIONS_IN_A_COLUMN
    shown = range(len(panel.options))[first : first + _MOST_OPTIONS_IN_A_COLUMN]
    for row, number in enumerate(shown):
        top = area.top + row * (_OPTION_HEIGHT + _GAP)
        _option(sketch, panel, number, Box(area.left + 40, top, area.width - 80, _OPTION_HEIGHT))
    right = area.left + area.width - 12
    if shown.start > 0:
        sketch.write(("▲",), _FOOTER, right, area.top + 14)
    if shown.stop < len(panel.options):
        sketch.write(("▼",), _FOOTER, right, area.top + area.height - 42)


def _lay_out(sketch: Sketch, panel: Panel, zoom: float) -> bool:
    """Add the panel, and return whether it fits."""
    at_bottom = panel.place == "bottom"
    in_a_row = at_bottom or panel.ends is not None
    padding = 20 if at_bottom else _PADDING
    width = min((1040 if panel.ends else 800) / zoom, sketch.width - 48) - 2 * padding
    texts = [
        (panel.title, _TITLE._replace(size=30) if at_bottom else _TITLE, 3, 12),
        (panel.figure, sketch.fitted(panel.figure, _FIGURE, width), 1, 4),
        *((line, _BODY, 8, 7) for line in panel.lines),
    ]
    blocks = [
        (sketch.balance(text, style, width, most), style, gap) for text, style, most, gap in texts if text
    ]
    footer = sketch.wrap(panel.footer, _FOOTER, width, 4)

    rows = min(len(panel.options), _MOST_OPTIONS_IN_A_COLUMN)
    options_height = rows * (_OPTION_HEIGHT + _GAP) - _GAP
    if in_a_row:
        options_height = _ROW_HEIGHT + (46 if panel.ends else 0)
    options_gap = 10 if at_bottom else 16
    height = sum(len(lines) * style.line_height + gap for lines, style, gap in blocks) + 2 * padding
    height += options_gap + options_height if panel.options else -8
    height += 18 + len(footer) * _FOOTER.line_height if footer else 0

    spare = sketch.height - _KEYS_LINE - height
    top = spare if at_bottom else max(12, min(spare, (sketch.height - height) / 2))
    left = (sketch.width - width) / 2
    sketch.card(Box(left - padding, top, width + 2 * padding, height), radius=28)
    top += padding
    for lines, style, gap in blocks:
        top = sketch.write(lines, style, sketch.width / 2, top) + gap
    if panel.options:
        (_row if in_a_row else _column)(sketch, panel, Box(left, top + options_gap, width, options_height))
        top += options_gap + options_height + 8
    sketch.write(footer, _FOOTER, sketch.width / 2, top + 10)
    return spare >= 12


@lru_cache(maxsize=4)
def panel_sketch(panel: Panel, size: Size) -> Sketch:
    """Return the panel in the largest type at which it fits."""
    for zoom in _ZOOMS:
        if _lay_out(sketch := Sketch.filling(size, zoom), panel, zoom):
            break
    return sketch
