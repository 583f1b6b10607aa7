import numpy as np

from intent.messages import Prompt
from intent.simulation.emg import SimulatedEmg
from intent.simulation.person import SimulatedPerson


def signal(prompt, step_s=0.5):
    person = SimulatedPerson()
    person.hear(prompt, 0.0)
    source = SimulatedEmg(person)
    runs = [run for until_s in (*np.arange(0, 3, step_s), 2.999) for run in source.read(until_s)]
    return np.vstack([run.values for run in runs])


def test_the_signal_does_not_depend_on_how_it_is_read():
    assert np.allclose(signal(Prompt({"close": 1.0}), 0.5), signal(Prompt({"close": 1.0}), 0.013))


def test_at_rest_mains_hum_stands_out_of_the_noise():
    spectrum = np.abs(np.fft.rfft(signal(Prompt())[:1000], axis=0)).mean(axis=1)
    assert spectrum.argmax() == 50


def test_the_signal_grows_with_effort():
    rest, half, full = (signal(Prompt({"close": effort}))[1000:].std() for effort in (0.0, 0.5, 1.0))
    assert half > 5 * rest
    assert 1.8 < full / half < 2.1
