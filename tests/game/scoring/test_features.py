from dataclasses import replace

import numpy as np
import pytest

from game.scoring.features import Feature, amounts, features_of
from game.scoring.smoothness import log_dimensionless_jerk, spectral_arc_length
from game.scoring.trial import Trial
from tests.game.scoring.movers import ramp, reach

BELL = np.exp(-5 * np.arange(-1, 1, 0.01) ** 2)[:, None]


def measured(trial):
    return amounts(features_of(trial).values)


def test_smoothness_matches_the_check_values_of_its_authors():
    assert spectral_arc_length(BELL, 100.0) == pytest.approx([-1.41403], abs=1e-5)
    assert log_dimensionless_jerk(BELL, 100.0, 2.0) == pytest.approx([-5.81636], abs=1e-5)


@pytest.mark.parametrize("rate_hz", [15, 30, 100, 1000])
def test_a_minimum_jerk_reach_has_its_textbook_features_at_any_rate(rate_hz):
    time_s = np.arange(0, 6, 1 / rate_hz)
    found = measured(Trial("", "", "", time_s, ("elbow",), 10 + 80 * ramp((time_s[:, None] - 1) / 4)))[:, 0]
    assert found[Feature.RANGE] == pytest.approx(80, abs=0.1)
    assert found[Feature.PEAK_SPEED] == pytest.approx(1.875 * 80 / 4, rel=0.02)
    assert found[Feature.MOVING_TIME] == pytest.approx(0.7 * 4, rel=0.06)
    assert found[Feature.TREMOR] < 0.05


def test_waiting_before_and_after_adds_no_moving_time():
    prompt, late = (measured(reach(wait_s=wait_s, noise_deg=0.5)) for wait_s in (0.7, 8.0))
    assert late[Feature.MOVING_TIME, 1] == pytest.approx(prompt[Feature.MOVING_TIME, 1], rel=0.1)


def test_an_angle_that_wraps_at_180_degrees_is_one_movement():
    trial = reach()
    wrapped = replace(trial, angles_deg=(trial.angles_deg + 150 + 180) % 360 - 180)
    assert measured(wrapped)[Feature.RANGE] == pytest.approx(measured(trial)[Feature.RANGE])


@pytest.mark.parametrize("dropout", [np.nan, 0.0])
def test_a_short_dropout_is_bridged_and_a_long_one_loses_the_joint(dropout):
    trial = reach()
    angles = trial.angles_deg.copy()
    angles[40:46, 1] = angles[40:90, 2] = dropout
    ranges = measured(replace(trial, angles_deg=angles))[Feature.RANGE]
    assert ranges[1] == pytest.approx(np.ptp(trial.angles_deg[:, 1]), rel=0.05)
    assert np.isnan(ranges[2])


def test_a_joint_that_rests_at_exactly_zero_has_not_dropped_out():
    time_s = np.arange(0, 3, 0.05)
    trial = Trial("", "", "", time_s, ("wrist",), 60 * ramp(time_s[:, None] - 1))
    assert measured(trial)[Feature.RANGE] == pytest.approx([60], abs=0.1)
