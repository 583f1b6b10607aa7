import os
import threading
from contextlib import closing, contextmanager, suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intent.errors import UserError
from intent.sources import serial_ports
from intent.sources.discovery import find_devices
from intent.sources.emg import open_emg
from intent.sources.serial_device import parse_line
from tests.intent.sources.reading_emg import joined, paced, read_until

tty = pytest.importorskip("tty", reason="needs pseudo-terminals")


@contextmanager
def arduino(port, line):
    """A board on a pseudo-terminal, printing 500 lines a second. Leaving the block unplugs it."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    port.symlink_to(os.ttyname(theirs))
    stop = threading.Event()

    def send():
        for number in paced(500, stop):
            with suppress(BlockingIOError):
                os.write(ours, line(number) if number % 400 else b"\xff\xfeMyoWare ready 1\r\n")

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        port.unlink()
        os.close(ours)
        os.close(theirs)


def as_our_sketch(level):
    return lambda number: b"%d,%d,%d\r\n" % (number % 256, level + number * 7 % 11, 300 + number % 2)


def test_our_sketch_s_lines_are_read_and_a_replugged_board_comes_back(tmp_path):
    port = tmp_path / "ttyUSB0"
    with arduino(port, as_our_sketch(500)):
        source = open_emg(f"serial/{port}")
        _, values = joined(read_until(source, lambda runs: len(runs) > 50))
    with closing(source), arduino(port, as_our_sketch(900)):
        assert (source.channels, source.rate_hz) == (("ch1", "ch2"), pytest.approx(500, rel=0.1))
        np.testing.assert_allclose(values.mean(axis=0), [505, 300.5], atol=1)
        runs = read_until(source, lambda runs: runs[-1].values[-1, 0] >= 900 and not runs[-1].advice)
    assert (np.diff(joined(runs)[0]) > 0).all()


def test_labelled_values_keep_their_names_and_motion_is_left_out(tmp_path):
    def line(number):
        return b"millis:%d\tflexor: %.1f\taccX:%d\n" % (2 * number, number * 7 % 11 / 2, number % 2)

    with arduino(tmp_path / "tty", line), closing(open_emg(f"serial/{tmp_path}/tty@9600", 500)) as source:
        assert source.channels == ("flexor",)


@pytest.mark.parametrize(
    ("where", "cause"), [("/no/port", "cannot be opened"), ("COM3@fast", "not a baud rate")]
)
def test_a_wrong_port_gets_a_sentence(where, cause):
    with pytest.raises(UserError, match=cause):
        open_emg(f"serial/{where}")


@given(
    st.lists(st.sampled_from([b"1", b"-", b".", b"e", b"999", b",", b" ", b":", b"a", b"\xff"])).map(b"".join)
)
def test_noise_on_the_line_gives_finite_numbers_or_nothing(line):
    values, labels = parse_line(line)
    assert np.isfinite(values).all() and len(labels) <= len(values)


def test_usb_ports_are_offered_as_the_boards_they_are_likely_to_be(monkeypatch):
    ports = [("COM1", None, None), ("COM3", 0x2341, 0x43), ("COM4", 0x0403, 0x6015)]
    listed = [
        SimpleNamespace(device=name, name=name, vid=vid, pid=pid, product=None) for name, vid, pid in ports
    ]
    monkeypatch.setattr(serial_ports, "comports", lambda: listed)
    assert find_devices()[:2] == [
        ("emg:serial/COM3", "Arduino on COM3"),
        ("emg:brainflow/cyton/COM4", "OpenBCI Cyton on COM4"),
    ]
    with pytest.raises(UserError, match="Add one of COM3, COM4"):
        open_emg("serial")
