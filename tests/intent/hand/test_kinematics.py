import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from intent.hand.joints import FINGERS, GREATEST_DEG, JOINT_INDEX, LEAST_DEG, REST_POSE, pose_with
from intent.hand.kinematics import FINGERTIPS, KNUCKLES, bone_transforms, landmarks, pose_from_landmarks
from intent.hand.movements import pose_of
from intent.hand.skeleton import BONES, SHOULDER_TILT_DEG

POSES = np.random.default_rng(0).uniform(LEAST_DEG, GREATEST_DEG, (200, 24))
X, Y, Z = range(3)


def angle_between_deg(first, second):
    return np.degrees(np.arccos(first @ second / np.linalg.norm(first) / np.linalg.norm(second)))


def test_the_resting_arm_lies_along_minus_z_with_its_thumb_up_and_is_an_adults_size():
    points = landmarks(REST_POSE)
    assert points[0] == pytest.approx([0, 0, 0], abs=1e-12)
    assert points[4, Y] > points[5, Y] > points[17, Y]
    assert -0.195 < points[12, Z] < -0.165


@pytest.mark.parametrize(
    ("movement", "landmark", "axis", "sign"),
    [
        ("wrist_flexion", 9, X, -1),
        ("wrist_extension", 9, X, +1),
        ("radial_deviation", 9, Y, +1),
        ("ulnar_deviation", 9, Y, -1),
        ("pronation", 5, X, -1),
        ("supination", 5, X, +1),
        ("elbow_flexion", 0, Y, +1),
        ("elbow_extension", 0, Y, -1),
        ("thumb_abduction", 4, X, -1),
        ("thumb_adduction", 4, X, +1),
        ("thumb_rotation", 4, Y, -1),
        ("thumb_up", 4, Y, +1),
        ("ring_flexion", 16, Z, +1),
        ("ring_extension", 16, X, +1),
    ],
)
def test_each_movement_goes_the_way_that_anatomy_names(movement, landmark, axis, sign):
    moved_m = landmarks(pose_of({movement: 1})) - landmarks(REST_POSE)
    assert sign * moved_m[landmark, axis] > 0.015


@pytest.mark.parametrize(("finger", "knuckle"), list(zip(FINGERS, KNUCKLES, strict=True)))
def test_finger_angles_are_those_that_a_protractor_would_read(finger, knuckle):
    points = landmarks(
        pose_with({f"{finger}_mcp": 50, f"{finger}_abd": 12, f"{finger}_pip": 70, f"{finger}_dip": 30})
    )
    first, second, third = np.diff(points[knuckle : knuckle + 4], axis=0)
    ray = points[knuckle] / np.linalg.norm(points[knuckle])
    assert np.degrees(np.arctan2(-first[X], first @ ray)) == pytest.approx(50)
    assert angle_between_deg(first, second) == pytest.approx(70)
    assert angle_between_deg(second, third) == pytest.approx(30)


def test_the_plain_bone_data_is_enough_to_pose_the_arm_in_another_program():
    pose, turns, origins = POSES[0], {None: Rotation.identity()}, {None: np.zeros(3)}
    for bone, transform in zip(BONES, bone_transforms(pose), strict=True):
        origins[bone.name] = origins[bone.parent] + turns[bone.parent].apply(bone.offset_m)
        turn = (
            turns[bone.parent] if bone.parent else Rotation.from_euler("x", SHOULDER_TILT_DEG, degrees=True)
        )
        for joint, axis, share in bone.turns:
            turn = turn * Rotation.from_rotvec(
                np.multiply(axis, share * pose[JOINT_INDEX[joint]]), degrees=True
            )
        turns[bone.name] = turn
        assert transform[:3, :3] == pytest.approx(turn.as_matrix())
        assert transform[:3, 3] == pytest.approx(origins[bone.name])


def test_many_poses_at_once_give_what_each_gives_alone():
    assert landmarks(POSES[:5]) == pytest.approx(np.array([landmarks(pose) for pose in POSES[:5]]))


@pytest.mark.parametrize("side", ["right", "left"])
def test_the_angles_are_recovered_from_a_hand_of_any_size_held_any_way(side):
    points = landmarks(POSES) * (1 if side == "right" else -1, 1, 1)
    held = 870 * points @ Rotation.from_euler("xyz", (40, -110, 75), degrees=True).as_matrix() + (5, -3, 9)
    recovered = pose_from_landmarks(held, side)
    assert recovered[:, :20] == pytest.approx(POSES[:, :20], abs=1e-6)
    assert (recovered[:, 20:] == REST_POSE[20:]).all()


def test_landmarks_that_all_coincide_give_numbers_and_no_warning():
    assert np.isfinite(pose_from_landmarks(np.zeros((21, 3)), "right")).all()


def test_an_open_hand_is_spread_wider_than_a_resting_one():
    def spans_m(pose):
        return np.linalg.norm(np.diff(landmarks(pose)[list(FINGERTIPS)], axis=0), axis=1)

    assert (spans_m(pose_of({"open": 1})) > spans_m(REST_POSE) + 0.004).all()
