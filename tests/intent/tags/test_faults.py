"""Whatever goes wrong in the picture, the hand does not move and the person is told why."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from intent.calibration.cues import Amounts, Labels
from intent.errors import UserError
from intent.messages import Prompt
from intent.simulation.tags import draw_tag
from intent.tags.decoder import TagDecoder
from intent.tags.family import SQUARE
from intent.tags.learner import TagLearner
from intent.tags.lens import Lens
from tests.intent.tags.arms import calibration, decode, frames_of, times


@pytest.fixture(scope="module")
def fist():
    return list(frames_of({"close": np.ones(45)}))


def covered(image):
    return image // 60


def without_tags(image):
    return cv2.medianBlur(image, 41)


def other_family(image):
    image, family = without_tags(image), cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_6X6_50)
    for tag in range(6):
        marker = np.pad(cv2.aruco.generateImageMarker(family, tag, 40), 6, constant_values=255)
        image[150:202, 100 + 70 * tag : 152 + 70 * tag] = marker[..., None]
    return image


def with_a_twin(image):
    image = image.copy()
    draw_tag(image, 3, SQUARE * 20 + [60, 40])
    return image


def spoilt(frames, spoil):
    return [replace(frame, image=spoil(frame.image)) for frame in frames]


FAULTS = [
    (covered, "no_picture", "its cover"),
    (without_tags, "no_tags", "No tags of the tag36h11 family"),
    (other_family, "no_tags", "No tags of the tag36h11 family"),
    (with_a_twin, "duplicate_tag", r"same tag id twice \(id 3\)"),
]


def test_a_good_picture_of_a_fist_closes_the_hand(fist):
    readings, status = decode(fist)
    assert readings[-1].activations["close"] > 0.8
    assert (status.signal, status.advice, status.frame_size, status.rate_hz) == ("ok", "", (640, 360), 15)
    assert sorted(status.tags) == list(range(10))


@pytest.mark.parametrize(("spoil", "advice", "message"), FAULTS)
def test_a_bad_picture_is_lost_in_play_and_explained_in_calibration(fist, spoil, advice, message):
    frames = spoilt(fist[:32], spoil)
    readings, status = decode(frames)
    assert all(reading.signal == "lost" and not reading.activations for reading in readings)
    assert (status.signal, status.advice) == ("lost", advice)

    learner = TagLearner("arm.avi", None, None, None)
    for frame in frames:
        learner.push(frame)
    assert learner.status().advice == advice
    with pytest.raises(UserError, match=message):
        learner.fit(Labels(np.array([0.0, 1.0]), np.array(["rest", "close"])))


def test_the_hand_comes_back_when_the_lens_is_uncovered(fist):
    readings, _ = decode([*fist[:10], *spoilt(fist[10:30], covered), *fist[30:]])
    assert {reading.signal for reading in readings[10:30]} == {"lost"}
    assert readings[-1].activations["close"] > 0.8


def test_another_picture_size_is_lost_live_and_refused_in_a_recording(fist):
    frames = spoilt(fist[:3], lambda image: cv2.resize(image, (960, 540)))
    readings, status = decode(frames, live=True)
    assert ({reading.signal for reading in readings}, status.advice) == ({"lost"}, "picture_changed")
    with pytest.raises(UserError, match=r"960×540.*640×360"):
        decode(frames)


def test_a_camera_file_for_another_shape_of_picture_is_refused(fist):
    with pytest.raises(UserError, match="camera file is for 640×480"):
        TagLearner("arm.avi", None, Lens.guessed(640, 480), None).push(fist[0])


def test_a_prompt_to_move_is_never_evidence():
    decoder = TagDecoder(calibration(), "arm", live=True)
    decoder.prompt(Prompt({"close": 1.0}))
    frames = list(frames_of({"close": np.zeros(20)}))
    assert [decoder.push(frame)[0] for frame in frames] == decode(frames)[0]


@pytest.mark.parametrize(
    ("cues", "message"),
    [
        (Amounts(times(0.5), ("close",), times(0.5)[:, None]), "shorter than arm.avi"),
        (Labels(np.array([0, 0.2, 0.4]), np.array(["rest", "close", "rest"])), "shorter than arm.avi"),
        (Amounts(times(3) + 1e9, ("close",), times(3)[:, None]), "from the start of the video"),
        (Amounts(times(3), ("close",), np.zeros((45, 1))), "never change"),
    ],
)
def test_cues_that_do_not_fit_the_video_are_refused(fist, cues, message):
    learner = TagLearner("arm.avi", None, None, None)
    for frame in fist:
        learner.push(frame)
    with pytest.raises(UserError, match=message):
        learner.fit(cues)
