"""The default method on rendered hands whose angles are known."""

import cv2
import numpy as np
import pytest

from intent.camera.angles import FINGER_JOINTS
from intent.camera.methods import SEEN_ABOVE
from intent.errors import UserError
from intent.hand.joints import JOINT_INDEX, JOINTS
from intent.hand.kinematics import FINGERTIPS, landmarks
from intent.hand.movements import pose_of
from scripts.camera import rooms
from scripts.camera.scenes import HEIGHT_PX, WIDTH_PX, Hand, picture
from scripts.camera.shots import Look, random_look, skin_colour
from tests.hand_camera import FIST, OPEN, POINT, curls_deg, decoder, film, photo, shape, watch


@pytest.fixture(scope="module")
def camera():
    return decoder()


def finger_error_deg(reading, pose):
    return np.abs(reading.pose - pose)[FINGER_JOINTS].mean()


def with_angles(pose, **angles_deg):
    return np.array([angles_deg.get(joint, angle) for joint, angle in zip(JOINTS, pose, strict=True)])


def coloured(colour, **others):
    return Look(skin=tuple(colour), pale=tuple(colour), nail=tuple(colour), **others)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    "pose", [OPEN, FIST, POINT, pose_of({"close": 0.4})], ids=["open", "fist", "point", "half"]
)
def test_a_lone_hand_in_a_photo_is_measured_whichever_side_it_is(camera, pose, side):
    reading = photo(picture(Hand(pose, side)), camera)
    assert reading.signal == "ok"
    assert finger_error_deg(reading, pose) < 12


def test_mirroring_the_picture_swaps_no_angle(camera):
    image = picture(Hand(with_angles(POINT, wrist_dev=-25), roll_deg=30))
    plain, mirrored = photo(image, camera), photo(cv2.flip(image, 1), camera)
    assert np.abs(plain.pose - mirrored.pose).mean() < 5
    assert mirrored.pose[JOINT_INDEX["wrist_dev"]] < -10


def test_straight_fingers_seen_from_the_back_are_not_curled(camera):
    assert curls_deg(photo(picture(Hand(OPEN, roll_deg=180)), camera).pose).max() < 30


@pytest.mark.parametrize("roll_deg", [-40, 0, 50, 180])
def test_fingers_do_not_sink_into_the_palm_in_a_fist(camera, roll_deg):
    pose = photo(picture(Hand(FIST, roll_deg=roll_deg)), camera).pose
    assert curls_deg(pose).min() > 130
    palm_ahead = with_angles(pose, wrist_flex=0, wrist_dev=0, forearm_rot=0)
    assert landmarks(palm_ahead)[FINGERTIPS[1:], 0].max() < -0.012


@pytest.mark.parametrize(
    ("joint", "angle_deg", "roll_deg"),
    [
        ("wrist_flex", 50, 70),
        ("wrist_flex", -50, 70),
        ("wrist_dev", 18, 0),
        ("wrist_dev", -30, 0),
    ],
)
def test_the_wrist_is_measured(camera, joint, angle_deg, roll_deg):
    reading = photo(picture(Hand(with_angles(OPEN, **{joint: angle_deg}), roll_deg=roll_deg)), camera)
    assert reading.pose[JOINT_INDEX[joint]] == pytest.approx(angle_deg, abs=0.4 * abs(angle_deg))
    assert reading.weights[JOINT_INDEX[joint]] >= SEEN_ABOVE


@pytest.mark.parametrize(("joint", "angle_deg"), [("thumb_ip", 65), ("thumb_cmc_flex", 35)])
def test_one_joint_of_the_thumb_bending_alone_shows_at_least_a_third_of_its_movement(
    camera, joint, angle_deg
):
    index = JOINT_INDEX[joint]
    before, after = (
        photo(picture(Hand(pose)), camera) for pose in (OPEN, with_angles(OPEN, **{joint: angle_deg}))
    )
    assert 1 / 3 < (after.pose[index] - before.pose[index]) / (angle_deg - OPEN[index]) < 1.2


@pytest.mark.parametrize(("roll_deg", "turn_deg"), [(0, 90), (50, 40), (130, -40), (180, -90)])
@pytest.mark.parametrize(("side", "missing"), [("left", "right"), ("right", "left")])
def test_a_palm_toward_the_camera_is_pronation_and_its_back_supination(roll_deg, turn_deg, side, missing):
    readings = watch(film((picture(Hand(OPEN, side, roll_deg=roll_deg)), 0.3)), decoder(missing))
    assert readings[-1].pose[JOINT_INDEX["forearm_rot"]] == pytest.approx(turn_deg, abs=18)


def test_the_elbow_is_never_claimed(camera):
    assert photo(picture(Hand(OPEN)), camera).weights[JOINT_INDEX["elbow_flex"]] == 0


def test_joints_hidden_behind_the_hand_are_not_reported_as_seen(camera):
    last_joints = FINGER_JOINTS[1:3, 2]
    assert (photo(picture(Hand(FIST, roll_deg=180)), camera).weights[last_joints] < SEEN_ABOVE).all()
    assert (photo(picture(Hand(OPEN, roll_deg=180)), camera).weights[last_joints] >= SEEN_ABOVE).all()


def test_a_fingertip_outside_the_picture_is_not_reported_as_seen(camera):
    reading = photo(picture(Hand(OPEN))[75:], camera)
    assert reading.weights[JOINT_INDEX["middle_dip"]] < SEEN_ABOVE
    assert reading.weights[JOINT_INDEX["thumb_ip"]] >= SEEN_ABOVE
    assert (reading.signal, camera.status().advice) == ("degraded", "whole_hand")


@pytest.mark.parametrize("tone", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("light", [1.0, 0.25])
def test_every_skin_tone_is_read_in_a_bright_or_a_dim_room(camera, tone, light):
    assert (
        shape(photo(picture(Hand(POINT, look=coloured(skin_colour(tone))), light=light), camera)) == "point"
    )


@pytest.mark.parametrize("seed", [28, 45, 53])
def test_the_darkest_skin_is_found_close_up_in_a_dim_room(camera, seed):
    """In these rooms the palm network finds nothing until the shadows are lifted."""
    random = np.random.default_rng(seed)
    hand = Hand(POINT, look=random_look(random, 1.0))
    image = picture(hand, wall=rooms.room(random, WIDTH_PX, HEIGHT_PX), light=0.25)
    assert shape(photo(image[:, 140:500].copy(), camera)) == "point"


def test_a_very_dark_room_asks_for_light(camera):
    assert photo(picture(Hand(OPEN), light=0.06), camera).signal != "ok"
    assert camera.status().advice == "more_light"


@pytest.mark.parametrize("colour", [(0.05, 0.2, 0.7), (0.85, 0.85, 0.85), (0.02, 0.02, 0.02)])
def test_a_gloved_hand_is_read(camera, colour):
    for pose, name in ((OPEN, "open"), (POINT, "point")):
        assert shape(photo(picture(Hand(pose, look=coloured(colour, markings=0.0))), camera)) == name


def test_a_hand_that_fills_the_photo_is_found(camera):
    assert shape(photo(picture(Hand(OPEN))[30:260, 205:435], camera)) == "open"


def test_a_photo_of_many_megapixels_gives_the_same_angles(camera):
    image = picture(Hand(POINT))
    large = photo(cv2.resize(image, None, fx=7, fy=7), camera)
    assert np.abs(large.pose - photo(image, camera).pose).mean() < 3


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (HEIGHT_PX, WIDTH_PX)])
def test_a_picture_with_no_hand_is_lost(camera, size):
    for seed in range(3):
        reading = photo(rooms.room(np.random.default_rng(seed), *size[::-1]), camera)
        assert (reading.signal, reading.pose) == ("lost", None)


def test_a_hand_that_leaves_is_lost_at_once_and_found_again():
    camera = decoder()
    readings = watch(
        film((picture(Hand(OPEN)), 0.4), (picture(), 0.4), (picture(Hand(FIST, across=0.3)), 0.6)), camera
    )
    assert [shape(reading) for reading in readings[:12]] == 6 * ["open"] + 6 * ["lost"]
    assert shape(readings[-1]) == "fist"
    status = camera.status()
    assert (status.side, status.frame_size) == ("intact", (WIDTH_PX, HEIGHT_PX))
    assert status.rate_hz == pytest.approx(15)
    assert status.landmarks[0, 0] == pytest.approx(0.3 * WIDTH_PX, abs=15)


@pytest.mark.parametrize("pose", [OPEN, pose_of({"close": 0.5}), FIST], ids=["open", "half", "fist"])
def test_a_still_hand_jitters_by_under_a_degree(pose):
    readings = watch(film((picture(Hand(pose)), 3)))
    assert np.std([reading.pose for reading in readings[15:]], axis=0).max() < 1


def test_an_unknown_method_names_the_known_ones():
    with pytest.raises(UserError, match="landmarks or direct"):
        decoder(method="magic")
