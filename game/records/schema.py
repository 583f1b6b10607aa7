"""The tables. A step that has been released is never edited: a change is one more step at the end."""

import sqlite3
from collections.abc import Sequence

APPLICATION_ID = int.from_bytes(b"MHnd")

# Moments are seconds since 1970 in UTC. `record` columns hold JSON; the columns beside one repeat what
# queries need of it. `position` counts all that a session recorded, in order.
STEPS: Sequence[Sequence[str]] = [
    [
        "CREATE TABLE purpose (kind TEXT NOT NULL)",
        "INSERT INTO purpose VALUES ('backup')",
        """CREATE TABLE patients (
            id TEXT PRIMARY KEY, folded_pseudonym TEXT NOT NULL, changed REAL NOT NULL,
            at_home INTEGER NOT NULL, record TEXT NOT NULL
        )""",
        "CREATE INDEX patients_by_pseudonym ON patients (folded_pseudonym)",
        "CREATE INDEX patients_at_home ON patients (folded_pseudonym) WHERE at_home",
        """CREATE TABLE models (
            patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE, kind TEXT NOT NULL,
            simulated INTEGER NOT NULL, calibrated REAL NOT NULL, file BLOB NOT NULL,
            PRIMARY KEY (patient, kind, simulated)
        )""",
        """CREATE TABLE reference_trials (
            patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE,
            kind TEXT NOT NULL, task TEXT NOT NULL, record TEXT NOT NULL, samples BLOB NOT NULL
        )""",
        "CREATE INDEX reference_trials_by_patient ON reference_trials (patient, kind)",
        "CREATE TABLE levels (name TEXT PRIMARY KEY, record TEXT NOT NULL)",
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY, patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE,
            started REAL NOT NULL, simulated INTEGER NOT NULL, record TEXT NOT NULL, end_record TEXT
        )""",
        "CREATE INDEX sessions_by_patient ON sessions (patient, started, id)",
        """CREATE TABLE answers (
            session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, position INTEGER NOT NULL,
            record TEXT NOT NULL, PRIMARY KEY (session, position)
        ) WITHOUT ROWID""",
        """CREATE TABLE results (
            session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, position INTEGER NOT NULL,
            exercise TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (session, position)
        ) WITHOUT ROWID""",
        """CREATE TABLE repetitions (
            session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, position INTEGER NOT NULL,
            completed INTEGER NOT NULL, active_s REAL NOT NULL, effort TEXT NOT NULL, task TEXT NOT NULL,
            input TEXT NOT NULL, reference TEXT, score REAL, PRIMARY KEY (session, position)
        ) WITHOUT ROWID""",
        """CREATE TABLE repetition_details (
            session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, position INTEGER NOT NULL,
            record TEXT NOT NULL, samples BLOB, PRIMARY KEY (session, position)
        )""",
        """CREATE TABLE notes (
            id TEXT PRIMARY KEY, patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE,
            day TEXT NOT NULL, record TEXT NOT NULL
        )""",
        "CREATE INDEX notes_by_patient ON notes (patient, day)",
        """CREATE TABLE ranges (
            id TEXT PRIMARY KEY, patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE,
            measured REAL NOT NULL, record TEXT NOT NULL
        )""",
        "CREATE INDEX ranges_by_patient ON ranges (patient, measured)",
    ],
]


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, version: int | None = None) -> None:
    """Take the steps up to `version`, or all. Call it in a transaction, so that a failure changes nothing."""
    done = version_of(connection)
    for number, step in enumerate(STEPS[done:version], done + 1):
        for statement in step:
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number}")
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def layout_of(connection: sqlite3.Connection) -> set[str]:
    """Return the definition of every table, index, view and trigger."""
    rows = connection.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")
    return {" ".join(str(sql).split()) for (sql,) in rows}
