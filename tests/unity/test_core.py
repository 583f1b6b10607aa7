"""The C# that is free of UnityEngine, on packets from the real sender."""

import json
import struct
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import numpy as np
import pytest

from intent.hand.joints import JOINTS
from intent.hand.kinematics import FINGERTIPS, landmarks
from intent.messages import Event, EventKind, Placement
from intent.osc.protocol import IntentProtocol
from intent.tables.writing import write_table
from tests.intent.osc.wire import (
    Inbox,
    bundle,
    free_port,
    in_unity,
    intent_at,
    message,
    mirrorhand_running,
    random_poses,
    said,
)

SEQUENCE = slice(52, 56)


def feed(probe, *packets, times_s=None):
    times_s = times_s or [0.0] * len(packets)
    return probe.run(
        "Packets", lines=[f"{t} {packet.hex()}" for t, packet in zip(times_s, packets, strict=True)]
    )


def frame(protocol, movement, visible=True):
    return protocol.frame(intent_at(movement=movement), visible)[0]


def every_kind_of_packet(frames):
    protocol, packets = IntentProtocol("left"), []
    for number, pose in enumerate(random_poses(frames)):
        placement = Placement((0.1, 0.2, 0.3)) if number % 2 else None
        packets += protocol.frame(
            intent_at(number / 50, pose, ("open", "close")[number % 2], "ok", placement), True
        )
        packets += protocol.heartbeat("degraded", number % 3 > 0)
        packets += protocol.event(Event(get_args(EventKind)[number % 9], 0.0, "pinch", number, 0.5), True)
    return packets


@pytest.mark.parametrize("side", ["left", "right"])
def test_fingertips_from_a_live_stream_are_within_a_millimetre_of_pythons(probe, tmp_path, side):
    poses, step_ms, port = random_poses(1000), 4, free_port()
    columns = {"time_s": np.arange(1000) * step_ms / 1000} | dict(zip(JOINTS, poses.T, strict=True))
    write_table(tmp_path / "poses.csv", columns)
    expected = in_unity(landmarks(poses)[:, FINGERTIPS], side)
    frames, lap = {}, 999 * step_ms + 20
    with Inbox() as inbox, probe.started("Listen", port) as listener, ThreadPoolExecutor() as pool:
        printed = pool.submit(listener.stdout.readlines)
        words = ["--osc", port, "--osc", inbox.address, "--side", side, "--loop"]
        try:
            # Looped, so that a packet lost on a busy computer comes again. A lap ends with a pause of 20 ms.
            with mirrorhand_running("stream", f"replay:{tmp_path / 'poses.csv'}", *words):
                while len(frames) < 1000:
                    heard = said(packet := inbox.next())
                    if "/intent/pose" in heard:
                        frames[heard["/intent/header"][3] % lap // step_ms] = packet
        finally:
            listener.stdin.close()
        live = [json.loads(line) for line in printed.result()]
    live = [each for each in live if any(each["state"]["Weights"])]
    every = feed(probe, *frames.values(), times_s=[2.0 * number for number in range(1000)])
    assert live
    for each in live + every:
        error_m = np.linalg.norm(each["tips"] - expected[each["state"]["TimeMs"] % lap // step_ms], axis=-1)
        assert error_m.max() < 0.001


def test_every_field_of_a_frame_arrives_and_a_placement_is_in_unitys_axes(probe):
    placement = Placement((0.125, 0.25, -0.5), (0.5, 0.5, 0.5, 0.5))
    intent = intent_at(movement="close+pronation", signal="degraded", placement=placement)
    state = feed(probe, IntentProtocol("left").frame(intent, True)[0])[0]["state"]
    assert (state["Movement"], state["Confidence"], state["Signal"], state["Side"]) == (
        "close+pronation",
        0.75,
        1,
        0,
    )
    assert state["Activations"][:3] == [0, 0.5, 0]
    assert [state["Position"][axis] for axis in "XYZ"] == [-0.125, 0.25, 0.5]
    assert [state["Orientation"][axis] for axis in "XYZW"] == [-0.5, 0.5, -0.5, 0.5]


def test_an_overtaken_or_repeated_packet_never_moves_the_hand_back(probe):
    protocol = IntentProtocol("right")
    frame(protocol, "rest")
    first, second, third = (frame(protocol, name) for name in ("open", "pinch", "close"))
    shown = feed(probe, first, third, second, third)
    assert [each["state"]["Movement"] for each in shown] == ["open", "close", "close", "close"]
    assert shown[-1]["counts"] == {"Received": 2, "Lost": 1, "Stale": 2, "Malformed": 0}


def test_a_restarted_sender_is_followed_at_once_and_the_old_one_only_after_a_silence(probe):
    old, new = IntentProtocol("right"), IntentProtocol("right")
    early = [frame(old, "open") for _ in range(50)]
    shown = feed(probe, early[-3], frame(new, "close"), early[-2], early[-1], times_s=[0, 0.1, 0.2, 1.5])
    assert [each["state"]["Movement"] for each in shown] == ["open", "close", "close", "open"]


def test_the_numbering_may_wrap(probe):
    protocol = IntentProtocol("right")
    last, first = (bytearray(frame(protocol, name)) for name in ("open", "close"))
    last[SEQUENCE], first[SEQUENCE] = struct.pack(">i", 2**31 - 1), bytes(4)
    assert said(bytes(last))["/intent/header"][2] == 2**31 - 1
    assert feed(probe, last, first)[-1]["counts"] == {"Received": 2, "Lost": 0, "Stale": 0, "Malformed": 0}


def test_a_stop_fires_once_even_if_its_own_packet_was_lost(probe):
    protocol = IntentProtocol("right")
    before = frame(protocol, "open")
    protocol.event(Event("stop", 0.0), False)
    shown = feed(probe, before, *protocol.heartbeat("ok", False), *protocol.heartbeat("ok", False))
    assert [each["events"] for each in shown] == [[], [["Stop", "", 0, 0]], []]
    assert [each["state"]["Visible"] for each in shown] == [True, False, False]


def test_the_time_stays_that_of_the_pose_when_the_next_pose_is_lost(probe):
    protocol = IntentProtocol("right")
    frame(protocol, "rest")
    shown = protocol.frame(intent_at(0.1, movement="open"), True)[0]
    _lost, *singles = protocol.frame(intent_at(0.2, movement="close"), True)
    later = protocol.frame(intent_at(0.3, movement="pinch"), True)[0]
    states = [each["state"] for each in feed(probe, shown, *singles, later)]
    assert singles
    assert {(state["Movement"], state["TimeMs"]) for state in states} == {("open", 100), ("pinch", 300)}


def test_a_packet_with_one_bad_value_or_another_version_changes_nothing(probe):
    def packet(version, number, *angles):
        header = message("/intent/header", version, 7, number, 0)
        return bundle(header, message("/intent/new", 1, "thing"), message("/intent/pose", *angles)).dgram

    ones = [1.0] * 23
    bad = [packet(1, 2, *ones, float("nan")), packet(1, 3, *ones), packet(2, 4, *ones, 1.0)]
    last = feed(probe, packet(1, 1, *[5.0] * 24), *bad)[-1]
    assert last["state"]["Angles"] == [5] * 24
    assert last["counts"]["Malformed"] == 3


def test_receiving_allocates_nothing_for_each_packet(probe):
    packets = every_kind_of_packet(1000)
    [measured] = probe.run("Allocations", free_port(), lines=[packet.hex() for packet in packets])
    # The runtime makes a few objects once, when two threads first meet at a lock. The smallest is 24 bytes.
    assert measured["bytes"] / (len(packets) / 2) < 1


def test_the_parser_survives_a_million_mutated_packets(probe):
    [result] = probe.run("Fuzz", 1_000_000, lines=[packet.hex() for packet in every_kind_of_packet(9)])
    counts = result["counts"]
    assert counts["Received"] + counts["Malformed"] == 1_000_000
    assert min(counts["Received"], counts["Malformed"]) > 100_000
    assert result["queued"] <= 256
