from dataclasses import replace

import numpy as np
import pytest

from intent.errors import UserError
from tests.intent.emg.forearm import FINGERS, FOUR, MUSCLES, Forearm, mean_effort, rounds

NEXT_DAY = {"turn": 3.5 / 8, "gains": np.array([0.5, 0.4, 0.7, 0.5, 0.35, 0.6, 0.5, 0.45])}


def refresh(arm, section, movements=FOUR):
    return arm.learn(*arm.perform(rounds(movements, 1, 1.5, 1.0), late_s=0.3), earlier=section)


@pytest.mark.parametrize("kind", ["pattern", "envelope", "synergy"])
def test_ten_seconds_mend_an_armband_put_on_far_round_and_loosely(calibrated, kind):
    arm, section = calibrated(kind)
    today, steps = replace(arm, seed=1, **NEXT_DAY), rounds(count=1)
    assert today.share_right(section, steps) < 0.8
    renewed = refresh(today, section)
    assert replace(today, seed=2).share_right(renewed, steps) > 0.95
    assert mean_effort(replace(today, seed=2).decode(renewed, steps)[1], "close") > 0.75


def test_movements_left_out_of_the_refresh_are_mended_too():
    arm = Forearm()
    today = replace(arm, seed=1, **NEXT_DAY)
    renewed = refresh(today, arm.calibrate(tuple(MUSCLES)))
    assert replace(today, seed=2).share_right(renewed, rounds(("pronation", "supination"), 1)) > 0.95


def test_a_refresh_with_no_rest_in_it_still_works(calibrated):
    arm, section = calibrated("pattern")
    today = replace(arm, seed=1, **NEXT_DAY)
    renewed = today.learn(*today.perform([(movement, 2.0) for movement in FOUR]), earlier=section)
    assert replace(today, seed=2).share_right(renewed, rounds(count=1)) > 0.95


def test_refreshing_day_after_day_does_not_wear_the_model_out(calibrated):
    arm, section = calibrated("pattern")
    for day in range(1, 13):
        today = replace(arm, seed=day, turn=0.37 * day, gains=1.5 ** (day % 3 - 1))
        section = refresh(today, section)
    assert replace(today, seed=99).share_right(section, rounds(count=1)) > 0.97


def test_finger_regression_is_refreshed_by_plain_prompts(calibrated):
    arm, section = calibrated("proportional")
    today = replace(arm, seed=1, turn=0.125, gains=0.5)
    _, bent = today.decode(refresh(today, section, tuple(FINGERS)), rounds(("ring_flexion",), 1))
    assert mean_effort(bent, "ring_flexion") > 0.75
    assert mean_effort(bent, "index_flexion") < 0.15


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"muscles": {}}, "none of the calibrated movements"),
        ({"envelope": True}, "between raw and smoothed"),
        ({"gains": np.arange(8) != 2}, "Channel ch3 gives no signal"),
    ],
)
def test_a_refresh_that_would_spoil_the_model_is_refused(calibrated, change, message):
    arm, section = calibrated("pattern")
    with pytest.raises(UserError, match=message):
        refresh(replace(arm, **change), section)
