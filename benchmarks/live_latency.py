"""From a sample's arrival to its OSC packet, while the game draws in a real window. Linux; needs Xvfb.

    python benchmarks/live_latency.py
    python benchmarks/live_latency.py --with tags:sim --with camera:hand.mp4

This script is the armband: it sends the simulated arm's eight channels at 1 kHz over OSC, five samples to a
packet. Every fifth packet completes a decoding step. The delay runs from just before that packet is sent to
the kernel's time of arrival of the pose that it gives. Other inputs give poses too, so the armband's is told
by its time stamp.
"""

import argparse
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
from osc_latency import TIME_MS, loopback_socket

from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated
from intent.learning.model_file import save_model
from intent.messages import Prompt
from intent.osc.packets import BUNDLE_START, element
from intent.osc.protocol import POSE
from intent.simulation.emg import SimulatedEmg
from intent.simulation.person import SimulatedPerson

MOVEMENTS = ("open", "close", "wrist_flexion", "wrist_extension")
LEVEL = f"exercise = 'match'\nstage = 2\nmovements = {list(MOVEMENTS)}\nrepetitions = 20\n"
PACKET_S, PACKETS_A_STEP = 0.005, 5
WARM_UP_S, BLOCK_S = 12.0, 2.0
SO_TIMESTAMPNS = 35


def armband_packets(seconds: float) -> list[bytes]:
    person, rows = SimulatedPerson(), []
    source = SimulatedEmg(person)
    for second in range(round(seconds)):
        person.hear(Prompt({MOVEMENTS[second // 4 % 4]: 0.7} if second % 4 else {}), second)
        rows += [row for run in source.read(second + 0.999) for row in run.values.tolist()]
    each = round(PACKET_S * source.rate_hz)
    return [
        BUNDLE_START + b"".join(element("/emg", *row) for row in rows[first : first + each])
        for first in range(0, len(rows), each)
    ]


def free_port() -> int:
    with loopback_socket() as udp:
        return udp.getsockname()[1]


@contextmanager
def running(command: list[str], **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def virtual_display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with running(command, stderr=subprocess.DEVNULL) as server:
        yield f":{server.stdout.readline().strip()}"


def exchange(udp: socket.socket, packets: list[bytes], emg_port: int, control_port: int, game):
    """Return when each packet was sent, each pose's arrival and stamp, and the game's memory each second."""
    sent_s, poses, memory_mb = [], [], []
    began_s = time.time()
    for number, packet in enumerate(packets):
        time.sleep(max(0.0, began_s + number * PACKET_S - time.time()))
        sent_s.append(time.time())
        udp.sendto(packet, ("127.0.0.1", emg_port))
        if number % 200 == 199:
            udp.sendto(BUNDLE_START + element("/control/start"), ("127.0.0.1", control_port))
            memory_mb.append(sum(each.memory_info().rss for each in (game, *game.children())) / 2**20)
        with suppress(BlockingIOError):
            while message := udp.recvmsg(2048, 64, socket.MSG_DONTWAIT):
                if POSE.encode() in message[0]:
                    seconds, nanoseconds = struct.unpack("ll", message[1][0][2])
                    poses.append((seconds + nanoseconds / 1e9, int.from_bytes(message[0][TIME_MS]) / 1000))
    return np.array(sent_s), np.array(poses), memory_mb


def delays_in_block(sent_s: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """The decoder counts samples from wherever it began to listen, so find which packets end its steps."""

    def next_pose(times_s: np.ndarray) -> np.ndarray:
        return np.minimum(np.searchsorted(poses[:, 0], times_s), len(poses) - 1)

    phases = [sent_s[phase::PACKETS_A_STEP] for phase in range(PACKETS_A_STEP)]
    ends_s = min(phases, key=lambda times_s: np.percentile(poses[next_pose(times_s), 0] - times_s, 70))
    due_s = np.arange(len(ends_s)) * PACKET_S * PACKETS_A_STEP
    due_s += np.median(poses[next_pose(ends_s), 1] - due_s) - PACKET_S
    own = np.maximum(next_pose(ends_s), np.minimum(np.searchsorted(poses[:, 1], due_s), len(poses) - 1))
    return 1000 * (poses[own, 0] - ends_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--with", dest="others", action="append", default=[], metavar="INPUT")
    parser.add_argument("--seconds", type=float, default=40)
    args = parser.parse_args()
    packets = armband_packets(WARM_UP_S + args.seconds + 1)
    simulated = ("sim", *(text for text in args.others if text.endswith(":sim")))
    emg_port, control_port = free_port(), free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        loopback_socket() as udp,
        virtual_display() as display,
    ):
        udp.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        level, model = Path(folder, "long.toml"), Path(folder, "arm.model")
        level.write_text(LEVEL)
        save_model(calibrate_simulated(Setup(simulated), MOVEMENTS), model)
        words = [f"--input={text}" for text in (f"emg:osc/{emg_port}", *args.others)]
        words += [f"--model={model}", f"--osc={udp.getsockname()[1]}", f"--control={control_port}"]
        environment = os.environ | {"DISPLAY": display}
        with running([sys.executable, "-m", "game", "play", str(level), *words], env=environment) as game:
            sent_s, poses, memory_mb = exchange(
                udp, packets, emg_port, control_port, psutil.Process(game.pid)
            )

    first, block = round(WARM_UP_S / PACKET_S), round(BLOCK_S / PACKET_S)
    starts = range(first, len(sent_s) - block, block)
    delays_ms = np.concatenate([delays_in_block(sent_s[at : at + block], poses) for at in starts])
    early, late = (np.median(part) for part in np.array_split(delays_ms, 4)[::3])
    print(f"inputs: {', '.join(['emg:osc', *args.others])}; {len(delays_ms)} steps")
    print(f"delay: median {np.median(delays_ms):.2f} ms, p99 {np.percentile(delays_ms, 99):.2f} ms")
    print(f"median in the first quarter {early:.2f} ms, in the last {late:.2f} ms")
    print(f"memory of game and engine: {memory_mb[round(WARM_UP_S)]:.0f} MB, then {memory_mb[-1]:.0f} MB")


if __name__ == "__main__":
    main()
