"""The input osc:PORT, through the engine."""

from contextlib import closing
from itertools import count

import pytest

from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.hand.joints import JOINT_INDEX
from intent.hand.movements import pose_of
from intent.osc.hand_input import TRACKED_JOINTS
from intent.osc.sending import Sender
from tests.intent.osc.wire import bundle, free_port, intent_at, message, post

FIST = pose_of({"close": 1.0})


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def engine(port):
    with Engine(Setup((f"osc:{port}",))) as engine:
        yield engine


def test_a_gloves_pose_moves_the_hand_and_is_read_as_a_movement(engine, port):
    post(
        port,
        message("/intent/pose", *pose_of({"open": 1.0}).tolist()),
        message("/intent/pose", *FIST.tolist()),
    )
    [intent] = engine.step(0.0)
    assert intent.pose == pytest.approx(FIST, abs=1e-4)
    assert (intent.movement, intent.signal, engine.statuses()[0].side) == ("close", "ok", "intact")


def test_single_joints_move_only_themselves_and_stay_within_their_limits(engine, port):
    post(port, message("/intent/joint/index_pip", 70), message("/intent/joint/wrist_flex", 200.0))
    [intent] = engine.step(0.0)
    moved = [JOINT_INDEX["index_pip"], JOINT_INDEX["wrist_flex"]]
    assert intent.pose[moved].tolist() == [70, 80]
    assert intent.weights.nonzero()[0].tolist() == moved


def test_one_mirrorhand_can_drive_another_with_its_side_and_signal(engine, port):
    with closing(Sender([str(port)], "intent", "right")) as sender:
        sender.send(intent_at(0.0, FIST, signal="degraded"))
        [intent] = engine.step(0.0)
    assert intent.pose == pytest.approx(FIST, abs=1e-4)
    assert (intent.signal, engine.statuses()[0].side) == ("degraded", "missing")


def test_silence_is_a_lost_signal_and_the_next_packet_ends_it(engine, port):
    post(port, message("/intent/pose", *FIST.tolist()))
    clock = (tick / 10 for tick in count())
    signals = [intent.signal for _ in range(10) for intent in engine.step(next(clock))]
    assert (signals[0], signals[-1], engine.statuses()[0].advice) == ("ok", "lost", "no_signal")
    post(port, message("/intent/pose", *FIST.tolist()))
    assert engine.step(next(clock))[-1].signal == "ok"


def test_with_both_hands_sent_only_one_is_followed(engine, port):
    for now_s in (0.0, 0.1):
        for side, pose in enumerate((FIST, pose_of({"open": 1.0}))):
            post(port, bundle(message("/intent/side", side), message("/intent/pose", *pose.tolist())))
        assert engine.step(now_s)[-1].movement == "close"


@pytest.mark.parametrize(
    "packet",
    [
        message("/intent/pose", *[10.0] * 23),
        message("/intent/pose", *[10.0] * 23, "x"),
        message("/intent/pose", *[1e30] * 24),
        message("/intent/joint/index_pip"),
        bundle(message("/intent/side", 2), message("/intent/pose", *[10.0] * 24)),
        bundle(message("/hand/side", 0), message("/hand/wrist", 0.0, 0.0, 0.0)),
        bundle(message("/hand/side", 0), *(message(at, *[0.0] * 3 * n) for at, n in TRACKED_JOINTS.items())),
    ],
)
def test_a_hand_that_cannot_be_is_dropped_and_counted(engine, port, packet):
    post(port, packet)
    assert engine.step(0.0) == []
    assert engine.inputs[0].source.listener.dropped == {"malformed": 1}
