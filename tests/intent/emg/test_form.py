import numpy as np
import pytest

from intent.emg.form import find_form
from tests.intent.emg.forearm import Forearm, rounds


def form_of(arm, change=lambda values, time_s: values):
    samples, _ = arm.perform(rounds(count=2))
    values, length = change(samples.values, samples.time_s[:, None]), round(0.2 * arm.rate_hz)
    windows = values[: len(values) // length * length].reshape(-1, length, arm.channels).transpose(0, 2, 1)
    return find_form(windows, arm.rate_hz, np.ones(arm.channels, bool))


@pytest.mark.parametrize("rate_hz", [200, 250, 1024, 2000])
@pytest.mark.parametrize("mains_hz", [0, 50, 60])
def test_the_mains_frequency_is_worked_out(rate_hz, mains_hz):
    form = form_of(Forearm(4, rate_hz, mains_hz=mains_hz))
    assert (form.mains_hz, form.envelope) == (mains_hz, False)


@pytest.mark.parametrize(
    "change",
    [
        lambda values, time_s: values + 512,
        lambda values, time_s: values + 30_000 + 200 * time_s + 400 * np.sin(0.7 * time_s),
        lambda values, time_s: values * 1e-6,
    ],
    ids=["an Arduino's offset", "a drifting amplifier", "volts"],
)
def test_raw_signal_is_known_whatever_it_rides_on(change):
    assert not form_of(Forearm(4, 250), change).envelope


@pytest.mark.parametrize(
    ("smoothed", "change"),
    [
        (True, lambda values, time_s: values.round()),
        (True, lambda values, time_s: values - 70),
        (False, lambda values, time_s: np.abs(values)),
    ],
    ids=["counts", "partly below zero", "rectified only"],
)
@pytest.mark.parametrize("rate_hz", [50, 1000])
def test_an_envelope_is_known(rate_hz, smoothed, change):
    assert form_of(Forearm(2, rate_hz, envelope=smoothed), change).envelope
