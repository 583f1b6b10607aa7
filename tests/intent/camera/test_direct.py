"""`--method direct` on rendered hands whose angles are known."""

import cv2
import numpy as np
import pytest

from intent.camera.angles import FINGER_JOINTS
from intent.camera.direct import DirectMeter
from intent.camera.methods import SEEN_ABOVE
from intent.camera.silhouette import WRIST_AND_FINGERS
from intent.hand.joints import FINGERS
from scripts.camera import rooms
from scripts.camera.poses import random_pose
from scripts.camera.scenes import Hand, picture
from scripts.camera.shots import frontal_shot
from scripts.camera.studio import Studio
from tests.hand_camera import ASSETS, FIST, OPEN, POINT, decoder, film, photo, watch


@pytest.fixture(scope="module")
def direct():
    return decoder(method="direct")


@pytest.fixture(scope="module")
def meter():
    return DirectMeter(ASSETS)


@pytest.fixture(scope="module")
def papers_hands():
    """Renders as the paper made them, from a seed that training never uses, and their pictures."""
    random, studio = np.random.default_rng(2**33), Studio(512)
    renders = [studio.draw(frontal_shot(random, random_pose(random, "paper"))) for _ in range(60)]
    return [(each, rooms.through_webcam(random, each.over(rooms.room(random, 512, 512)))) for each in renders]


def with_fingers(angles_deg):
    pose = OPEN.copy()
    pose[FINGER_JOINTS] = angles_deg
    return pose


def error_deg(reading, pose):
    return np.abs(reading.pose - pose)[FINGER_JOINTS].mean()


def test_the_shipped_network_is_under_5_mb():
    assert (ASSETS / "direct.onnx").stat().st_size < 5_000_000


def test_it_reads_joints_that_each_bend_by_themselves_and_knows_which_it_is_unsure_of(meter, papers_hands):
    looks = [meter.look(image, render.points_px, "right") for render, image in papers_hands]
    truth = np.array([render.shot.pose[FINGER_JOINTS] for render, _ in papers_hands])
    errors = np.abs([look.angles_deg for look in looks] - truth)
    doubts = np.array([look.doubts_deg for look in looks])
    sure = doubts < np.median(doubts)
    assert errors.mean() < 5.5
    assert errors[~sure].mean() > 1.5 * errors[sure].mean()


def test_a_left_hand_reads_as_its_mirror_image_does(meter, papers_hands):
    render, image = papers_hands[0]
    right = meter.look(image, render.points_px, "right")
    left = meter.look(cv2.flip(image, 1), (512, 0) + render.points_px * (-1, 1), "left")
    assert left.angles_deg == pytest.approx(right.angles_deg, abs=1.5)
    assert (512, 0) + left.points_px * (-1, 1) == pytest.approx(right.points_px, abs=2)


def test_it_finds_the_joints_itself_when_the_landmarks_are_off(meter, papers_hands):
    misses_px = []
    for render, image in papers_hands[:10]:
        look = meter.look(image, np.add(render.points_px, (12, -12)), "right")
        misses_px.append(np.linalg.norm(look.points_px - render.points_px, axis=1)[WRIST_AND_FINGERS].mean())
    assert np.median(misses_px) < 5


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("pose", [OPEN, FIST, POINT], ids=["open", "fist", "point"])
def test_it_measures_everyday_hands_of_either_side(direct, pose, side):
    assert error_deg(photo(picture(Hand(pose, side)), direct), pose) < 7


@pytest.mark.parametrize(
    "angles_deg",
    [(5, 5, 60), (5, 70, -5), [(0, 0, 55), (10, 85, 0), (45, 0, 0), (0, 40, 70)]],
    ids=["last joints alone", "middle joints alone", "each finger its own way"],
)
def test_it_measures_hands_that_no_healthy_person_can_make(direct, angles_deg):
    pose = with_fingers(angles_deg)
    assert error_deg(photo(picture(Hand(pose)), direct), pose) < 8


def test_a_still_hand_in_video_is_steady():
    readings = watch(film((picture(Hand(POINT)), 2.0)), decoder(method="direct"))
    assert np.std([reading.pose[FINGER_JOINTS] for reading in readings[10:]], axis=0).mean() < 1


def test_it_claims_only_its_twelve_angles(direct):
    weights = photo(picture(Hand(OPEN)), direct).weights
    assert set(np.flatnonzero(weights)) == set(FINGER_JOINTS.ravel())
    assert weights[FINGER_JOINTS].min() > SEEN_ABOVE


def weights_with_a_card_over(finger, direct):
    image = picture(Hand(OPEN))
    photo(image, direct)
    x, y = direct.status().landmarks[8 + 4 * finger].astype(int)
    image[y - 20 : y + 57, x - 22 : x + 22] = (60, 90, 40)
    return photo(image, direct).weights[FINGER_JOINTS]


@pytest.mark.parametrize("finger", range(4), ids=FINGERS)
def test_a_covered_finger_is_not_reported_as_seen(direct, finger):
    weights = weights_with_a_card_over(finger, direct)
    assert weights[finger, 1:].max() < SEEN_ABOVE < np.delete(weights, finger, axis=0).min()


def test_it_asks_for_the_palm_when_shown_the_back_of_the_hand():
    direct = decoder(method="direct")
    reading = watch(film((picture(Hand(OPEN, roll_deg=180)), 0.3)), direct)[-1]
    assert (reading.signal, direct.status().advice) == ("degraded", "face_palm")
    assert reading.weights.max() < SEEN_ABOVE
