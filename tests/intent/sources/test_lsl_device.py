"""LSL listens on every interface and searches by multicast, so it is run only in a namespace of its own."""

import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from intent.errors import UserError
from intent.sources.discovery import find_devices
from intent.sources.emg import open_emg
from tests.intent.sources.reading_emg import joined, paced, read_until


def test_a_stream_is_found_read_and_found_again_after_a_restart(program):
    isolated = [program("unshare"), "--map-root-user", "--net"]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        pytest.skip("needs the right to make a network namespace")
    script = '"$0" link set lo up && "$0" route add 224.0.0.0/4 dev lo && exec "$1" -m "$2"'
    command = [
        *isolated,
        "sh",
        "-c",
        script,
        program("ip"),
        sys.executable,
        "tests.intent.sources.test_lsl_device",
    ]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@contextmanager
def outlet(name, kind, level):
    import pylsl

    info = pylsl.StreamInfo(name, kind, 3, 250, "float32", "")
    info.set_channel_labels(["flexor", "extensor", "Gyro X"])
    stop = threading.Event()

    def send():
        sender = pylsl.StreamOutlet(info)
        for number in paced(25, stop):
            sender.push_chunk([[level, level + number % 2, -1]] * 10)

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def inside_the_namespace():
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with pytest.raises(UserError, match="has no EMG stream"):
        open_emg("lsl")
    with outlet("Cap", "EEG", 0):
        with outlet("Left arm", "EMG", 10):
            assert ("emg:lsl/Left arm", "Left arm (LSL)") in find_devices(network=True)
            source = open_emg("lsl")
            _, values = joined(read_until(source, lambda runs: len(runs) > 10 and not runs[-1].advice))
        assert (source.channels, source.rate_hz) == (("flexor", "extensor"), 250)
        assert set(values.ravel()) == {10, 11}
        with closing(source), outlet("Left arm", "EMG", 20):
            runs = read_until(source, lambda runs: runs[-1].values[0, 0] == 20 and not runs[-1].advice)
        assert (np.diff(joined(runs)[0]) > 0).all()


if __name__ == "__main__":
    inside_the_namespace()
