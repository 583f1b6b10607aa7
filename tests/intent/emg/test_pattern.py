"""The default method, on a made-up forearm."""

from dataclasses import replace

import numpy as np
import pytest

from intent.emg.decoder import EmgDecoder
from intent.emg.ring import is_ring
from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated
from intent.messages import Prompt
from intent.simulation.emg import SimulatedEmg
from intent.simulation.person import SINGLE_MOVEMENTS, SimulatedPerson
from tests.intent.emg.forearm import FOUR, MUSCLES, Forearm, mean_effort, rounds, share


@pytest.mark.parametrize("envelope", [False, True])
@pytest.mark.parametrize(("channels", "rate_hz"), [(2, 50), (3, 128), (8, 50), (4, 4000), (64, 250)])
def test_any_count_of_channels_at_any_rate_obeys(channels, rate_hz, envelope):
    arm = Forearm(channels, rate_hz, envelope=envelope)
    section = arm.calibrate(FOUR[:2])
    assert section.settings["signal"] == ("envelope" if envelope else "raw")
    assert replace(arm, seed=1).share_right(section, rounds(FOUR[:2], 1)) > 0.95


@pytest.mark.parametrize("kind", ["pattern", "envelope"])
@pytest.mark.parametrize("effort", [0.15, 0.3, 0.6, 1.0])
def test_strength_follows_effort_from_faint_to_full(calibrated, kind, effort):
    arm, section = calibrated(kind)
    decoded = replace(arm, seed=1).decode(section, rounds(count=1, effort=effort))
    for movement, readings in zip(FOUR, decoded[1::2], strict=True):
        assert mean_effort(readings, movement) == pytest.approx(0.95 * effort, rel=0.2)


def test_twice_the_calibrated_effort_is_still_the_same_movement(calibrated):
    arm, section = calibrated("pattern")
    assert replace(arm, seed=1).share_right(section, rounds(count=1, effort=2.0)) == 1


@pytest.mark.parametrize("kind", ["pattern", "envelope"])
def test_the_hand_stays_still_through_a_long_and_noisier_rest(calibrated, kind):
    arm, section = calibrated(kind)
    (readings,) = replace(arm, seed=1, noise=1.5 * arm.noise).decode(section, [("rest", 60.0)])
    assert not any(reading.activations for reading in readings)


def test_a_movement_is_heard_within_a_fifth_of_a_second(calibrated):
    arm, section = calibrated("pattern")
    samples, _ = replace(arm, seed=1).perform([("rest", 1.0), ("open", 1.0)])
    readings = EmgDecoder(section, arm.rate_hz).push(samples)
    assert 1.0 < min(reading.time_s for reading in readings if reading.label == "open") < 1.2


def test_a_long_hold_does_not_fade_or_turn_into_another_movement(calibrated):
    arm, section = calibrated("pattern")
    (readings,) = replace(arm, seed=1).decode(section, [("close", 60.0)])
    assert share(readings, "close") == 1
    assert mean_effort(readings, "close") > 0.85


def test_someone_who_answers_each_prompt_very_late_is_still_learnt():
    arm = Forearm()
    section = arm.learn(*arm.perform([*rounds(hold_s=4, rest_s=4), ("rest", 4)], late_s=1.9))
    assert section.check.working == FOUR
    assert replace(arm, seed=1).share_right(section, rounds(count=1)) == 1


@pytest.mark.parametrize("kind", ["pattern", "envelope"])
@pytest.mark.parametrize("spacings", [-1.5, 1.0, 2.0])
def test_a_turned_armband_obeys_again_after_one_round_with_no_labels(calibrated, kind, spacings):
    arm, section = calibrated(kind)
    steps = rounds(count=2)
    decoded = replace(arm, seed=1, turn=spacings / 8).decode(section, steps)
    assert min(share(readings, step[0]) for step, readings in zip(steps[8:], decoded[8:], strict=True)) > 0.9


@pytest.mark.parametrize(("spacings", "advice"), [(1.0, ""), (2.25, "refresh")])
def test_an_armband_far_round_brings_advice_to_refresh(calibrated, spacings, advice):
    arm, section = calibrated("pattern")
    decoder = EmgDecoder(section, arm.rate_hz)
    decoder.push(replace(arm, seed=1, turn=spacings / 8).perform(rounds(count=1))[0])
    assert (decoder.status().signal, decoder.status().advice) == ("ok", advice)


def test_faint_efforts_among_many_movements_are_not_taken_for_a_turned_armband():
    section = calibrate_simulated(Setup(("sim",), seed=2), SINGLE_MOVEMENTS).sections["emg"]
    person = SimulatedPerson(2)
    arm, decoder = SimulatedEmg(person), EmgDecoder(section, 1000.0)
    for number, movement in enumerate(SINGLE_MOVEMENTS[:3]):
        person.hear(Prompt({movement: 0.14}), 1.5 * number)
        readings = [reading for run in arm.read(1.5 * (number + 1)) for reading in decoder.push(run)]
        assert share(readings[-20:], movement) > 0.8


def test_sensors_stuck_on_in_no_order_are_not_taken_for_an_armband():
    samples, _ = Forearm().perform([(movement, 2.0) for movement in MUSCLES])
    levels = samples.values.reshape(-1, 40, 8).std(axis=1)
    assert is_ring(levels)
    assert not is_ring(levels[:, [0, 4, 1, 5, 2, 6, 3, 7]])


def test_muscles_that_creep_over_days_are_followed():
    """The last day is hard to decode cold, and easy after the days between."""
    muscles = {"close": [(0.1, 1.0), (0.3, 0.3)], "open": [(0.1, 1.0), (0.3, 0.75)]}
    arm = Forearm(channels=4, muscles=muscles)
    section, steps = arm.calibrate(tuple(muscles)), rounds(tuple(muscles), 4)

    def last_day_right(days):
        decoder = EmgDecoder(section, arm.rate_hz)
        for day in days:
            samples, labels = replace(arm, seed=day, gains=np.array([1, 1.07**day, 1, 1])).perform(steps)
            readings = decoder.push(replace(samples, time_s=samples.time_s + 86_400 * day))
        asked = labels.at(np.array([reading.time_s for reading in readings]) - 86_400 * day - 0.15)
        return np.mean([reading.label == "close" for reading in np.array(readings)[asked == "close"]])

    assert last_day_right([14]) < 0.6
    assert last_day_right(range(1, 15)) > 0.9


def test_closing_while_turning_is_learnt_beside_its_parts():
    arm, movements = Forearm(), ("close", "pronation", "close+pronation", "open")
    assert replace(arm, seed=1).share_right(arm.calibrate(movements), rounds(movements, 1)) > 0.97


@pytest.mark.parametrize(("calibrated_hz", "later_hz"), [(0, 50), (0, 60), (50, 50.2), (60, 0)])
def test_hum_that_comes_goes_or_wanders_moves_nothing(calibrated_hz, later_hz):
    arm = Forearm(4, 1000, mains_hz=calibrated_hz)
    section = arm.calibrate(FOUR[:2])
    assert replace(arm, seed=1, mains_hz=later_hz).share_right(section, rounds(FOUR[:2], 1)) == 1
