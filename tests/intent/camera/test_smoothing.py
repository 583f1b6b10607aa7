import numpy as np
import pytest

from intent.camera.smoothing import Smoother
from intent.hand.joints import JOINT_INDEX, REST_POSE
from intent.hand.movements import CHANGE_DEG

JOINT = JOINT_INDEX["middle_pip"]


def smoothed(time_s, poses):
    smoother = Smoother()
    return np.array([smoother.smoothed(pose, at_s) for pose, at_s in zip(poses, time_s, strict=True)])


def test_noise_of_two_degrees_on_a_still_hand_is_cut_to_under_one():
    time_s = np.arange(600) / 30
    poses = REST_POSE + np.random.default_rng(0).normal(0, 2, (600, 24))
    assert smoothed(time_s, poses)[30:].std(axis=0).mean() < 1


@pytest.mark.parametrize("rate_hz", [15, 30, 60])
@pytest.mark.parametrize("closing_s", [0.3, 1.0, 2.0])
def test_a_closing_hand_passes_half_way_under_50_ms_late(rate_hz, closing_s):
    time_s = np.arange(0, 4, 1 / rate_hz)
    amounts = (1 - np.cos(np.pi * np.clip((time_s - 1) / closing_s, 0, 1))) / 2
    angles = smoothed(time_s, REST_POSE + amounts[:, None] * CHANGE_DEG["close"])[:, JOINT]
    half_way_s = np.interp(REST_POSE[JOINT] + CHANGE_DEG["close"][JOINT] / 2, angles, time_s)
    assert 0 <= half_way_s - (1 + closing_s / 2) < 0.05


def test_after_a_gap_the_hand_is_where_it_is_seen_and_not_where_it_was():
    poses = [REST_POSE, REST_POSE + 40]
    assert smoothed([0.0, 2.0], poses)[1] == pytest.approx(poses[1])


def test_a_repeated_time_stamp_does_no_harm():
    assert np.isfinite(smoothed([0.0, 0.0, 0.1], [REST_POSE, REST_POSE + 1, REST_POSE])).all()
