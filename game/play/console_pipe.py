"""The game's end of the console's pipe. Threads do all the waiting, so a stalled console costs no frame."""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from game.activity import Activity, Effects, Tick
from game.play.jobs import COMMAND, JOB, SNAPSHOT, Snapshot
from game.play.snapshots import snapshot_of
from intent.messages import Command, Intent

SNAPSHOT_EVERY_S = 1 / 15
_LAST_WORD_S = 5.0
_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1


class ConsolePipe:
    """An `Attendant`. It takes over this process's standard input and output, which are the pipe."""

    def __init__(self) -> None:
        self._incoming = os.fdopen(os.dup(_STANDARD_INPUT), "rb", buffering=0)
        self._outgoing = os.fdopen(os.dup(_STANDARD_OUTPUT), "wb")
        # What a library prints must not reach the pipe, and the engine's process must not hold it open.
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, _STANDARD_INPUT)
        os.dup2(nowhere, _STANDARD_OUTPUT)
        self.job = JOB.validate_json(self._incoming.readline())
        self._snapshot = Snapshot()
        self._fresh = threading.Event()
        self._commands: deque[Command] = deque()
        self._intent: Intent | None = None
        self._paused = False
        self._told_s = -math.inf
        self._began_s: float | None = None
        self._speaker = threading.Thread(target=self._speak, daemon=True)
        self._speaker.start()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with suppress(OSError, ValueError):
            for line in self._incoming:
                self._commands.append(COMMAND.validate_json(line))

    def _speak(self) -> None:
        """Only the newest snapshot is sent, so none pile up."""
        with suppress(OSError), self._outgoing as pipe:
            state = "starting"
            while state in ("starting", "running"):
                self._fresh.wait()
                self._fresh.clear()
                snapshot = self._snapshot
                pipe.write(SNAPSHOT.dump_json(snapshot) + b"\n")
                pipe.flush()
                state = snapshot.state

    def tell(self, **changes: Any) -> None:
        self._snapshot = replace(self._snapshot, **changes)
        self._fresh.set()

    def end(self, error: str = "") -> None:
        self.tell(state="failed" if error else "finished", error=error, warning="", paused=False)
        self._speaker.join(_LAST_WORD_S)

    def commands(self) -> Sequence[Command]:
        return [self._commands.popleft() for _ in range(len(self._commands))]

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        self._began_s = tick.now_s if self._began_s is None else self._began_s
        self._intent = tick.intents[-1] if tick.intents else self._intent
        for event in effects.events:
            if event.kind in ("pause", "resume", "stop", "level"):
                self._paused = event.kind == "pause"
        if activity.finished or time.monotonic() - self._told_s >= SNAPSHOT_EVERY_S:
            self._told_s = time.monotonic()
            self._snapshot = snapshot_of(activity, self._intent, tick.statuses, self._snapshot)
            self.tell(state="running", elapsed_s=tick.now_s - self._began_s, paused=self._paused)
