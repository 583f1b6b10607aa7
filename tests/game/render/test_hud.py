import math
from contextlib import closing
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from game.render import sketch
from game.render.headless import HeadlessView
from game.render.hud_layout import lay_out
from game.render.lettering import width_of
from game.render.panel_layout import panel_sketch
from game.scene import CameraView, Gauge, Hud, Panel, Scene
from intent.sources.source import Frame

SIZES = [(480, 320), (1280, 720), (800, 1200), (3440, 1440), (3840, 2160)]
LONG = "Drehen Sie Ihre Handfläche langsam nach oben und halten Sie sie ganz ruhig dort"
FULL = Hud(
    "Open and close", "3 of 8", "Open your hand", "Match the pale hand", "Check a sensor.", 0.6, "2",
    (Gauge("Effort", 0.55, (0.45, 0.7)),), (0.2, 0.5, 0.9, 0.4), keys="A and D: close, open\nP: pause",
)  # fmt: skip
WORDY = replace(FULL, title=LONG, counter=LONG, instruction=LONG, hint=LONG, notice=LONG, keys=LONG * 3)
SCALE = Panel("How strong is the pain?", (), tuple(map(str, range(11))), 4, ("None", "The worst"))
RESULT = Panel("Well done", ("7 of 8 completed",), ("Next", "Again"), figure="88", footer="Saved")
CROWDED = Panel(LONG, (LONG,) * 8, tuple(f"Option {number}" for number in range(17)), 13)
CHOICE = Panel("Which hand is this?", options=("Left", "Right"), place="bottom")


def extent(label):
    width = width_of(label.text, label.size_px, label.bold)
    left = label.x - label.align * width
    return left, label.y - label.size_px / 2, left + width, label.y + label.size_px / 2


@pytest.mark.parametrize("size", SIZES)
def test_words_stay_in_the_window_and_off_one_another_at_any_size(view, size):
    sketches = [lay_out(hud, "left", size, with_target=True).sketch for hud in (FULL, WORDY)]
    for each in [*sketches, *(panel_sketch(panel, size) for panel in (SCALE, RESULT, CROWDED, CHOICE))]:
        boxes = [extent(label) for label in each.labels]
        for left, top, right, bottom in boxes:
            assert 0 <= left < right <= size[0] and 0 <= top < bottom <= size[1]
        for one, other in combinations(boxes, 2):
            assert min(one[2], other[2]) <= max(one[0], other[0]) or min(one[3], other[3]) <= max(
                one[1], other[1]
            )


def test_the_hud_and_the_panels_look_as_they_should(picture_of, looks_like):
    huds = [FULL, WORDY, *(Hud(panel=panel) for panel in (SCALE, RESULT, CROWDED, CHOICE))]
    pictures = [picture_of(Scene(hud=hud)) for hud in huds]
    looks_like(np.vstack([np.hstack(pictures[:3]), np.hstack(pictures[3:])]), "hud")


@pytest.mark.parametrize("panel", [SCALE, RESULT, CROWDED, CHOICE])
def test_clicking_on_an_options_words_picks_it(view, panel):
    view.draw(Scene(hud=Hud(panel=panel)))
    (label,) = (
        each for each in panel_sketch(panel, (640, 360)).labels if each.text == panel.options[panel.marked]
    )
    assert view.option_at((label.x, label.y)) == panel.marked
    assert view.option_at((2, 2)) is None
    view.draw(Scene())
    assert view.option_at((label.x, label.y)) is None


def test_the_marked_option_differs_in_more_than_colour(view):
    assert [label.text for label in panel_sketch(SCALE, (640, 360)).labels[1:] if label.bold] == ["4"]


@pytest.mark.parametrize(
    ("ink", "ground"),
    [("INK", "PAPER"), ("SOFT_INK", "PAPER"), ("INK", "TRACK"), ("ACCENT", "PAPER"), ("INK", "NOTICE")],
)
def test_text_meets_the_wcag_contrast_ratio(ink, ground):
    def luminance(name):
        linear = ((np.array(getattr(sketch, name)[:3]) + 0.055) / 1.055) ** 2.4
        return linear @ (0.2126, 0.7152, 0.0722)

    assert (luminance(ground) + 0.05) / (luminance(ink) + 0.05) >= 4.5


def test_the_camera_view_is_mirrored_and_in_its_true_colours(view, picture_of):
    image = np.zeros((480, 640, 3), np.uint8)
    image[:240, :320] = (0, 0, 255)
    hud = Hud(camera=CameraView((640, 480), landmarks=np.full((21, 2), 400.0)))
    box = lay_out(hud, "right", (640, 360), with_target=False).camera_px
    picture = picture_of(Scene(hud=hud), Frame(0.0, image))
    top_left, top_right = (
        picture[int(box.top + 9), int(box.left + share * box.width)] for share in (0.1, 0.9)
    )
    assert (top_left.tolist(), top_right.tolist()) == ([0, 0, 0], [255, 0, 0])


def test_text_is_still_right_after_thousands_of_other_words():
    with closing(HeadlessView((160, 90))) as view:
        pictures = []
        for words in ["Relax", *(f"{number} {LONG}" for number in range(120)), "Relax"]:
            view.draw(Scene(hud=Hud(title=words, instruction=words, hint=words)))
            pictures.append(view.image())
    assert (pictures[0] == pictures[-1]).all()


@pytest.mark.parametrize("words", ["\0", " \n\t", "\u200b", "x" * 100_000, "手 ✋ 🖐 שלום"], ids=range(5))
def test_odd_text_and_numbers_are_drawn_without_harm(picture_of, words):
    hud = Hud(
        words, words, words, words, words, math.nan, words, (Gauge(words, math.inf, (2, -1)),),
        (math.nan,) * 256, panel=Panel(words, (words,), (words,), 5, figure=words), keys=words,
    )  # fmt: skip
    assert picture_of(Scene(hud=hud)).std() > 10
