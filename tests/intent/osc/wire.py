"""What the OSC tests share: intents to send, and sockets of their own on loopback."""

import select
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder

from intent.hand.joints import GREATEST_DEG, LEAST_DEG, REST_POSE
from intent.messages import Intent

PATIENCE_S = 120


def intent_at(time_s=0.0, pose=REST_POSE, movement="close", signal="ok", placement=None, activations=None):
    activations = {"close": 0.5} if activations is None else activations
    return Intent(time_s, movement, 0.75, activations, {}, pose, np.ones(24), signal, placement)


def random_poses(count, seed=0):
    return np.random.default_rng(seed).uniform(LEAST_DEG, GREATEST_DEG, (count, 24))


def in_unity(points, side):
    """Unity's z runs away from the viewer, and a left arm is a right one mirrored in x."""
    return points * ((1, 1, -1) if side == "right" else (-1, 1, -1))


def message(address, *arguments):
    builder = OscMessageBuilder(address)
    for argument in arguments:
        builder.add_arg(argument)
    return builder.build()


def bundle(*contents):
    builder = OscBundleBuilder(IMMEDIATELY)
    for content in contents:
        builder.add_content(content)
    return builder.build()


def said(packet):
    """Return a bundle's arguments by address, as python-osc reads them."""
    return {each.address: each.params for each in OscBundle(packet)}


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        return udp.getsockname()[1]


def post(port, *packets, source="127.0.0.1"):
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind((source, 0))
        for packet in packets:
            udp.sendto(getattr(packet, "dgram", packet), ("127.0.0.1", port))


def eventually(attempt):
    """Return the first true result."""
    end_s = time.monotonic() + PATIENCE_S
    while not (result := attempt()):
        assert time.monotonic() < end_s, "waited in vain"
        time.sleep(0.01)
    return result


class Inbox(socket.socket):
    def __init__(self):
        super().__init__(type=socket.SOCK_DGRAM)
        self.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        self.bind(("127.0.0.1", 0))
        self.settimeout(PATIENCE_S)
        self.address = f"127.0.0.1:{self.getsockname()[1]}"

    def next(self):
        return self.recv(65535)

    def waiting(self):
        packets = []
        while select.select([self], [], [], 0.02)[0]:
            packets.append(self.next())
        return packets

    def until(self, address, wanted=lambda arguments: True):
        """Read on until this address comes with the wanted arguments, and return them."""
        end_s = time.monotonic() + PATIENCE_S
        while (arguments := said(self.next()).get(address)) is None or not wanted(arguments):
            assert time.monotonic() < end_s, f"no {address} came"
        return arguments


@contextmanager
def running(*words, **options):
    """Run a program for the length of a block."""
    with subprocess.Popen([*map(str, words)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def mirrorhand_running(*words, **options):
    return running(sys.executable, "-m", "game", *words, **options)
