"""How long the records take to answer, in a small clinic and in one ten times the size.

Each patient has 100 sessions of about 28 repetitions, with their poses.
Times are CPU time, the median of several runs.
"""

import statistics
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from game.exercises.results import Repetition
from game.records import transfer
from game.records.database import new_id
from game.records.recorder import Recorder
from game.records.sample import add_sample_patient
from game.records.sessions import BEGINNING
from game.records.store import Store

_ENDING = "UPDATE sessions SET end_record = (SELECT end_record FROM sessions WHERE id = ?) WHERE id = ?"
_CONTENTS = {
    "answers": "position, record",
    "results": "position, exercise, record",
    "repetitions": "position, completed, active_s, effort, task, input, reference, score",
    "repetition_details": "position, record, samples",
}


def fill(store: Store, patients: int, sessions_each: int) -> list[str]:
    """Add patients whose sessions are copies of the sample patient's, a day apart. Return their ids.

    Sessions are added day by day, so that one patient's lie scattered through the file, as in a real clinic.
    """
    database, sample = store.database, add_sample_patient(store)
    originals = BEGINNING.records(database.column("SELECT record FROM sessions WHERE patient = ?", sample.id))
    profiles = (sample.profile.model_copy(update={"pseudonym": f"Patient {n:03}"}) for n in range(patients))
    with database.writing():
        ids = [store.patients.add(profile, sample.stage, ["sim"]).id for profile in profiles]
    for day in range(sessions_each):
        original = originals[day % len(originals)]
        started = originals[-1].started - timedelta(sessions_each - day)
        with database.writing():
            for patient_id in ids:
                copy = replace(original, id=new_id(), patient=patient_id, started=started)
                store.sessions.begin(copy)
                database.change(_ENDING, original.id, copy.id)
                for table, columns in _CONTENTS.items():
                    statement = f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE session = ?"
                    database.change(statement, copy.id, original.id)
    return ids


def _cpu_ms(work, runs: int = 7) -> float:
    times_ms = []
    for _ in range(runs):
        began_s = time.thread_time()
        work()
        times_ms.append(1000 * (time.thread_time() - began_s))
    return statistics.median(times_ms)


def _timings(store: Store, patient_id: str) -> dict[str, float]:
    session = store.sessions.of(patient_id, 1)[0]
    task = store.progress.tasks(patient_id)[0]
    stored = store.sessions.repetitions(session.id)[0]
    poses = store.sessions.replay(session.id, stored.position)
    played = Repetition(
        *(stored.level, stored.exercise, 1, stored.movement, stored.outcome, 0, 2, 3, "missing"),
        *(poses, poses, stored.quality),
    )
    timings = {
        "a page of 20 patients": _cpu_ms(lambda: store.patients.overview(limit=20)),
        "a patient's sessions": _cpu_ms(lambda: store.sessions.of(patient_id)),
        "their level results": _cpu_ms(lambda: store.progress.results(patient_id)),
        "their movement quality": _cpu_ms(lambda: store.progress.quality(patient_id)),
        "60 trials with poses": _cpu_ms(lambda: store.progress.trials(patient_id, task)),
        "their references": _cpu_ms(lambda: store.references.trials(patient_id)),
    }
    with Recorder(store.folder) as recorder:
        on_record = recorder.session(replace(BEGINNING.record(BEGINNING.text(session)), id=new_id()))
        timings["storing a repetition"] = _cpu_ms(lambda: on_record(played), runs=101)
    export = store.folder / "export"
    timings["exporting them"] = _cpu_ms(lambda: transfer.write_patient(store, patient_id, export), runs=1)
    timings["a backup"] = _cpu_ms(lambda: transfer.write_backup(store, export), runs=1)
    export.unlink()
    timings["deleting them"] = _cpu_ms(lambda: store.delete_patient(patient_id), runs=1)
    return timings


def main() -> None:
    columns = {}
    for patients in (20, 200):
        with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
            patient_id = fill(store, patients, 100)[patients // 2]
            megabytes = store.database.path.stat().st_size / 1e6
            columns[f"{patients * 100:,} sessions, {megabytes:,.0f} MB"] = _timings(store, patient_id)
    print(f"{'ms':24}", *(f"{title:>28}" for title in columns))
    for name in next(iter(columns.values())):
        print(f"{name:24}", *(f"{timings[name]:28.1f}" for timings in columns.values()))


if __name__ == "__main__":
    main()
