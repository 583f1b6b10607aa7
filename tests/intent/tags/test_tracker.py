import cv2
import numpy as np
import pytest

from intent.simulation.tags import draw_tag
from intent.tags import tracker
from intent.tags.alignment import WORST_MISFIT, align
from intent.tags.family import SQUARE, pattern
from intent.tags.finder import find_tags, grey_of, survey
from intent.tags.tracker import Tracker
from intent.tags.watcher import advice_on

ROW = {tag: SQUARE * 20 + [100 + 70 * tag, 150] for tag in range(4)}


def picture(tags, shift=(0, 0), grey=150):
    image = np.full((360, 640, 3), grey, np.uint8)
    for tag, corners in tags.items() if isinstance(tags, dict) else tags:
        draw_tag(image, tag, corners + shift)
    return image


def photographed(tag, corners, bend=0.0):
    """Render a tag without the product's drawing: 8 × 8 samples a pixel, blurred and with gamma."""
    y, x = (np.indices((960, 960)) + 0.5) / 8 - 0.5
    to_tag = cv2.getPerspectiveTransform(corners.astype(np.float32), (SQUARE * 4 + 5).astype(np.float32))
    u, v = np.moveaxis(cv2.perspectiveTransform(np.dstack([x, y]), to_tag), -1, 0)
    u = u + bend * (1 - ((v - 5) / 4) ** 2)
    light = 0.04 + 0.7 * pattern(tag)[v.astype(int).clip(0, 9), u.astype(int).clip(0, 9)] / 255
    light = cv2.GaussianBlur(light.reshape(120, 8, 120, 8).mean(axis=(1, 3)), (0, 0), 0.8)
    return np.round(255 * light ** (1 / 2.2)).astype(np.uint8)


QUAD = np.array([[31.3, 28.6], [88.1, 35.2], [84.7, 92.9], [27.4, 83.8]])


def test_corners_are_placed_within_a_twentieth_of_a_pixel_from_a_rough_guess():
    corners, misfits = align(photographed(3, QUAD), [3], QUAD[None] + [2.0, -1.5])
    assert np.abs(corners[0] - QUAD).max() < 0.05
    assert misfits[0] < WORST_MISFIT


def test_a_sticker_curved_round_a_thin_arm_is_still_followed():
    assert 3 in Tracker(range(10)).update(photographed(3, QUAD, bend=0.4), 0.0).tags


def test_another_tag_is_not_taken_for_the_one_expected():
    assert align(photographed(4, QUAD), [3], QUAD[None])[1][0] > WORST_MISFIT


def test_corners_come_in_arucos_order():
    grey = photographed(7, QUAD)
    family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    expected = cv2.aruco.ArucoDetector(family).detectMarkers(grey)[0][0].reshape(4, 2)
    (found,) = survey(grey, thorough=True)
    assert found.id == 7
    assert found.corners == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("shape", [(1, 1), (2, 500), (500, 3), (17, 17)])
def test_a_sliver_of_a_picture_has_no_tags_and_prints_nothing(shape, capfd):
    assert survey(np.zeros(shape, np.uint8), thorough=True) == []
    assert capfd.readouterr() == ("", "")


def test_smooth_motion_is_followed_without_searching(monkeypatch):
    searches = []
    monkeypatch.setattr(tracker, "find_tags", lambda *given: searches.append(1) or find_tags(*given))
    following = Tracker(range(10))
    for frame in range(25):
        shift = np.array([0.2 * frame**2, 0.3 * frame])
        tags = following.update(picture(ROW, shift), frame / 15).tags
    assert np.array(list(tags.values())) == pytest.approx(np.array(list(ROW.values())) + shift, abs=0.1)
    assert len(searches) == 1


@pytest.mark.parametrize("jump_px", [25, 170])
def test_a_jerk_of_the_arm_loses_no_frame(jump_px):
    following = Tracker(range(10))
    following.update(picture(ROW), 0.0)
    tags = following.update(picture(ROW, (0, jump_px)), 0.07).tags
    assert tags[2] == pytest.approx(ROW[2] + [0, jump_px], abs=0.1)


def test_a_fingertip_on_a_corner_hides_that_tag_until_it_leaves():
    following, touched = Tracker(range(10)), picture(ROW)
    cv2.circle(touched, ROW[1][0].astype(int).tolist(), 6, (170, 170, 170), -1)
    seen = [
        list(following.update(image, n / 15).tags)
        for n, image in enumerate([picture(ROW), touched, picture(ROW)])
    ]
    assert seen == [[0, 1, 2, 3], [0, 2, 3], [0, 1, 2, 3]]


def test_a_second_copy_of_a_tag_is_noticed_and_forgotten_when_it_goes():
    following, twice = Tracker(range(10)), picture([*ROW.items(), (2, ROW[2] + [200, 120])])
    following.update(picture(ROW), 0.0)
    assert following.update(twice, 2.1).repeated == {2}
    assert list(following.update(picture(ROW), 2.4).tags) == [0, 1, 2, 3]


def test_tags_that_are_not_wanted_are_ignored():
    assert list(Tracker({1, 3}).update(picture(ROW), 0.0).tags) == [1, 3]


@pytest.mark.parametrize(
    ("image", "advice"),
    [
        (picture(ROW), ""),
        (picture(ROW) // 4, "more_light"),
        (picture({tag: corners * 0.5 for tag, corners in ROW.items()}), "closer"),
        (picture({tag: corners * [1.4, 0.6] for tag, corners in ROW.items()}), "turn_arm"),
        (picture({0: ROW[0]}), "turn_arm"),
        (picture({}, grey=3), "no_picture"),
        (np.tile(np.linspace(0, 255, 640).astype(np.uint8)[:, None], (360, 1, 3)), "no_tags"),
    ],
)
def test_the_person_is_told_how_to_give_a_better_view(image, advice):
    assert advice_on(image, Tracker(range(10)).update(grey_of(image), 0.0).tags) == advice
