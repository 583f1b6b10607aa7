from functools import cache

import pytest

from tests.intent.emg.forearm import FINGERS, Forearm, wiggle


@cache
def _calibrated(kind):
    if kind == "proportional":
        arm = Forearm(muscles=FINGERS)
        return arm, arm.learn(*wiggle(arm, 80, late_s=0.3))
    arm = Forearm(envelope=True, rate_hz=100) if kind == "envelope" else Forearm()
    return arm, arm.calibrate(method=None if kind == "envelope" else kind)


@pytest.fixture(scope="session")
def calibrated():
    """Return an arm and its section, for a method or for `envelope`."""
    return _calibrated
