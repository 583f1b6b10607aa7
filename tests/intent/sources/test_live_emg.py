"""Each fault that users of EMG devices report, acted by a scripted device on a clock that the test turns."""

import threading
import time

import numpy as np
import pytest

from intent.errors import UserError
from intent.sources import live_emg
from intent.sources.live_emg import Columns, LiveEmg
from tests.intent.sources.reading_emg import joined

RATE_HZ = 200


class Armband:
    """Its one muscle channel holds the time at which each sample was really taken."""

    name = "the armband"
    silence_advice = "Switch it on."

    def __init__(self):
        self.declared_hz = self.real_hz = RATE_HZ
        self.now_s = self.taken_s = 1000.0
        self.burst, self.most_a_poll = 1, 100_000
        self.number, self.count = 0, lambda number: number
        self.queue, self.sent = [], []
        self.stalled = self.unplugged = self.hung = False
        self.connections = 0

    def perf_counter(self):
        return self.now_s

    def sleep(self, seconds):
        self.now_s += seconds

    def connect(self):
        if self.unplugged:
            raise UserError("Not there.")
        self.connections += 1
        self.hung, self.taken_s, self.queue = False, self.now_s, []

    def poll(self, now_s):
        if self.unplugged:
            raise OSError
        while self.taken_s + 1 / self.real_hz <= now_s:
            self.taken_s += 1 / self.real_hz
            self.number += 1
            self.queue.append([self.count(self.number), self.taken_s])
        if self.stalled or self.hung or len(self.queue) < self.burst:
            return None
        rows, self.queue = self.queue[: self.most_a_poll], self.queue[self.most_a_poll :]
        self.sent += rows
        return np.array(rows)

    def columns(self, opening):
        return Columns(["counter", "ch1"], [1], 0)

    def disconnect(self):
        pass


@pytest.fixture
def armband(monkeypatch):
    armband = Armband()
    monkeypatch.setattr(live_emg, "time", armband)
    monkeypatch.setattr(live_emg, "_RETRY_S", 0.001)
    return armband


def run(source, armband, seconds):
    runs = []
    for _ in range(round(seconds / 0.002)):
        armband.sleep(0.002)
        for samples in source.read(armband.now_s):
            assert samples.time_s[-1] <= armband.now_s
            runs.append(samples)
    return runs


def advice(runs):
    return {samples.advice for samples in runs}


def assert_healthy(source, armband, lag_s=0.02):
    runs = run(source, armband, 2)
    time_s, taken_s = joined(runs)
    assert advice(runs) == {""}
    assert len(time_s) == pytest.approx(2 * armband.real_hz, abs=armband.burst + 1)
    assert np.diff(time_s).min() > 0 and np.diff(time_s).max() < 2 / source.rate_hz
    assert abs(time_s - taken_s[:, 0]).max() < lag_s
    assert armband.now_s - taken_s[-1, 0] < lag_s


def wait_for_reconnection(source, armband):
    deadline_s = time.monotonic() + 30
    while not run(source, armband, 0.01):
        assert time.monotonic() < deadline_s
        time.sleep(0.001)
    run(source, armband, 0.5)


def test_a_healthy_device_gives_every_sample_evenly_and_promptly(armband):
    source = LiveEmg(armband, None, ())
    assert (source.rate_hz, source.channels, source.live) == (200, ("ch1",), True)
    assert_healthy(source, armband)


def test_a_reader_that_fell_behind_skips_the_backlog(armband):
    source = LiveEmg(armband, None, ())
    armband.sleep(5)
    runs = run(source, armband, 0.1)
    assert armband.now_s - joined(runs)[1].min() < 0.4
    assert advice(runs) == {"unsteady_rate"}
    run(source, armband, 0.3)
    assert_healthy(source, armband)


@pytest.mark.parametrize("most_a_poll", [100_000, 5])
def test_a_stall_is_a_gap_and_what_queued_up_is_never_trusted(armband, most_a_poll):
    source = LiveEmg(armband, None, ())
    before = run(source, armband, 1)
    armband.stalled = True
    assert not run(source, armband, 1.5)
    armband.stalled, armband.most_a_poll = False, most_a_poll
    after = run(source, armband, 0.6)
    assert after[0].time_s[0] - before[-1].time_s[-1] > 1
    assert (np.diff(joined(after)[0]) > 0).all()
    assert advice(run for run in after if run.time_s[-1] - run.values[-1, 0] > 0.05) <= {"unsteady_rate"}
    assert after[0].advice == "unsteady_rate"
    assert_healthy(source, armband)


@pytest.mark.parametrize("burst", [2, 12, 30])
def test_bursts_that_share_a_timestamp_are_spread_evenly(armband, burst):
    armband.burst, armband.count = burst, lambda number: 5000.5 + number // burst * burst / RATE_HZ
    source = LiveEmg(armband, None, ())
    run(source, armband, 1)
    assert source.rate_hz == 200
    assert_healthy(source, armband, lag_s=0.01 + burst / RATE_HZ)


@pytest.mark.parametrize(("real_hz", "used_hz"), [(194, 200), (207, 200), (50, 50), (250, 250)])
def test_a_real_rate_unlike_the_declared_one_builds_no_lag(armband, real_hz, used_hz):
    armband.real_hz = real_hz
    source = LiveEmg(armband, None, ())
    run(source, armband, 30)
    assert source.rate_hz == used_hz
    assert_healthy(source, armband, lag_s=0.03)


@pytest.mark.parametrize("real_hz", [120, 300])
def test_a_rate_that_changes_in_use_is_degraded_until_it_returns(armband, real_hz):
    source = LiveEmg(armband, None, ())
    armband.real_hz = real_hz
    run(source, armband, 1.5)
    assert advice(run(source, armband, 3)) == {"unsteady_rate"}
    armband.real_hz = RATE_HZ
    run(source, armband, 2.5)
    assert_healthy(source, armband)


def test_samples_sent_again_are_dropped(armband):
    source = LiveEmg(armband, None, ())
    runs = run(source, armband, 1)
    armband.queue += armband.sent[-150:]
    runs += run(source, armband, 0.5)
    np.testing.assert_allclose(np.diff(joined(runs)[1][:, 0]), 1 / RATE_HZ)
    assert "unsteady_rate" in advice(runs)
    assert_healthy(source, armband)


def test_samples_out_of_order_never_reach_the_decoder(armband):
    source = LiveEmg(armband, None, ())
    armband.stalled = True
    run(source, armband, 0.1)
    armband.queue[5:15] = armband.queue[14:4:-1]
    armband.stalled = False
    runs = run(source, armband, 0.6)
    assert (np.diff(joined(runs)[1][:, 0]) > 0).all()
    assert "unsteady_rate" in advice(runs)
    assert_healthy(source, armband)


@pytest.mark.parametrize("restart_from", [0, 300])
def test_a_device_that_starts_counting_again_is_followed(armband, restart_from):
    source = LiveEmg(armband, None, ())
    run(source, armband, 3)
    armband.number = restart_from
    run(source, armband, 0.7)
    assert_healthy(source, armband)


@pytest.mark.parametrize("count", [lambda n: n % 256, lambda n: 101 + n // 2 % 100, lambda n: 2 * n % 256])
def test_a_counter_that_wraps_round_is_no_fault(armband, count):
    armband.count = count
    assert_healthy(LiveEmg(armband, None, ()), armband)


def test_a_device_unplugged_in_mid_exercise_comes_back_by_itself(armband):
    source = LiveEmg(armband, None, ())
    armband.unplugged = True
    assert not run(source, armband, 20)
    armband.unplugged, armband.number = False, 100
    wait_for_reconnection(source, armband)
    assert_healthy(source, armband)


def test_a_link_that_hangs_without_an_error_is_connected_again(armband):
    source = LiveEmg(armband, None, ())
    armband.hung = True
    assert not run(source, armband, 2)
    wait_for_reconnection(source, armband)
    assert armband.connections == 2
    assert_healthy(source, armband)


def test_closing_while_unplugged_leaves_no_thread(armband):
    before = set(threading.enumerate())
    source = LiveEmg(armband, None, ())
    armband.unplugged = True
    run(source, armband, 0.1)
    source.close()
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"stalled": True}, "No EMG is coming from the armband. Switch it on."),
        ({"real_hz": 20}, "is 20 Hz, but EMG must be"),
        ({"burst": 200}, "sends too seldom"),
    ],
)
def test_an_unusable_device_gets_a_sentence_that_names_the_cause(armband, fault, cause):
    vars(armband).update(fault)
    with pytest.raises(UserError, match=cause):
        LiveEmg(armband, None, ())
