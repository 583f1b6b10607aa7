"""One SQLite file, shared safely between threads and between the console and the game."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from game.records import schema
from intent.errors import UserError

PATIENCE_S = 20.0
"""How long a write waits for another program's write to finish."""
NO_SUCH_PATIENT = "That patient is not in the records. They may have been deleted."


class NotFound(UserError):
    """There is no such patient, session or level."""


class Busy(UserError):
    """Another program is writing. The same write can be tried again."""


class NoRoom(UserError):
    """The disk did not take a write. The same write can be tried again."""


class Damaged(UserError):
    """The file is not what this program wrote."""


def new_id() -> str:
    """Random, so that records made on different computers never share one."""
    return secrets.token_hex(8)


class Database:
    def __init__(self, path: Path, name: str, remedy: str = "Use another copy.") -> None:
        """Connect, and nothing more. Messages call the file `name`, and give `remedy` if it is damaged."""
        self.path, self.name, self._remedy = path, name, remedy
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(
                path, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False
            )

    def prepare(self, journal: str) -> None:
        """Check that the file is ours, and bring it up to this version."""
        # On macOS only a full sync reaches the disk, and a power cut without one can damage the file.
        for setting in ("foreign_keys", "secure_delete", "cell_size_check", "checkpoint_fullfsync"):
            self.rows(f"PRAGMA {setting} = ON")
        self.rows("PRAGMA trusted_schema = OFF")
        with self.reading() as connection:
            version = schema.version_of(connection)
            if schema.layout_of(connection) and self.value("PRAGMA application_id") != schema.APPLICATION_ID:
                raise self.damage()
        if version > len(schema.STEPS):
            raise UserError(f"{self.name} was written by a newer mirrorhand. Update this one to open it.")
        self.rows(f"PRAGMA journal_mode = {journal}")
        if version < len(schema.STEPS):
            with self.writing() as connection:
                schema.migrate(connection)

    def damage(self) -> Damaged:
        return Damaged(f"{self.name} is damaged, or is not a mirrorhand file. {self._remedy}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
                raise Busy(
                    "Another mirrorhand window is saving its records. Try again in a moment."
                ) from error
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise NoRoom("The disk is full, or cannot be written to. Free some space on it.") from error
            if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
                raise NoRoom(f"{self.path} cannot be written. Check its folder's permissions.") from error
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self.damage() from error
            raise

    def rows(self, query: str, *values: object) -> Sequence[Any]:
        with self._lock, self._explained():
            return self._connection.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        """Return the first cell of the answer, or None if it has no row."""
        return next(iter(self.column(query, *values)), None)

    def change(self, statement: str, *values: object) -> int:
        """Return the number of rows changed."""
        with self._lock, self._explained():
            try:
                return self._connection.execute(statement, values).rowcount
            except sqlite3.IntegrityError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
                    raise NotFound(NO_SUCH_PATIENT) from error
                raise

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute(begin)
            try:
                yield self._connection
                self._connection.commit()
            finally:
                self._connection.rollback()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """All queries in the block see the same moment."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All changes in the block are kept, or none. Inside another such block it is part of that one."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()
