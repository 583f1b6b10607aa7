from contextlib import closing

import numpy as np
import pytest

from intent.errors import UserError
from intent.sources.emg import open_emg
from tests.intent.sources.reading_emg import joined, read_until, sending_osc


def myo(number):
    yield "/myo/emg", ["aa:bb", *(channel * 10 + number % 2 for channel in range(8))]
    yield "/myo/accel", ["aa:bb", 0.1, 0.2, 0.9]


def two_arms(number):
    yield "/left", [number, 1.0 + number % 2]
    yield "/right", [number, 5.0 + number % 2]


def test_a_myo_bridge_s_emg_is_read_and_its_motion_is_not():
    with sending_osc(myo) as port, closing(open_emg(f"osc/{port}")) as source:
        _, values = joined(read_until(source, lambda runs: len(runs) > 20))
    assert source.rate_hz == pytest.approx(200, rel=0.1)
    assert (values // 10 == np.arange(8)).all()


def test_of_two_streams_the_user_chooses():
    with sending_osc(two_arms) as port:
        with pytest.raises(UserError, match=f"emg:osc/{port}/left, emg:osc/{port}/right"):
            open_emg(f"osc/{port}")
        with closing(open_emg(f"osc/{port}/right")) as source:
            _, values = joined(read_until(source, lambda runs: len(runs) > 20))
    assert values.shape[1] == 1 and set(values[:, 0]) == {5, 6}
