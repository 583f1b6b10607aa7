"""Seconds from typing `mirrorhand demo` to a drawn window, and to a moving hand. Linux; needs Xvfb."""

import os
import subprocess
import sys
import time

import numpy as np
from live_latency import running, virtual_display
from osc_latency import loopback_socket
from PIL import ImageGrab

RUNS = 5


def start_once(display: str) -> tuple[float, float]:
    with loopback_socket() as udp:
        udp.settimeout(60)
        command = [sys.executable, "-m", "game", "demo", "--osc", str(udp.getsockname()[1])]
        began_s = time.perf_counter()
        with running(command, env=os.environ | {"DISPLAY": display}, stderr=subprocess.DEVNULL) as game:
            while not ImageGrab.grab(xdisplay=display).getbbox() and game.poll() is None:
                time.sleep(0.03)
            drawn_s = time.perf_counter()
            while b"/intent/pose" not in udp.recv(2048):
                pass
            return drawn_s - began_s, time.perf_counter() - began_s


if __name__ == "__main__":
    with virtual_display() as name:
        drawn_s, moving_s = np.median([start_once(name) for _ in range(RUNS)], axis=0)
    print(f"first frame {drawn_s:.2f} s; calibrated and decoding {moving_s:.2f} s (median of {RUNS})")
