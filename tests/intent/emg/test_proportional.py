from dataclasses import replace

import numpy as np
import pytest

from intent.emg.decoder import EmgDecoder
from intent.errors import UserError
from tests.intent.emg.forearm import FINGERS, Forearm, mean_effort, wiggle


def decoded_and_asked(arm, section):
    samples, cues = wiggle(replace(arm, seed=1), 20)
    readings = EmgDecoder(section, arm.rate_hz).push(samples)
    asked = cues.at(np.array([reading.time_s for reading in readings]))
    return readings, asked, np.array([list(reading.values.values()) for reading in readings])


def test_three_fingers_are_followed_at_once(calibrated):
    arm, section = calibrated("proportional")
    _, asked, values = decoded_and_asked(arm, section)
    assert section.check.working == tuple(FINGERS)
    assert (((values - asked) ** 2).mean(axis=0) < 0.15 * asked.var(axis=0)).all()


def test_values_keep_the_cues_unit_while_activations_run_from_0_to_1():
    arm = Forearm(rate_hz=100, envelope=True, muscles=FINGERS)
    samples, cues = wiggle(arm, 80)
    section = arm.learn(samples, replace(cues, values=170 - 90 * cues.values))
    readings, asked, values = decoded_and_asked(arm, section)
    assert np.abs(values - (170 - 90 * asked)).mean() < 10
    activations = [[reading.activations.get(name, 0) for name in FINGERS] for reading in readings]
    assert np.abs(activations - asked).mean() < 0.12


def test_a_held_finger_stays_bent_and_a_relaxed_hand_is_still(calibrated):
    arm, section = calibrated("proportional")
    held, relaxed = replace(arm, seed=1).decode(section, [("index_flexion", 20, 0.6), ("rest", 6)])
    assert mean_effort(held, "index_flexion") == pytest.approx(0.6, abs=0.15)
    assert not any(reading.activations for reading in relaxed)


def test_a_column_that_the_muscles_do_not_explain_is_weak():
    arm = Forearm(muscles=FINGERS | {"ring_flexion": []})
    assert arm.learn(*wiggle(arm, 60)).check.weak == ("ring_flexion",)


def test_cues_that_never_change_or_do_not_suit_the_method_are_refused():
    arm = Forearm(muscles=FINGERS)
    samples, cues = wiggle(arm, 10)
    with pytest.raises(UserError, match="never change"):
        arm.learn(samples, replace(cues, values=0 * cues.values))
    with pytest.raises(UserError, match="one label at a time"):
        arm.learn(samples, cues, "synergy")
