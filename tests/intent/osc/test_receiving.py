import socket
import struct
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intent.errors import UserError
from intent.messages import Command
from intent.osc.addresses import endpoint_named
from intent.osc.control import ControlListener
from intent.osc.packets import BadPacket, parse
from intent.osc.receiving import Listener, listening_at
from tests.intent.osc.wire import bundle, eventually, free_port, message, post

GOOD = bundle(message("/a", 1, 2.5, "é", True, 2**40), bundle(message("/b"), message("/c", 0.5, 0.25))).dgram
OTHER_COMPUTER = "127.0.0.2"


@pytest.fixture
def port():
    return free_port()


def test_nested_bundles_and_the_usual_types_are_read_in_order():
    assert parse(GOOD) == [("/a", (1, 2.5, "é", 1, 2**40)), ("/b", ()), ("/c", (0.5, 0.25))]


@settings(max_examples=500)
@given(st.integers(0, len(GOOD)), st.integers(0, 8), st.binary(max_size=8))
def test_a_damaged_packet_is_read_or_refused_and_nothing_else(at, cut, inserted):
    with suppress(BadPacket):
        assert all(each.address.startswith("/") for each in parse(GOOD[:at] + inserted + GOOD[at + cut :]))


def deeply_nested():
    packet = message("/a")
    for _ in range(20):
        packet = bundle(packet)
    return packet


@pytest.mark.parametrize(
    ("packet", "reason"),
    [
        (b"", "malformed"),
        (b"GET / HTTP/1.1\r\n", "malformed"),
        (message("/a", 1.0).dgram[:-2], "malformed"),
        (b"/\xff\0\0,\0\0\0", "malformed"),
        (GOOD[:16] + struct.pack(">i", -4), "malformed"),
        (deeply_nested(), "malformed"),
        (message("/a", 1.0, float("nan")), "not finite"),
        (message("/a", "x", float("inf")), "not finite"),
        (message("/a", "x" * 20_000), "too large"),
    ],
    ids=range(9),
)
def test_a_bad_packet_is_dropped_and_counted_and_the_next_one_read(port, packet, reason):
    with closing(Listener(str(port))) as listener:
        post(port, packet, message("/good"))
        assert eventually(lambda: listener.messages(0.0)) == [("/good", ())]
        assert listener.dropped == {reason: 1}


def test_packets_past_the_rate_are_dropped_until_time_has_passed(port):
    with closing(Listener(str(port), most_per_s=10)) as listener:
        post(port, *[message("/a")] * 30)
        assert len(listener.messages(0.0)) == 10
        post(port, *[message("/a")] * 30)
        assert len(listener.messages(0.5)) == 5
        assert listener.dropped == {"too frequent": 45}


def test_a_port_is_open_on_loopback_alone_and_only_to_this_computer(port, caplog):
    with closing(Listener(str(port))) as listener:
        post(port, message("/a"), source=OTHER_COMPUTER)
        assert (listener.messages(0.0), listener.dropped) == ([], {"stranger": 1})
        assert str(listener.endpoint) == f"127.0.0.1:{port}"
    assert f"{port}@{OTHER_COMPUTER}" in caplog.messages[0]
    assert caplog.messages[1] == f"Dropped on port {port}: 1 stranger."


def test_a_headset_on_the_network_opens_every_interface_unless_one_is_named():
    assert str(listening_at(endpoint_named("9001"), [4])) == "0.0.0.0:9001"
    assert str(listening_at(endpoint_named("192.0.2.1:9001"), [4])) == "192.0.2.1:9001"


@pytest.mark.parametrize(("suffix", "allowed"), [(f"@{OTHER_COMPUTER}", ()), ("", (OTHER_COMPUTER,))])
def test_naming_one_computer_admits_it_and_no_other(port, suffix, allowed):
    with closing(Listener(f"{port}{suffix}", allowed)) as listener:
        post(port, message("/named"), source=OTHER_COMPUTER)
        post(port, message("/unnamed"), source="127.0.0.3")
        assert listener.messages(0.0) == [("/named", ())]


def test_opening_to_the_network_without_naming_a_sender_is_refused(port):
    with pytest.raises(UserError, match="address of the computer that may send"):
        Listener(f"0.0.0.0:{port}")


def test_a_port_in_use_says_so(port):
    with closing(Listener(str(port))), pytest.raises(UserError, match="choose another port"):
        Listener(str(port))


def test_a_reset_reported_by_windows_does_not_end_the_reading(port, monkeypatch):
    real, faults = socket.socket.recvfrom, [ConnectionResetError()]

    def recvfrom(udp, size):
        if faults:
            raise faults.pop()
        return real(udp, size)

    monkeypatch.setattr(socket.socket, "recvfrom", recvfrom)
    with closing(Listener(str(port))) as listener:
        post(port, message("/a"))
        assert listener.messages(0.0) == [("/a", ())]


def test_a_control_surfaces_button_counts_when_pressed_and_not_when_released(port):
    with closing(ControlListener(str(port))) as control:
        post(port, message("/control/pause", 1.0), message("/control/pause", 0.0))
        assert control.commands(0.0) == [Command("pause")]


@pytest.mark.parametrize("name", ["../secret", "/etc/level", "mine.toml", "C:\\level", "", "x" * 65, 3])
def test_a_level_from_the_wire_is_never_a_path(port, name):
    with closing(ControlListener(str(port))) as control:
        post(port, message("/control/level", name))
        assert (control.commands(0.0), control.dropped) == ([], {"unknown": 1})


def test_a_flood_of_commands_is_thinned_but_a_stop_gets_through(port):
    with closing(ControlListener(str(port))) as control:
        post(port, bundle(*[message("/control/start")] * 100, *[message("/control/stop")] * 100))
        assert control.commands(0.0) == [*[Command("start")] * 20, Command("stop")]
        assert control.dropped == {"too frequent": 80}
