"""Writes records from the frame loop: at once where it can, later where it cannot, and never waiting."""

import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal, Self

from game.records.database import Busy, NoRoom
from game.records.sessions import Beginning
from game.records.store import Store
from game.session.records import Record, SessionEnd

Write = Callable[[Store], object]
Problem = Literal["busy", "full"]

RESERVE_BYTES = 16 * 2**20
"""Set aside during play and given back if the disk fills: room for about 600 repetitions."""
_MOST_A_FRAME = 8
_RETRY_S = 0.05
_QUIET_FOR_S = 3.0
"""A wait for another program's write is usually over before anyone needs to know of it."""


def _set_aside(path: Path) -> None:
    try:
        path.write_bytes(
            os.urandom(RESERVE_BYTES)
        )  # A disk that compresses would set nothing aside for zeros.
    except OSError:
        path.unlink(missing_ok=True)


def _to_the_disk(path: Path) -> None:
    with suppress(OSError), path.open("rb+") as file:
        os.fsync(file.fileno())


class Recorder:
    """Once `keep` has written something, killing the program cannot undo it.

    Waiting for the disk itself, against a power cut, is left to a thread.
    """

    def __init__(self, folder: Path, on_problem: Callable[[Problem], None] = lambda _problem: None) -> None:
        self.problem: Problem | None = None
        """Why records are waiting, once they have waited a while."""
        self._on_problem = on_problem
        self._store = Store(folder)
        for setting in ("busy_timeout = 0", "synchronous = NORMAL", "wal_autocheckpoint = 0"):
            self._store.database.rows(f"PRAGMA {setting}")
        self._waiting: deque[Write] = deque()
        self._failing_since_s: float | None = None
        self._next_try_s = 0.0
        self._log = Path(f"{self._store.database.path}-wal")
        self._reserve = self._store.private_folder / "reserve"
        self._background = ThreadPoolExecutor(1)
        self._background.submit(_set_aside, self._reserve)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        """Wait, for as long as it takes, until everything is written."""
        try:
            while self._waiting:
                time.sleep(_RETRY_S)
                self.retry()
        finally:
            self._give_back_the_reserve()
            self._background.shutdown()
            with suppress(Busy, NoRoom):
                self._store.database.rows("PRAGMA wal_checkpoint(PASSIVE)")
            self._store.close()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def session(self, beginning: Beginning) -> Callable[[Record], None]:
        """Return the function that takes a session's records. A session that only ends leaves no trace."""
        positions = count()

        def on_record(record: Record) -> None:
            position = next(positions)
            if not position:
                if isinstance(record, SessionEnd):
                    return
                self._waiting.append(lambda store: store.sessions.begin(beginning))
            self.keep(lambda store: store.sessions.add(beginning.id, position, record))

        return on_record

    def keep(self, write: Write) -> None:
        self._waiting.append(write)
        self.retry()

    def retry(self) -> None:
        """Call it every frame. A backlog is written a few records at a time."""
        began_s = time.monotonic()
        if not self._waiting or began_s < self._next_try_s:
            return
        try:
            for _ in range(min(len(self._waiting), _MOST_A_FRAME)):
                self._waiting[0](self._store)
                self._waiting.popleft()
        except (Busy, NoRoom) as error:
            self._failed("busy" if isinstance(error, Busy) else "full", began_s)
        except Exception:
            self._waiting.clear()  # Trying again cannot mend this, as when the patient has been deleted.
            raise
        else:
            self.problem, self._failing_since_s = None, None
            self._background.submit(_to_the_disk, self._log)

    def _failed(self, problem: Problem, now_s: float) -> None:
        self._failing_since_s = self._failing_since_s or now_s
        if problem == "full":
            self._give_back_the_reserve()
            self._next_try_s = now_s + _RETRY_S
        if now_s - self._failing_since_s >= _QUIET_FOR_S and self.problem != problem:
            self.problem = problem
            self._on_problem(problem)

    def _give_back_the_reserve(self) -> None:
        self._background.submit(self._reserve.unlink, missing_ok=True)
