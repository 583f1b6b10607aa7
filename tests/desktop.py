"""The real game window under Xvfb, pressed by real keys and heard over OSC."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from pythonosc.osc_packet import OscPacket

PATIENCE_S = 120


class Game:
    def __init__(self, process, listener, xdotool, environment):
        self.process, self._listener = process, listener
        self._xdotool, self._environment = xdotool, environment

    def xdotool(self, *words):
        command = [self._xdotool, *map(str, words)]
        done = subprocess.run(
            command, env=self._environment, capture_output=True, text=True, timeout=PATIENCE_S
        )
        return done.stdout

    def focus(self):
        windows, deadline_s = [], time.monotonic() + PATIENCE_S
        while not windows:  # The search fails if it meets a window that SDL is just replacing.
            assert time.monotonic() < deadline_s, "No window opened."
            windows = self.xdotool("search", "--onlyvisible", "--pid", self.process.pid).split()
            time.sleep(0.1)
        self.xdotool("windowfocus", "--sync", windows[0])

    def hear(self, wanted):
        """Return the first message from now on for which `wanted(address, values)` holds."""
        deadline_s = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline_s:
            for timed in OscPacket(self._listener.recv(2048)).messages:
                if wanted(timed.message.address, timed.message.params):
                    return timed.message.params
        raise AssertionError("The game never sent that message.")

    def output(self):
        printed, messages = self.process.communicate(timeout=PATIENCE_S)
        assert (self.process.returncode, "Traceback" in messages) == (0, False), messages
        return printed


@contextmanager
def game_window(display, xdotool, folder, *words):
    environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(PATIENCE_S)
        command = [
            sys.executable,
            "-m",
            "game",
            *map(str, words),
            "--osc",
            f"127.0.0.1:{listener.getsockname()[1]}",
        ]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            command, cwd=folder, env=environment, text=True, start_new_session=True, **pipes
        ) as process:
            try:
                game = Game(process, listener, xdotool, environment)
                game.focus()
                yield game
            finally:
                process.kill()
