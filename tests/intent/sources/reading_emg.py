"""Ways of reading a source to its end, for the tests of recordings and devices."""

import socket
import threading
import time
from contextlib import contextmanager

import numpy as np
from pythonosc.osc_message_builder import build_msg

from intent.sources.emg import open_emg


def joined(runs):
    return np.concatenate([run.time_s for run in runs]), np.concatenate([run.values for run in runs])


def read_whole(path, rate_hz=None, channels=()):
    """Return the source, its times and its values."""
    source = open_emg(str(path), rate_hz, channels)
    runs = []
    try:
        while not source.finished:
            runs += source.read(np.inf)
    finally:
        source.close()
    return source, *joined(runs)


def read_until(source, enough, patience_s=60):
    """Poll a live source as the engine does, until its runs are `enough`."""
    runs, end_s = [], time.perf_counter() + patience_s
    while not (runs and enough(runs)):
        assert time.perf_counter() < end_s, "the samples never came"
        runs += source.read(time.perf_counter())
        time.sleep(0.002)
    return runs


def paced(rate_hz, stop):
    """Yield sample numbers as they fall due."""
    start_s, number = time.perf_counter(), 0
    while not stop.wait(0.004):
        while number < (time.perf_counter() - start_s) * rate_hz:
            yield number
            number += 1


@contextmanager
def sending_osc(messages, rate_hz=200):
    """Send each sample's (address, arguments) pairs to a free loopback port, which is yielded."""
    stop = threading.Event()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]

    def send():
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            for number in paced(rate_hz, stop):
                for address, arguments in messages(number):
                    sender.sendto(build_msg(address, arguments).dgram, ("127.0.0.1", port))

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield port
    finally:
        stop.set()
        thread.join()
