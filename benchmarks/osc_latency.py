"""Delay and loss of the OSC stream at 120 Hz on loopback, beside a destination that is down.

    python benchmarks/osc_latency.py               # half a minute
    python benchmarks/osc_latency.py --minutes 10

A second process receives. Both read the system's one monotonic clock, so the delay runs from just before
`Sender.send` to the return of the receiver's `recv`. The peer is python-osc building the same messages.
"""

import argparse
import multiprocessing
import socket
import time
from contextlib import closing, suppress

import numpy as np
from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder

from intent.hand.joints import GREATEST_DEG, LEAST_DEG
from intent.messages import Intent
from intent.osc.protocol import POSE, IntentProtocol
from intent.osc.sending import Sender

RATE_HZ = 120
SEQUENCE, TIME_MS = slice(52, 56), slice(56, 60)
POSES = np.random.default_rng(0).uniform(LEAST_DEG, GREATEST_DEG, (256, 24))


def intent_number(number: int) -> Intent:
    pose = POSES[number % len(POSES)]
    return Intent(number / RATE_HZ, "close", 0.9, {"close": 0.5}, {}, pose, np.ones(24), "ok")


def loopback_socket() -> socket.socket:
    udp = socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    return udp


def receive(pipe) -> None:
    arrived_s, sequences = {}, []
    with loopback_socket() as udp, suppress(TimeoutError):
        pipe.send(udp.getsockname()[1])
        udp.settimeout(3.0)
        while packet := udp.recv(2048):
            now_s = time.perf_counter()
            sequences.append(int.from_bytes(packet[SEQUENCE]))
            if POSE.encode() in packet:
                arrived_s[round(int.from_bytes(packet[TIME_MS]) * RATE_HZ / 1000)] = now_s
    pipe.send((arrived_s, sequences))


def soak(minutes: float) -> None:
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    receiver = context.Process(target=receive, args=(far_end,), daemon=True)
    receiver.start()
    port = pipe.recv()
    with loopback_socket() as closed:
        down = closed.getsockname()[1]
    made_s, left_s = np.zeros((2, round(minutes * 60 * RATE_HZ)))
    with closing(Sender([str(down), str(port)], "intent", "right")) as sender:
        began_s = time.perf_counter()
        for number in range(len(made_s)):
            time.sleep(max(began_s + number / RATE_HZ - time.perf_counter(), 0.0))
            intent = intent_number(number)
            made_s[number] = time.perf_counter()
            sender.send(intent)
            left_s[number] = time.perf_counter()
            sender.beat(intent.time_s)
    arrived_s, sequences = pipe.recv()
    receiver.join()

    delay_ms = 1000 * (np.array(list(arrived_s.values())) - made_s[list(arrived_s)])
    print(f"{len(made_s)} frames in {minutes:g} minutes; {len(made_s) - len(arrived_s)} lost")
    print(f"{max(sequences)} packets; {max(sequences) - len(sequences)} lost")
    for title, values in (("sent", 1000 * (left_s - made_s)), ("received", delay_ms)):
        median, p99, worst = np.percentile(values, [50, 99, 100])
        print(f"intent to packet {title}: median {median:.3f} ms, p99 {p99:.3f} ms, worst {worst:.1f} ms")
    first, *_, last = (np.median(part) for part in np.array_split(delay_ms, 10))
    print(f"median delay in the first tenth {first:.3f} ms, in the last {last:.3f} ms")


def with_python_osc(packets: list[list[tuple[str, list]]]) -> None:
    for messages in packets:
        bundle = OscBundleBuilder(IMMEDIATELY)
        for address, arguments in messages:
            message = OscMessageBuilder(address)
            for argument in arguments:
                message.add_arg(argument)
            bundle.add_content(message.build())
        bundle.build()


def encoding() -> None:
    protocol = IntentProtocol("right")
    intents = [intent_number(2 * number) for number in range(200)]
    plain = [
        [
            [(each.address, each.params) for each in OscBundle(packet)]
            for packet in protocol.frame(intent, True)
        ]
        for intent in intents
    ]
    ours_s = peer_s = 0.0
    for _ in range(5):
        began_s = time.process_time()
        for intent in intents:
            protocol.frame(intent, True)
        between_s = time.process_time()
        for packets in plain:
            with_python_osc(packets)
        ours_s, peer_s = ours_s + between_s - began_s, peer_s + time.process_time() - between_s
    ours_us, peer_us = (1e6 * total_s / (5 * len(intents)) for total_s in (ours_s, peer_s))
    print(f"CPU to encode a frame: {ours_us:.0f} µs; python-osc {peer_us:.0f} µs ({peer_us / ours_us:.0f}×)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=0.5)
    minutes = parser.parse_args().minutes
    encoding()
    soak(minutes)
