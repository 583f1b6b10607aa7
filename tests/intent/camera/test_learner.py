"""The optional open-and-fist calibration."""

import cv2
import numpy as np
import pytest

from intent.calibration.cues import Amounts, Labels
from intent.engine.kinds import kind_named
from intent.errors import UserError
from intent.hand.movements import pose_of
from intent.learning.model import Model
from intent.learning.model_file import load_model, save_model
from scripts.camera.scenes import Hand, picture
from tests.hand_camera import FIST, OPEN, POINT, curls_deg, decoder, film, options, photo, shape, watch

STIFF_OPEN, STIFF_FIST = pose_of({"close": 0.1}), pose_of({"close": 0.8})
OPEN_THEN_FIST = Labels(np.array([0.0, 0.6]), np.array(["Hand Open", "fist"]))


def calibrated(first, second, cues=OPEN_THEN_FIST):
    learner = kind_named("camera").learner(None, options(), None)
    for frame in film((first, 0.6), (second, 0.6)):
        learner.push(frame)
    return Model({"camera": learner.fit(cues)})


def test_a_stiff_hand_opens_and_closes_the_virtual_one_fully(tmp_path):
    opened, fist = picture(Hand(STIFF_OPEN)), picture(Hand(STIFF_FIST))
    save_model(calibrated(opened, fist), tmp_path / "hand.model")
    model = load_model(tmp_path / "hand.model")
    assert model.sections["camera"].check.working == ("Hand Open", "fist")
    camera = decoder(model=model)
    assert curls_deg(photo(opened, camera).pose) == pytest.approx(curls_deg(OPEN), abs=20)
    assert curls_deg(photo(fist, camera).pose) == pytest.approx(curls_deg(FIST), abs=30)


def test_it_remembers_a_mirrored_picture_so_a_therapists_hand_is_not_taken_from_the_start():
    model = calibrated(*(cv2.flip(picture(Hand(pose)), 1) for pose in (OPEN, FIST)))
    both = cv2.flip(picture(Hand(POINT, "left", across=0.3), Hand(OPEN, "right", across=0.7)), 1)
    assert {shape(reading) for reading in watch(film((both, 1)), decoder(model=model))} == {"point"}


@pytest.mark.parametrize("hands", [(), (Hand(OPEN),)], ids=["no hand", "no fist"])
def test_a_failed_calibration_says_so_and_changes_no_angle(hands):
    model = calibrated(picture(*hands), picture(*hands))
    assert model.sections["camera"].check.weak == ("Hand Open", "fist")
    image = picture(Hand(POINT))
    assert photo(image, decoder(model=model)).pose == pytest.approx(photo(image).pose)


@pytest.mark.parametrize(
    "cues",
    [
        Labels(np.array([0.0, 0.6]), np.array(["rest", "pinch"])),
        Amounts(np.zeros(1), ("pinch",), np.ones((1, 1))),
    ],
)
def test_cues_meant_for_another_input_change_no_angle(cues):
    image = picture(Hand(POINT))
    model = calibrated(picture(Hand(OPEN)), image, cues)
    assert model.sections["camera"].check.working == ("pinch",)
    assert photo(image, decoder(model=model)).pose == pytest.approx(photo(image).pose)


def test_a_calibration_is_not_applied_to_another_method():
    with pytest.raises(UserError, match="calibrated by the method landmarks"):
        decoder(method="direct", model=calibrated(picture(), picture()))
