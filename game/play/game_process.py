"""The console's handle on the game, which has a process of its own and outlives the console."""

import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import IO, cast

from game.play.jobs import COMMAND, JOB, SNAPSHOT, Job, Snapshot
from intent.messages import Command

_STOPPED = "The game stopped unexpectedly. Every repetition finished until then is saved."


class GameProcess:
    """No call waits for the game, except `wait`."""

    def __init__(self, job: Job, folder: Path) -> None:
        """Start the job, with the records in this data folder."""
        self.job = job
        self.snapshot = Snapshot()
        # In a group of its own, it is not ended by Ctrl-C in the console's terminal, or by closing that.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "game.play.job_process", str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._lines: SimpleQueue[bytes | None] = SimpleQueue()
        self._lines.put(JOB.dump_json(job))
        self._speaker = threading.Thread(target=self._speak, daemon=True)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._speaker.start()
        self._listener.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._listener.is_alive()

    def send(self, command: Command) -> None:
        self._lines.put(COMMAND.dump_json(command))

    def wait(self, timeout_s: float | None = None) -> Snapshot:
        self._listener.join(timeout_s)
        return self.snapshot

    def close(self) -> None:
        """Give no more commands. The game goes on to its end."""
        self._lines.put(None)

    def _speak(self) -> None:
        with suppress(OSError), cast(IO[bytes], self._process.stdin) as pipe:
            for line in iter(self._lines.get, None):
                pipe.write(line + b"\n")
                pipe.flush()

    def _listen(self) -> None:
        last = self.snapshot
        with cast(IO[bytes], self._process.stdout) as pipe:
            for line in pipe:
                with suppress(ValueError):  # A game that was killed may leave half a line.
                    last = SNAPSHOT.validate_json(line)
                if last.state in ("starting", "running"):
                    self.snapshot = last
        # The end is told only now, when the game has let go of its camera and sensors.
        self._process.wait()
        self.close()
        self._speaker.join()
        ended = last.state in ("finished", "failed")
        self.snapshot = last if ended else replace(last, state="failed", error=_STOPPED)
