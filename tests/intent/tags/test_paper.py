from dataclasses import replace

import cv2
import numpy as np
import pytest

from intent.simulation.tags import Setting
from intent.tags.family import SQUARE
from intent.tags.learner import learn_as_the_paper
from intent.tags.lens import Lens
from intent.tags.paper import pose_features, tag_pose
from intent.tags.take import Take
from tests.intent.tags.arms import read, take_of, times, waves

LENS = Lens.guessed(1280, 720)


def seen_at(turn, position_m):
    square_m = np.column_stack([SQUARE * LENS.tag_size_m / 2, np.zeros(4)])
    return cv2.projectPoints(square_m, np.array(turn, float), np.array(position_m), *LENS.arrays)[0].reshape(
        4, 2
    )


@pytest.mark.parametrize(
    ("turn", "angles"), [((0, 0, 0.3), (0.3, 0, 0)), ((0, 0.4, 0), (0, 0.4, 0)), ((0.5, 0, 0), (0, 0, 0.5))]
)
def test_a_tags_pose_is_in_metres_and_radians(turn, angles):
    position_m = (0.02, -0.01, 0.25)
    assert tag_pose(seen_at(turn, position_m), LENS) == pytest.approx([*position_m, *angles], abs=2e-3)


@pytest.mark.parametrize(("frequency_hz", "passed"), [(0.1, 1.0), (0.5, 0.5), (3.0, 0.0)])
def test_the_band_is_a_second_order_butterworth_up_to_half_a_hertz(frequency_hz, passed):
    time_s = times(100)
    corners = np.array(
        [[seen_at((0.4, 0, 0), (x, 0, 0.25))] for x in 0.001 * np.cos(2 * np.pi * frequency_hz * time_s)]
    )
    x_m = pose_features(Take(time_s, (0,), corners, LENS), causal=False)[300:-300, 0]
    assert x_m.std() * np.sqrt(2) / 0.001 == pytest.approx(passed, abs=0.03)


@pytest.mark.parametrize("method", ["ridge", "rff"])
def test_the_papers_methods_follow_a_strapped_arm_at_any_frame_rate(method):
    cues, amounts = waves(("close", "index_flexion"), rounds=5)
    section = learn_as_the_paper(take_of(amounts, Setting(sway=0)), cues, method)
    take = take_of(amounts, Setting(sway=0, take=1))
    slower = replace(take, time_s=take.time_s[::2], corners=take.corners[::2])
    assert section.check.working == ("close", "index_flexion")
    assert np.corrcoef(read(section, take)[:, 0], amounts["close"])[0, 1] > 0.6
    assert np.corrcoef(read(section, slower)[:, 0], amounts["close"][::2])[0, 1] > 0.6
