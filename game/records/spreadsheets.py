"""A patient's records as CSV tables."""

import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from game.records.files import private_file
from game.records.patients import Patient
from game.records.sessions import Session
from game.records.store import Store
from intent.errors import UserError
from intent.tables.writing import write_table

Row = Mapping[str, Any]

_DECIMALS = 3
_RATINGS = ("phantom_pain", "stump_pain", "telescoping")


def _each_session(store: Store, patient: Patient) -> Iterator[tuple[Session, Row]]:
    for session in store.sessions.of(patient.id):
        started = session.started.strftime("%Y-%m-%d %H:%M:%S")
        yield session, {"session": session.id, "started": started, "simulated": session.simulated}


def _picked(record: object, names: str) -> Row:
    return {name: getattr(record, name) for name in names.split()}


def _sessions(store: Store, patient: Patient) -> Iterator[Row]:
    for session, key in _each_session(store, patient):
        before, after = dict[str, float](session.before.items()), dict[str, float](session.after.items())
        yield {
            **key,
            **_picked(session, "kind place stage"),
            "inputs": " ".join(session.inputs),
            "ending": session.ending or "cut_short",
            **_picked(session, "duration_s active_s missing_side_s repetitions completed warnings"),
            **{f"{name}_before": before.get(name) for name in (*_RATINGS, "weighted_pain")},
            **{f"{name}_after": after.get(name) for name in _RATINGS},
        }


def _answers(store: Store, patient: Patient) -> Iterator[Row]:
    for session, key in _each_session(store, patient):
        for answer in store.sessions.answers(session.id):
            yield {**key, **asdict(answer)}


def _levels(store: Store, patient: Patient) -> Iterator[Row]:
    for session, key in _each_session(store, patient):
        for result in store.sessions.results(session.id):
            yield {
                **key,
                **_picked(result, "level title exercise stage ending planned trials completed score"),
                **_picked(result, "active_s missing_side_s"),
                "difficulty_start": result.difficulty and result.difficulty.start,
                "difficulty_end": result.difficulty and result.difficulty.end,
                **result.figures,
                **{f"quality_against_{reference}": mean for reference, mean in result.quality.items()},
            }


def _repetitions(store: Store, patient: Patient) -> Iterator[Row]:
    for session, key in _each_session(store, patient):
        for repetition in store.sessions.repetitions(session.id):
            quality = repetition.quality
            yield {
                **key,
                **_picked(repetition, "level exercise number movement task effort difficulty active_s"),
                **_picked(repetition.outcome, "completed merit"),
                "input": repetition.measured.kind,
                "quality": quality and quality.score,
                "quality_reference": quality and quality.reference,
                **{
                    f"quality_{name}": score
                    for name, score in (quality.sub_scores if quality else {}).items()
                },
                **repetition.outcome.measures,
            }


def _notes(store: Store, patient: Patient) -> Iterator[Row]:
    for note in store.notes.of(patient.id):
        yield {"day": note.day.isoformat(), **_picked(note, "kind phantom_pain stump_pain text session")}


def _ranges(store: Store, patient: Patient) -> Iterator[Row]:
    for record in store.ranges.of(patient.id):
        for joint, least_deg in record.least_deg.items():
            yield {
                "measured": record.measured.strftime("%Y-%m-%d %H:%M:%S"),
                **_picked(record, "hand method"),
                "joint": joint,
                "least_deg": least_deg,
                "greatest_deg": record.greatest_deg[joint],
            }


TABLES: dict[str, Callable[[Store, Patient], Iterator[Row]]] = {
    "sessions": _sessions,
    "answers": _answers,
    "levels": _levels,
    "repetitions": _repetitions,
    "notes": _notes,
    "ranges": _ranges,
}
_MOST_COLUMNS = 200


def _column(rows: Sequence[Row], name: str) -> Any:
    cells = [row.get(name) for row in rows]
    return np.array([round(cell, _DECIMALS) if isinstance(cell, float) else cell for cell in cells], object)


def write_csv(store: Store, patient_id: str, table: str, path: Path) -> None:
    """Write one of `TABLES`. A figure that only some exercises have is empty in the other rows."""
    if table not in TABLES:
        raise UserError(f"There is no table called '{table}'. Use one of: {', '.join(TABLES)}.")
    patient = store.patients.get(patient_id)
    rows = [{"patient": patient.pseudonym, **row} for row in TABLES[table](store, patient)]
    names = list(dict.fromkeys(name for row in rows for name in row)) or ["patient"]
    if len(names) > _MOST_COLUMNS:
        raise UserError(f"The {table} have {len(names):,} kinds of figure, too many for one table.")
    write_table(path, {name: _column(rows, name) for name in names})


def write_csv_zip(store: Store, patient_id: str, path: Path) -> None:
    with (
        store.scratch() as folder,
        private_file(store, path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for table in TABLES:
            write_csv(store, patient_id, table, folder / f"{table}.csv")
            archive.write(folder / f"{table}.csv", f"{table}.csv")
