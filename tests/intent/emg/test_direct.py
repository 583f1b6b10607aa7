from dataclasses import replace

import pytest

from intent.emg.decoder import EmgDecoder
from tests.intent.emg.forearm import FOUR, Forearm, mean_effort, share

FLEXORS, EXTENSORS = [(0.0, 1.0)], [(0.5, 0.7)]
TWO_SITES = {"close": FLEXORS, "open": EXTENSORS, "wrist_flexion": FLEXORS, "wrist_extension": EXTENSORS}
SWITCH = [("rest", 0.6), ("close+open", 0.6), ("rest", 0.6)]


@pytest.mark.parametrize("envelope", [False, True])
def test_one_sensor_closes_the_hand_in_proportion_after_an_ordinary_calibration(envelope):
    arm = Forearm(1, 100, envelope=envelope, muscles=dict.fromkeys(FOUR, FLEXORS))
    section = arm.calibrate()
    assert (section.method, section.check.working) == ("direct", ("close",))
    rest, gentle, firm = replace(arm, seed=1).decode(section, [("rest", 4), ("close", 4, 0.3), ("close", 4)])
    assert share(rest, "rest") == 1
    assert mean_effort(gentle, "close") == pytest.approx(0.3, abs=0.07)
    assert mean_effort(firm, "close") > 0.8


@pytest.mark.parametrize("envelope", [False, True])
def test_two_sites_drive_one_joint_and_a_co_contraction_switches_to_the_next(envelope):
    arm = Forearm(2, 200, envelope=envelope, muscles=TWO_SITES)
    section = arm.calibrate()
    assert (section.method, section.check.working) == ("direct", FOUR)
    both = [("close", 1.0), ("rest", 0.6), ("open", 1.0)]
    decoded = replace(arm, seed=1).decode(section, both + SWITCH + both + SWITCH + both)
    moved = [label for readings in decoded for label in {reading.label for reading in readings} - {"rest"}]
    assert moved == ["close", "open", "wrist_flexion", "wrist_extension", "close", "open"]


def test_a_long_co_contraction_switches_once_moves_nothing_and_shows_in_the_status():
    arm = Forearm(2, 200, muscles=TWO_SITES)
    decoder = EmgDecoder(arm.calibrate(FOUR[:2], "direct"), arm.rate_hz)
    assert decoder.status().steering == ("close", "open")
    readings = decoder.push(
        arm.perform([("rest", 1.0), ("close+open", 3.0), ("open", 0.3), ("rest", 1.0)])[0]
    )
    assert share(readings, "rest") == 1
    assert decoder.status().steering == ("pronation", "supination")


def test_two_sensors_with_one_pair_never_switch_unless_asked():
    assert Forearm(2, 200, muscles=TWO_SITES).calibrate(FOUR[:2]).method == "pattern"
