"""What a patient sees when a device fails while they hold a fist."""

import time

import numpy as np
import pytest

from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated
from intent.simulation.emg import SimulatedEmg
from intent.simulation.person import SimulatedPerson
from intent.sources import emg, live_emg
from intent.sources.live_emg import Columns
from tests.intent.sources.reading_emg import joined
from tests.intent.sources.test_live_emg import Armband


class HoldingAFist(Armband):
    def __init__(self):
        super().__init__()
        person = SimulatedPerson()
        person.keys = {"close": 0.9}
        arm = SimulatedEmg(person)
        self.declared_hz = self.real_hz = arm.rate_hz
        self.emg = joined(arm.read(9.0))[1][round(arm.rate_hz) :]

    def poll(self, now_s):
        rows = super().poll(now_s)
        return None if rows is None else np.c_[rows[:, 0], self.emg[rows[:, 0].astype(int) % len(self.emg)]]

    def columns(self, opening):
        return Columns([str(place) for place in range(opening.shape[1])], range(1, opening.shape[1]), 0)


@pytest.fixture(scope="module")
def model():
    return calibrate_simulated(Setup(("sim",)), ["close", "open"])


def repeat_old_samples(armband):
    armband.queue = armband.sent[-20:-10] + armband.queue


@pytest.mark.parametrize(
    ("fault", "signal"),
    [
        (lambda armband: setattr(armband, "stalled", True), "lost"),
        (lambda armband: setattr(armband, "unplugged", True), "lost"),
        (lambda armband: setattr(armband, "real_hz", armband.declared_hz / 2), "degraded"),
        (repeat_old_samples, "degraded"),
    ],
    ids=["stall", "disconnect", "wrong rate", "repeats"],
)
def test_the_hand_eases_to_rest_in_a_fault_and_obeys_again_after_it(model, monkeypatch, fault, signal):
    armband = HoldingAFist()
    monkeypatch.setattr(live_emg, "time", armband)
    monkeypatch.setattr(live_emg, "_RETRY_S", 0.001)
    monkeypatch.setattr(emg, "_device", lambda _where: armband)
    with Engine(Setup(("emg:serial/COM3",), model)) as engine:
        start_s = armband.now_s
        engine.begin(start_s)

        def play(seconds, each_step=lambda _armband: None):
            intents = []
            for _ in range(round(seconds / 0.01)):
                armband.sleep(0.01)
                each_step(armband)
                intents += engine.step(armband.now_s - start_s + engine.start_s)
            return intents

        before = play(1.5)[-1]
        during = play(4, fault)
        armband.stalled, armband.unplugged, armband.real_hz = False, False, armband.declared_hz
        deadline_s = time.monotonic() + 30
        while play(0.1)[-1].signal != "ok":
            assert time.monotonic() < deadline_s
            time.sleep(0.001)
        after = play(1.5)[-1]

    closed = [intent.posture.get("close", 0) for intent in (before, *during)]
    assert (before.signal, during[-1].signal, after.signal) == ("ok", signal, "ok")
    assert closed[0] > 0.5 and after.posture["close"] > 0.5
    assert closed[-1] < 0.05 and np.diff(closed).min() > -0.2
