"""Waiting for a game in another process."""

import time

PATIENCE_S = 120


def until(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.02)
