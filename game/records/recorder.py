"""Writes records from the frame loop: at once where it can, later where it cannot, and never waiting."""

import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

from game.records.database import Busy, NoRoom
from game.records.sessions import Beginning
from game.records.store import Store
from game.session.records import Record, SessionEnd

Write = Callable[[Store], object]

RESERVE_BYTES = 16 * 2**20
"""Set aside during play and given back if the disk fills: room for about 600 repetitions."""
RETRY_S = 0.05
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

    def __init__(self, folder: Path, on_problem: Callable[[str], None] = lambda _problem: None) -> None:
        self.problem = ""
        """Why records are waiting, or empty."""
        self._on_problem = on_problem
        self._store = Store(folder)
        for setting in ("busy_timeout = 0", "synchronous = NORMAL", "wal_autocheckpoint = 0"):
            self._store.database.rows(f"PRAGMA {setting}")
        self._waiting: deque[Write] = deque()
        self._failed_s = self._tried_s = 0.0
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
                time.sleep(RETRY_S)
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
        self._write()

    def retry(self) -> None:
        """Call it every frame."""
        if self._waiting and time.monotonic() - self._tried_s >= RETRY_S:
            self._write()

    def _write(self) -> None:
        self._tried_s = time.monotonic()
        try:
            with self._store.database.writing():
                for write in self._waiting:
                    write(self._store)
        except (Busy, NoRoom) as error:
            self._failed_s = self._failed_s or self._tried_s
            if isinstance(error, NoRoom):
                self._give_back_the_reserve()
            if self._tried_s - self._failed_s >= _QUIET_FOR_S and self.problem != str(error):
                self.problem = str(error)
                self._on_problem(self.problem)
            return
        except Exception:
            self._waiting.clear()  # Trying again cannot mend this, as when the patient has been deleted.
            raise
        self._waiting.clear()
        self.problem, self._failed_s = "", 0.0
        self._background.submit(_to_the_disk, self._log)

    def _give_back_the_reserve(self) -> None:
        self._background.submit(self._reserve.unlink, missing_ok=True)
