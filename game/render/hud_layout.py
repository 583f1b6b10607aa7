"""Lays out what is shown around the hand: words at the top, and meters on the side that is free."""

from dataclasses import dataclass

import numpy as np

from game.render.opengl import Size
from game.render.sketch import ACCENT, BAND, INK, NOTICE, PAPER, SOFT_INK, TRACK, Box, Sketch, Type
from game.scene import CameraView, Gauge, Hud
from game.words import text
from intent.hand.joints import Side

TARGET_SIDE = 220
_TARGET_TOP = 112
_MARGIN = 20
_CORNER_WIDTH = 270
_RING = 76
_METER_PADDING = 16
_GAUGE_HEIGHT, _MUSCLES_HEIGHT = 66, 64
_CAMERA_WIDTH, _CAMERA_TALLEST = 300, 240

_CORNER = Type(22, bold=True)
_INSTRUCTION = Type(36, bold=True)
_HINT = Type(23, paint=SOFT_INK)
_NOTICE = Type(24)
_KEYS = Type(19, paint=SOFT_INK)

_HAND_BONES = [(0 if tip % 4 == 1 else tip - 1, tip) for tip in range(1, 21)]


@dataclass(frozen=True, slots=True)
class HudLayout:
    sketch: Sketch
    target_px: Box | None = None
    camera_px: Box | None = None
    marks: Sketch | None = None
    """What is drawn over the camera's picture."""


def _share(value: float) -> float:
    return min(value, 1.0) if value > 0 else 0.0


def _corner(sketch: Sketch, words: str, on_right: bool) -> None:
    if lines := sketch.wrap(words, _CORNER, _CORNER_WIDTH - 36, 2):
        width, height = sketch.measure(lines, _CORNER) + 36, len(lines) * _CORNER.line_height + 20
        left = sketch.width - _MARGIN - width if on_right else _MARGIN
        sketch.card(Box(left, _MARGIN, width, height), radius=16)
        sketch.write(lines, _CORNER, left + 18, _MARGIN + 10, align=0)


def _instruction(sketch: Sketch, hud: Hud) -> float:
    """Add the instruction, its hint and its ring, and return the height at which the next thing may start."""
    ring_width = 0 if hud.ring is None else _RING + 18
    room = min(sketch.width - 2 * (_CORNER_WIDTH + _MARGIN + 12), 860) - 52 - ring_width
    style = _INSTRUCTION
    if len(sketch.wrap(hud.instruction, style, room, 2)) > 1:
        style = style._replace(size=30)
    lines, hint = sketch.balance(hud.instruction, style, room, 3), sketch.balance(hud.hint, _HINT, room, 3)
    if not (lines or hint or ring_width):
        return _MARGIN
    text_width = max(sketch.measure(lines, style), sketch.measure(hint, _HINT))
    text_height = len(lines) * style.line_height + len(hint) * _HINT.line_height
    width = text_width + ring_width + (52 if text_width else 10)
    height = max(text_height, _RING if ring_width else 0) + 24
    left = (sketch.width - width) / 2
    sketch.card(Box(left, _MARGIN, width, height), radius=24)
    if hud.ring is not None:
        ring = Box(left + (18 if text_width else 14), _MARGIN + (height - _RING) / 2, _RING, _RING)
        sketch.shape(ring, TRACK, _RING, stroke=10)
        sketch.shape(ring, ACCENT, _RING, stroke=10, share=_share(hud.ring))
        sketch.write_in(ring.grown(-13), hud.ring_text, Type(28, bold=True))
    middle = left + width - 26 - text_width / 2
    sketch.write(
        hint, _HINT, middle, sketch.write(lines, style, middle, _MARGIN + (height - text_height) / 2)
    )
    return _MARGIN + height + 12


def _notice(sketch: Sketch, words: str, top: float) -> None:
    if lines := sketch.balance(words, _NOTICE, 560, 3):
        width, height = sketch.measure(lines, _NOTICE) + 84, len(lines) * _NOTICE.line_height + 22
        left = (sketch.width - width) / 2
        sketch.card(Box(left, top, width, height), radius=18, paint=NOTICE)
        badge = Box(left + 16, top + height / 2 - 16, 32, 32)
        sketch.shape(badge, INK, 16)
        sketch.write_in(badge, "!", Type(22, bold=True, paint=NOTICE))
        sketch.write(lines, _NOTICE, left + 62, top + 11, align=0)


def _keys(sketch: Sketch, words: str) -> float:
    """Add the lines that name the keys, and return the height above which other things must end."""
    bottom = sketch.height - 10
    for line in reversed(words.strip().splitlines()[:2]):
        style = sketch.fitted(line, _KEYS, sketch.width - 80)
        lines = sketch.wrap(line, style, sketch.width - 80)
        width = sketch.measure(lines, style) + 36
        box = Box((sketch.width - width) / 2, bottom - 36, width, 36)
        sketch.shape(box, PAPER, 18)
        sketch.write(lines, style, box.centre[0], box.centre[1] - style.line_height / 2)
        bottom -= 40
    return bottom - 10


def _gauge(sketch: Sketch, gauge: Gauge, left: float, top: float, width: float) -> None:
    style = sketch.fitted(gauge.label, Type(21), width)
    sketch.write(sketch.wrap(gauge.label, style, width), style, left, top, align=0)
    bar = Box(left, top + 36, width, 16)
    sketch.shape(bar, TRACK, 8)
    if gauge.band:
        low, high = map(_share, gauge.band)
        band = Box(left + low * width, bar.top - 6, max(high - low, 0.02) * width, bar.height + 12)
        sketch.shape(band, BAND, 6)
        sketch.shape(band, INK, 6, stroke=2)
    reach = _share(gauge.value) * width
    sketch.shape(bar._replace(width=reach), ACCENT, 8)
    sketch.shape(Box(left + reach - 3, bar.top - 4, 6, bar.height + 8), INK, 3)


def _muscles(sketch: Sketch, levels: tuple[float, ...], area: Box) -> None:
    pitch = area.width / len(levels)
    width = min(0.72 * pitch, 30)
    for number, level in enumerate(levels):
        left, height = area.left + (number + 0.5) * pitch - width / 2, 4 + _share(level) * (area.height - 4)
        sketch.shape(Box(left, area.top, width, area.height), TRACK, 6)
        sketch.shape(Box(left, area.top + area.height - height, width, height), ACCENT, 6)


def _meters(sketch: Sketch, hud: Hud, left: float, bottom: float) -> float:
    """Add the gauges and muscle bars above `bottom`, and return where the next thing above may end."""
    if not (hud.gauges or hud.muscles):
        return bottom
    height = len(hud.gauges) * _GAUGE_HEIGHT + (_MUSCLES_HEIGHT + 6 if hud.muscles else -4) + 26
    sketch.card(Box(left, bottom - height, _CORNER_WIDTH, height))
    left, top, width = left + _METER_PADDING, bottom - height + 12, _CORNER_WIDTH - 2 * _METER_PADDING
    for number, gauge in enumerate(hud.gauges):
        _gauge(sketch, gauge, left, top + number * _GAUGE_HEIGHT, width)
    if hud.muscles:
        _muscles(
            sketch, hud.muscles, Box(left, bottom - _METER_PADDING - _MUSCLES_HEIGHT, width, _MUSCLES_HEIGHT)
        )
    return bottom - height - 14


def _marks(camera: CameraView, box: Box, size: Size) -> Sketch:
    """Outline what is being followed, mirrored as the picture is."""
    marks = Sketch.filling(size)
    zoom = box.width / camera.frame_size[0]
    runs = [np.stack([corners, corners[[1, 2, 3, 0]]], axis=1) for corners in camera.tags.values()]
    if camera.landmarks is not None:
        runs.append(camera.landmarks[_HAND_BONES, :2])
    if runs:
        ends = np.concatenate(runs) * (-zoom, zoom) + (box.left + box.width, box.top)
        for start, end in ends.clip(box[:2], (box.left + box.width, box.top + box.height)).tolist():
            marks.line(start, end, 2.5, BAND)
    return marks


def _target(sketch: Sketch, side: Side) -> Box:
    left = sketch.width - _MARGIN - 8 - TARGET_SIDE if side == "right" else _MARGIN + 8
    box = Box(left, _TARGET_TOP, TARGET_SIDE, TARGET_SIDE)
    sketch.card(box._replace(height=TARGET_SIDE + 30).grown(8), radius=12)
    sketch.write_in(Box(left, _TARGET_TOP + TARGET_SIDE, TARGET_SIDE, 38), text("view.target"), Type(21))
    return sketch.in_pixels(box)


def lay_out(hud: Hud, side: Side, size: Size, with_target: bool) -> HudLayout:
    """Lay out all but the panel."""
    sketch = Sketch.filling(size)
    _corner(sketch, hud.title, on_right=False)
    _corner(sketch, hud.counter, on_right=True)
    _notice(sketch, hud.notice, _instruction(sketch, hud))
    target_px = _target(sketch, side) if with_target else None

    def left_edge(width: float) -> float:
        return _MARGIN if side == "right" else sketch.width - _MARGIN - width

    bottom = _meters(sketch, hud, left_edge(_CORNER_WIDTH), _keys(sketch, hud.keys))
    if hud.camera is None:
        return HudLayout(sketch, target_px)
    frame_width, frame_height = hud.camera.frame_size
    zoom = min(_CAMERA_WIDTH / frame_width, _CAMERA_TALLEST / frame_height)
    width, height = zoom * frame_width, zoom * frame_height
    box = Box(left_edge(width + 16) + 8, bottom - height - 8, width, height)
    sketch.card(box.grown(8), radius=12)
    sketch.shape(box, INK, 0)
    return HudLayout(sketch, target_px, sketch.in_pixels(box), _marks(hud.camera, box, size))
