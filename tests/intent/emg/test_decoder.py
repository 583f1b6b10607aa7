"""What holds for every method."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intent.emg.decoder import EmgDecoder
from intent.learning.model import Model
from intent.learning.model_file import DAMAGE, model_from_bytes, model_to_bytes
from intent.sources.source import Samples
from tests.intent.emg.forearm import MUSCLES, Forearm, share

KINDS = ["pattern", "envelope", "synergy", "direct", "proportional"]
STEPS = [("rest", 0.6), ("close", 1.2), ("open", 1.0), ("rest", 0.5), ("wrist_flexion", 1.2)]


def eventful(arm):
    """A turned armband, a gap and a run of missing samples."""
    samples, _ = replace(arm, seed=5, turn=0.1, muscles=MUSCLES).perform(STEPS)
    samples.values[round(2.0 * arm.rate_hz) : round(2.1 * arm.rate_hz), 2] = np.nan
    return Samples(samples.time_s + 3.0 * (samples.time_s > 3.1), samples.values)


def pushed(section, rate_hz, samples, cuts=()):
    decoder = EmgDecoder(section, rate_hz)
    parts = zip(np.split(samples.time_s, cuts), np.split(samples.values, cuts), strict=True)
    return [reading for part in parts for reading in decoder.push(Samples(*part))]


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=8)
@given(sizes=st.lists(st.integers(0, 7) | st.integers(0, 300), min_size=1, max_size=12))
def test_chunk_sizes_change_nothing_to_the_last_bit(calibrated, kind, sizes):
    arm, section = calibrated(kind)
    samples = eventful(arm)
    assert pushed(section, arm.rate_hz, samples, np.cumsum(sizes * 40)) == pushed(
        section, arm.rate_hz, samples
    )


@pytest.mark.parametrize(("channels", "rate_hz"), [(1, 1000), (8, 1000), (20, 500)])
def test_sample_by_sample_equals_all_at_once_for_any_layout(channels, rate_hz):
    arm = Forearm(channels, rate_hz)
    section, (samples, _) = arm.calibrate(("close",)), arm.perform(STEPS[:2])
    by_column = Samples(samples.time_s, np.asfortranarray(samples.values))
    assert pushed(section, rate_hz, samples, range(len(samples.time_s))) == pushed(
        section, rate_hz, by_column
    )


@pytest.mark.parametrize("kind", KINDS)
def test_the_first_half_gives_exactly_the_first_half_of_the_result(calibrated, kind):
    arm, section = calibrated(kind)
    samples = eventful(arm)
    half = len(samples.time_s) // 2
    whole = pushed(section, arm.rate_hz, samples)
    first = pushed(section, arm.rate_hz, Samples(samples.time_s[:half], samples.values[:half]))
    assert first
    assert first == [reading for reading in whole if reading.time_s <= samples.time_s[half - 1]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_decodes_as_the_fresh_one_did(calibrated, kind):
    arm, section = calibrated(kind)
    loaded = model_from_bytes(model_to_bytes(Model({"emg": section})), "arm.model").sections["emg"]
    assert pushed(loaded, arm.rate_hz, eventful(arm)) == pushed(section, arm.rate_hz, eventful(arm))


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_with_spoilt_numbers_is_refused_before_it_plays(calibrated, kind):
    arm, section = calibrated(kind)
    for name, spoilt in [("form.gains", np.ones(3)), ("strength.noise", np.full(8, np.nan))]:
        with pytest.raises(DAMAGE):
            EmgDecoder(replace(section, arrays={**section.arrays, name: spoilt}), arm.rate_hz)


def test_no_window_spans_a_gap(calibrated):
    arm, section = calibrated("pattern")
    samples, _ = arm.perform([("close", 1.0), ("rest", 1.0)])
    readings = pushed(
        section, arm.rate_hz, Samples(samples.time_s + 5 * (samples.time_s >= 1), samples.values)
    )
    after = [reading for reading in readings if reading.time_s > 1]
    assert after[0].time_s == pytest.approx(6.195)
    assert share(after, "rest") == 1


def railing(values):
    return 5000 * np.sign(np.sin(np.arange(len(values)) / 3))[:, None] + 0 * values


FAULTS = {
    "all missing": (np.s_[:], lambda values: values * np.nan, "lost"),
    "one missing": (np.s_[3:4], lambda values: values * np.nan, "degraded"),
    "infinite": (np.s_[3:4], lambda values: np.full_like(values, np.inf), "degraded"),
    "all zero": (np.s_[:], np.zeros_like, "lost"),
    "one dead": (np.s_[0:1], np.zeros_like, "degraded"),
    "one at the rail": (np.s_[0:1], lambda values: np.full_like(values, 600), "degraded"),
    "rail to rail": (np.s_[5:6], railing, "degraded"),
    "loose electrode": (np.s_[5:6], lambda values: values + railing(values) * np.sin(values) / 4, "degraded"),
    "enormous": (np.s_[:], lambda values: values * 1000, "degraded"),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_signal_is_reported_moves_nothing_and_recovers(calibrated, kind, fault):
    arm, section = calibrated(kind)
    channels, spoil, expected = FAULTS[fault]
    samples, _ = replace(arm, muscles=MUSCLES).perform([("close", 5.0)])
    during = (samples.time_s >= 1) & (samples.time_s < 3.5)
    samples.values[during, channels] = spoil(samples.values[during, channels])
    readings = pushed(section, arm.rate_hz, samples)
    faulty = [reading for reading in readings if 2.3 < reading.time_s < 3.5]
    assert {reading.signal for reading in faulty} == {expected}
    assert not any(reading.activations for reading in faulty)
    assert all(reading.signal == "ok" and reading.activations for reading in readings if reading.time_s > 4)


def test_a_noisy_electrode_is_not_forgotten_when_a_contraction_hides_it(calibrated):
    arm, section = calibrated("pattern")
    samples, _ = arm.perform([("rest", 1.0), ("open", 2.0), ("rest", 2.0)])
    samples.values[100:700, 1] += np.random.default_rng(0).normal(0, 150, 600)
    readings = pushed(section, arm.rate_hz, samples)
    assert {reading.signal for reading in readings if 0.7 < reading.time_s < 3.5} == {"degraded"}
    assert {reading.signal for reading in readings if reading.time_s > 3.8} == {"ok"}


def test_samples_that_the_device_doubts_move_nothing(calibrated):
    arm, section = calibrated("pattern")
    decoder = EmgDecoder(section, arm.rate_hz)
    readings = decoder.push(replace(arm.perform([("close", 1.0)])[0], advice="unsteady_rate"))
    assert {(reading.signal, reading.label) for reading in readings} == {("degraded", "rest")}
    assert decoder.status().advice == "unsteady_rate"


@pytest.mark.parametrize("kind", ["pattern", "envelope"])
def test_an_envelope_passed_off_as_raw_and_the_reverse_are_named(calibrated, kind):
    arm, section = calibrated(kind)
    decoder = EmgDecoder(section, arm.rate_hz)
    readings = decoder.push(replace(arm, envelope=not arm.envelope).perform(STEPS)[0])
    assert {reading.signal for reading in readings} == {"degraded"}
    assert decoder.status().advice == "other_form"


def test_the_muscle_bars_rise_over_the_working_muscle(calibrated):
    arm, section = calibrated("pattern")
    decoder = EmgDecoder(section, arm.rate_hz)
    decoder.push(arm.perform([("wrist_flexion", 1.0)])[0])
    levels = decoder.status().levels
    assert levels[2] > 0.6
    assert levels[6] < 0.15
