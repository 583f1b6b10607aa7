"""The `.mirrorhand` file: a database with the same tables as the records, and a purpose.

So the steps that bring old records up to date do the same for old files.
"""

import re
import shutil
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Literal, cast

from game.records import schema
from game.records.database import Database, NotFound
from game.records.store import PRIVATE_FILE, Records, Store
from intent.errors import UserError
from intent.output_files import replacing

Kind = Literal["programme", "results", "patient", "backup"]

SUFFIX = ".mirrorhand"
LARGEST_BYTES: dict[Kind, int] = {
    "programme": 100 * 10**6,
    "results": 500 * 10**6,
    "patient": 10**9,
    "backup": 20 * 10**9,
}
_LARGEST_CELL_BYTES = 64 * 10**6
_SQLITE_HEADER = b"SQLite format 3\0"
_LONGEST_NAME = 40

_WHAT_TO_DO: dict[Kind, str] = {
    "programme": "is a home programme. To start it, open it with mirrorhand on the patient's computer",
    "results": "holds results from home. The therapist imports it in the console",
    "patient": "holds a patient's records. Import it in the console",
    "backup": "is a backup. Restore it in the console",
}


def file_name(kind: Kind, pseudonym: str = "") -> str:
    """Return a name that is safe on every system. Only a backup's has a date."""
    plain = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFKC", pseudonym))[:_LONGEST_NAME].strip("-")
    parts = (kind, plain, date.today().isoformat() if kind == "backup" else "")
    return "-".join(filter(None, parts)) + SUFFIX


@contextmanager
def private_file(store: Store, path: Path) -> Iterator[Path]:
    """Yield a new, empty file that takes `path`'s place if the block succeeds."""
    if path.resolve().parent == store.private_folder.resolve():
        raise UserError(f"{path.parent} holds the records themselves. Save the file in another folder.")
    with replacing(path) as scratch:
        scratch.touch(PRIVATE_FILE)
        yield scratch


@contextmanager
def file_to_send(store: Store, path: Path, kind: Kind) -> Iterator[Records]:
    """Yield empty records to fill."""
    with private_file(store, path) as scratch, Records(Database(scratch, path.name)) as records:
        records.database.prepare(journal="MEMORY")
        with records.database.writing():
            records.database.change("UPDATE purpose SET kind = ?", kind)
            yield records


def is_records_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER or path.suffix.casefold() == SUFFIX


def _refuse_if_large(path: Path, kinds: Sequence[Kind]) -> None:
    largest = max(LARGEST_BYTES[kind] for kind in kinds)
    if path.stat().st_size > largest:
        raise UserError(f"{path.name} is larger than {largest // 10**6:,} MB, the limit for such a file.")


def _check(database: Database) -> None:
    """A stranger's database could hold triggers or views, which are code: its layout must be exactly ours."""
    with database.reading() as connection, closing(sqlite3.connect(":memory:")) as ours:
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_CELL_BYTES)
        version = schema.version_of(connection)
        if version > len(schema.STEPS):
            return  # Preparing it says that a newer program is needed.
        schema.migrate(ours, version)
        if version < 1 or schema.layout_of(connection) != schema.layout_of(ours):
            raise database.damage()
        if database.value("PRAGMA integrity_check(1)") != "ok" or database.rows("PRAGMA foreign_key_check"):
            raise database.damage()


@contextmanager
def file_received(store: Store, path: Path, kinds: Sequence[Kind]) -> Iterator[tuple[Kind, Records]]:
    """Yield a checked private copy. A record in it that cannot be read raises `Damaged`."""
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    _refuse_if_large(path, kinds)
    with store.scratch() as folder, Records(Database(folder / "received", path.name)) as records:
        database = records.database
        with path.open("rb") as file:
            if file.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
                raise database.damage()
        shutil.copyfile(path, database.path)
        try:
            _check(database)
            database.prepare(journal="MEMORY")
            kind = cast(Kind, database.value("SELECT kind FROM purpose"))
            if kind not in kinds:
                raise UserError(f"{path.name} {_WHAT_TO_DO[kind]}.")
            _refuse_if_large(path, [kind])
            yield kind, records
        except (ValueError, TypeError, KeyError, OverflowError, sqlite3.Error, NotFound) as error:
            raise database.damage() from error
