import math
import struct
from contextlib import closing
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_message import OscMessage
from scipy.spatial.transform import Rotation

from intent.errors import UserError
from intent.hand.joints import REST_POSE
from intent.hand.movements import MOVEMENTS, pose_of
from intent.messages import Event, EventKind, Intent, Placement
from intent.osc.addresses import endpoint_named
from intent.osc.sending import DEFAULT_DESTINATIONS, Sender, destinations_named, refuse_own_stream
from tests.intent.osc.wire import Inbox, free_port, intent_at, said

anything = st.floats()
names = st.text(max_size=200) | st.just("é" * 3000)
times = st.floats(-1e10, 1e10)
intents = st.builds(
    Intent,
    times,
    names,
    anything,
    st.dictionaries(st.sampled_from(MOVEMENTS) | names, anything),
    st.just({}),
    arrays(np.float64, 24),
    arrays(np.float64, 24),
    st.sampled_from(["ok", "degraded", "lost"]),
    st.none() | st.builds(Placement, st.tuples(*[anything] * 3), st.tuples(*[anything] * 4)),
)
events = st.builds(Event, st.sampled_from(get_args(EventKind)), times, names, st.integers(), anything)


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
def sender(inbox):
    with closing(Sender([inbox.address], "intent", "left")) as sender:
        yield sender


def check_wire_rules(packet, protocol):
    assert len(packet) <= 1400
    assert packet[:16] == b"#bundle\0" + struct.pack(">q", 1)
    for message in OscBundle(packet):
        assert isinstance(message, OscMessage)
        tags = message.dgram.split(b",", 1)[1].split(b"\0", 1)[0].decode()
        assert len(tags) <= 32
        # VMC's own specification puts a bone's name first.
        numbers = tags.removesuffix("s") if protocol == "intent" else tags.removeprefix("s")
        assert set(numbers) <= set("if")
        for value in [message.address, *message.params]:
            assert value.isascii() and value.isprintable() if isinstance(value, str) else math.isfinite(value)


@pytest.mark.parametrize("protocol", ["intent", "vmc"])
@settings(max_examples=60)
@given(story=st.lists(intents | events | times, min_size=1, max_size=6))
def test_every_packet_keeps_the_wire_rules_whatever_it_is_made_from(protocol, story):
    with Inbox() as inbox:
        with closing(Sender([inbox.address], protocol, "right")) as sender:
            for item in story:
                {Intent: sender.send, Event: sender.publish, float: sender.beat}[type(item)](item)
        packets = inbox.waiting()
    assert packets
    for packet in packets:
        check_wire_rules(packet, protocol)
    if protocol == "intent":
        assert [next(iter(OscBundle(packet))).params[2] for packet in packets] == [
            *range(1, len(packets) + 1)
        ]


def test_a_frame_carries_the_whole_intent_and_then_single_values(inbox, sender):
    pose = pose_of({"close": 0.5})
    sender.send(intent_at(1_700_000_000.0))
    inbox.waiting()
    sender.send(intent_at(1_700_000_001.5, pose, "Hand Close", "degraded"))
    frame, joints, activations = map(said, inbox.waiting())
    version, _, sequence, time_ms = frame["/intent/header"]
    assert (version, sequence, time_ms) == (1, 4, 1500)
    assert frame["/intent/pose"] == pytest.approx(pose)
    assert frame["/intent/activations"][:3] == [0, 0.5, 0]
    states = [frame[f"/intent/{name}"] for name in ("movement", "confidence", "signal", "side", "visible")]
    assert states == [["close"], [0.75], [1], [0], [1]]
    assert joints["/intent/joint/index_pip"] == pytest.approx([pose[6]])
    assert activations["/intent/activation/close"] == [0.5]


def test_after_a_stop_no_movement_goes_out_and_the_stop_is_repeated_until_the_game_goes_on(inbox, sender):
    fist = pose_of({"close": 1.0})
    sender.publish(Event("stop", 0.0))
    sender.publish(Event("score", 0.0, "level", 3, 50.0))
    inbox.waiting()
    sender.beat(0.0)
    sender.send(intent_at(0.0, fist))
    beat, frame, joints, _ = map(said, inbox.waiting())
    assert "/game/stop" in beat
    assert beat["/intent/visible"] == frame["/intent/visible"] == [0]
    assert frame["/intent/pose"] == pytest.approx(REST_POSE)
    assert joints["/intent/joint/index_pip"] == [REST_POSE[6]]
    sender.publish(Event("resume", 1.0))
    sender.send(intent_at(1.0, fist))
    assert inbox.until("/intent/pose") == pytest.approx(fist)


def test_the_heartbeat_is_four_a_second_and_says_lost_once_frames_end(inbox, sender):
    sender.send(intent_at())
    inbox.waiting()
    for tick in range(128):
        sender.beat(tick / 128)
    assert [said(packet)["/intent/signal"] for packet in inbox.waiting()] == [[2], [2], [0], [0]]


def test_a_destination_that_is_down_costs_the_others_nothing(inbox):
    with closing(Sender([str(free_port()), inbox.address, inbox.address], "intent", "right")) as sender:
        for number in range(20):
            sender.send(intent_at(number))
        assert len(inbox.waiting()) == 60


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("7000", "127.0.0.1:7000"),
        (":7000", "127.0.0.1:7000"),
        (" LocalHost:7000 ", "127.0.0.1:7000"),
        ("127.0.0.2", "127.0.0.2:9000"),
        ("", "127.0.0.1:9000"),
    ],
)
def test_an_address_may_leave_out_its_host_or_port(text, meant):
    assert str(endpoint_named(text, 9000)) == meant


@pytest.mark.parametrize(
    "text",
    ["127.0.0.1:0", "127.0.0.1:70000", "127.0.0.1:port", "127.1:9000", "127.0.0.300:9000", "0x7f.1:9000",
     "0.0.0.0:9000", "a b:9000", "udp://127.0.0.1:9000", "-1", "²"],
)  # fmt: skip
def test_a_bad_address_gets_one_sentence(text):
    with pytest.raises(UserError) as caught:
        Sender([text], "intent", "right")
    assert ". " not in str(caught.value)


def test_by_default_nothing_leaves_this_computer():
    assert DEFAULT_DESTINATIONS == {"intent": ("127.0.0.1:9000",), "vmc": ("127.0.0.1:39539",)}


def test_a_clinic_s_own_labels_go_out_as_codes_that_tell_them_apart(inbox, sender):
    labels = ["Mr Lee, pain 7", "握る", "開く"]
    for label in labels:
        sender.send(intent_at(movement=label))
        for kind in ("prompt", "target", "repetition"):
            sender.publish(Event(kind, 0.0, label))
    packets = inbox.waiting()
    assert not any(b"Lee" in packet or b"pain" in packet for packet in packets)
    names = [
        [arguments[-1] for packet in packets if (arguments := said(packet).get(address))]
        for address in ("/intent/movement", "/game/prompt", "/game/target", "/game/repetition")
    ]
    assert names == [names[0]] * 4
    assert len(set(names[0])) == len(labels)


def test_a_left_arm_s_placement_is_the_mirror_image_of_a_right_one_s(inbox, sender):
    turn = Rotation.from_euler("xyz", [20, 30, 40], degrees=True)
    sender.send(intent_at(placement=Placement((0.2, 0.1, -0.3), tuple(turn.as_quat()))))
    sent, mirror = inbox.until("/intent/placement"), np.diag([-1, 1, 1])
    assert sent[:3] == pytest.approx([-0.2, 0.1, -0.3])
    assert Rotation.from_quat(sent[3:]).as_matrix() == pytest.approx(
        mirror @ turn.as_matrix() @ mirror, abs=1e-6
    )


def test_single_values_take_more_packets_when_there_are_more_movements(inbox, monkeypatch):
    movements = [f"a_new_movement_{number}" for number in range(32)]
    monkeypatch.setattr("intent.osc.protocol.ACTIVATIONS", movements)
    with closing(Sender([inbox.address], "intent", "right")) as sender:
        sender.send(intent_at(activations={movements[-1]: 0.5}))
    heard = {}
    for packet in inbox.waiting():
        check_wire_rules(packet, "intent")
        heard |= said(packet)
    assert [heard[f"/intent/activation/{movement}"] for movement in movements] == [[0]] * 31 + [[0.5]]


@pytest.mark.parametrize(
    ("inputs", "control"),
    [(["sim", "OSC:9000"], None), (["emg:osc/localhost:9000/myo/emg"], None), (["sim"], "9000@127.0.0.2")],
)
def test_nothing_may_listen_to_its_own_stream(inputs, control):
    refuse_own_stream(destinations_named(["9005"], "intent"), inputs, control)
    with pytest.raises(UserError, match="its own stream"):
        refuse_own_stream(destinations_named(["9005", "127.0.0.1"], "intent"), inputs, control)
