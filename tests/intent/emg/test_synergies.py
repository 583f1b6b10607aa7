from dataclasses import replace

import numpy as np
import pytest

from intent.emg.decoder import EmgDecoder
from intent.emg.synergies import compare, extract
from intent.emg.synergy_method import Evidence
from tests.intent.emg.forearm import FOUR, Forearm, mean_effort, rounds

TRUE = np.array([[4, 2, 0, 0, 0, 0, 0, 1], [0, 0, 3, 4, 1, 0, 0, 0], [0, 0, 0, 0, 1, 4, 2, 0]], float)
TRUE /= np.linalg.norm(TRUE, axis=1, keepdims=True)


def mixed(weights, strengths):
    random = np.random.default_rng(0)
    classes = np.repeat(np.arange(len(weights)), 300)
    activations = (
        (np.eye(len(weights))[classes] + 0.02) * strengths * random.uniform(0.3, 1, (len(classes), 1))
    )
    return activations @ weights + random.uniform(0, 0.005, (len(classes), 8)), classes


def test_the_synergies_that_made_a_signal_are_found_and_counted():
    weights, _ = extract(*mixed(TRUE, 1.0))
    assert weights == pytest.approx(TRUE, abs=0.06)


def test_a_faint_movement_gets_its_synergy_though_the_total_is_already_explained():
    weights, vaf = extract(*mixed(TRUE, np.array([1, 1, 0.25])))
    assert vaf[1] > 0.9
    assert len(weights) == 3


def test_the_other_arm_matches_once_its_armband_is_mirrored_and_turned():
    other = np.roll(TRUE[[2, 0, 1]], 3, axis=1)[:, ::-1]
    likeness = compare(TRUE, other, ring=True)
    assert [pair[:2] for pair in likeness.pairs] == [(0, 1), (1, 2), (2, 0)]
    assert likeness.mirrored
    assert likeness.similarity == pytest.approx(1)
    assert likeness.chance < 0.95
    assert compare(TRUE, other, ring=False).similarity < 0.9


def test_evidence_decides_early_and_rides_out_a_blip():
    rest, one, two = np.eye(3)
    evidence = Evidence(3)
    decisions = [evidence.add(chances)[0] for chances in [rest] * 400 + [one] * 10 + [two] * 2 + [one] * 3]
    assert decisions[401:] == [1] * 14


def test_a_change_of_mind_late_in_a_movement_is_followed_at_once(calibrated):
    arm, section = calibrated("synergy")
    samples, _ = replace(arm, seed=1).perform([("rest", 1.0), ("close", 8.0), ("open", 1.0)])
    readings = EmgDecoder(section, arm.rate_hz).push(samples)
    assert {reading.label for reading in readings if 1.25 < reading.time_s < 9} == {"close"}
    assert {reading.label for reading in readings if reading.time_s > 9.4} == {"open"}


@pytest.mark.parametrize(
    "arm",
    [Forearm(4, 1000, mains_hz=60), Forearm(4, 50), Forearm(4, 100, envelope=True)],
    ids=["hum", "slow", "envelope"],
)
def test_the_synergy_method_obeys_on_other_devices(arm):
    section = arm.calibrate(FOUR[:3], "synergy")
    later = replace(arm, seed=1)
    assert later.share_right(section, rounds(FOUR[:3], 1)) > 0.95
    assert mean_effort(later.decode(section, rounds(count=1))[1], "close") > 0.75
