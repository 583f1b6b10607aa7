"""Copies records from one database to another. It only ever adds, and checks all that it copies."""

from game.records.database import Database
from game.records.references import SOURCES
from game.records.repetitions import REPETITION
from game.records.sessions import ANSWER, BEGINNING, END, RESULT
from game.records.store import Records
from intent.learning.model_file import model_from_bytes

MOST_SAMPLES = 2_000_000
"""In one session: the longest allowed, at 270 a second."""
_HIGHEST_ANSWER = 10


def copy_sessions(source: Records, target: Records, patient_id: str, place: str | None = None) -> int:
    """Copy a patient's sessions, or those held in one place. Return how many were new."""
    new = 0
    query = "SELECT record, end_record FROM sessions WHERE patient = ?"
    for record, end_record in source.database.rows(query, patient_id):
        beginning = BEGINNING.record(record)
        if place not in (None, beginning.place):
            continue
        new += target.sessions.begin(beginning)
        if target.database.value("SELECT patient FROM sessions WHERE id = ?", beginning.id) != patient_id:
            raise ValueError("the session is another patient's")
        _copy_contents(source.database, target, beginning.id)
        if end_record:
            target.sessions.add(beginning.id, 0, END.record(end_record))
    return new


def _copy_contents(source: Database, target: Records, session_id: str) -> None:
    for position, record in source.rows("SELECT position, record FROM answers WHERE session = ?", session_id):
        answer = ANSWER.record(record)
        if not 0 <= answer.value <= _HIGHEST_ANSWER:
            raise ValueError("an answer is off its scale")
        target.sessions.add(session_id, int(position), answer)
    for position, record in source.rows("SELECT position, record FROM results WHERE session = ?", session_id):
        target.sessions.add(session_id, int(position), RESULT.record(record))
    here = set(target.database.column("SELECT position FROM repetitions WHERE session = ?", session_id))
    samples = 0
    query = "SELECT position, record, samples FROM repetition_details WHERE session = ?"
    for position, record, packed in source.rows(query, session_id):
        if position not in here:
            repetition = REPETITION.record(record)
            count = len(repetition.replay(packed).time_s) if packed else 0
            samples += count
            if samples > MOST_SAMPLES or (
                packed and not 0 <= repetition.scored[0] < repetition.scored[1] <= count
            ):
                raise ValueError("the poses are not a session's")
            target.sessions.add_repetition(session_id, repetition, packed or None)


def copy_models(source: Records, target: Records, patient_id: str) -> None:
    """Of two calibrations of one input, the later is kept."""
    query = "SELECT kind, simulated, calibrated, file FROM models WHERE patient = ?"
    for kind, simulated, calibrated_s, file in source.database.rows(query, patient_id):
        model = model_from_bytes(file, source.database.name)
        # Ours are never compressed, so one that swells was made elsewhere.
        swollen = sum(
            array.nbytes for each in model.sections.values() for array in each.arrays.values()
        ) > len(file)
        if list(model.sections) != [kind] or swollen:
            raise ValueError("the calibration is not one that was stored here")
        target.database.change(
            "INSERT INTO models VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (patient, kind, simulated) "
            "DO UPDATE SET calibrated = ?4, file = ?5 WHERE calibrated < ?4",
            patient_id,
            kind,
            bool(simulated),
            float(calibrated_s),
            file,
        )


def copy_references(source: Records, target: Records, patient_id: str) -> None:
    for kind in SOURCES:
        target.references.give(patient_id, kind, source.references.given(patient_id, kind))


def copy_history(source: Records, target: Records, patient_id: str) -> int:
    """Copy calibrations, notes, measurements and sessions. Return how many sessions were new."""
    copy_models(source, target, patient_id)
    notes, ranges = source.notes.of(patient_id), source.ranges.of(patient_id)
    if any(note.patient != patient_id for note in notes) or any(
        each.patient != patient_id for each in ranges
    ):
        raise ValueError("a record is another patient's")
    for note in notes:
        target.notes.put(note)
    for measurement in ranges:
        target.ranges.put(measurement)
    return copy_sessions(source, target, patient_id)
