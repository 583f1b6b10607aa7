"""Files in and out: backups, exports, home programmes and their results, and things to print."""

from collections.abc import Callable
from pathlib import Path

from starlette.responses import Response

from game.console.visit import Visit, get, post
from game.console.wording import counted
from game.records import transfer
from game.records.files import LARGEST_BYTES, Kind, file_name
from game.records.inputs import is_local, may_be_allowed
from game.records.store import Store

LARGEST_REFERENCE_BYTES = 50_000_000
_FORM_BYTES = 10_000
"""Room for what a browser wraps a file in."""

UPLOAD_LIMITS = {
    "/files/import": max(LARGEST_BYTES.values()) + _FORM_BYTES,
    "/files/reference": LARGEST_REFERENCE_BYTES + _FORM_BYTES,
    "/home/open": LARGEST_BYTES["programme"] + _FORM_BYTES,
}


def _files(visit: Visit) -> Response:
    return visit.page("files.html", folder=visit.store.folder, limits=UPLOAD_LIMITS)


def _patient_files(visit: Visit) -> Response:
    references = visit.store.references.count_clinic(visit.patient.id)
    inputs = visit.patient.programme.inputs
    return visit.patient_page(
        "patient_files.html",
        references=references,
        input_travels=all(map(is_local, inputs)),
        input_may_be_allowed=all(map(may_be_allowed, inputs)),
        limits=UPLOAD_LIMITS,
    )


def _backup(visit: Visit) -> Response:
    return visit.download(file_name("backup"), lambda path: transfer.write_backup(visit.store, path))


def _of_patient(kind: Kind, write: Callable[[Store, str, Path], None]) -> Callable[[Visit], Response]:
    def answer(visit: Visit) -> Response:
        name = file_name(kind, visit.patient.pseudonym)
        return visit.download(name, lambda path: write(visit.store, visit.patient.id, path))

    return answer


def _tables(visit: Visit) -> Response:
    from game.records.spreadsheets import write_csv_zip

    name = Path(file_name("patient", visit.patient.pseudonym)).with_suffix(".zip").name
    return visit.download(name, lambda path: write_csv_zip(visit.store, visit.patient.id, path))


def _table(visit: Visit) -> Response:
    from game.records.spreadsheets import TABLES, write_csv

    table = visit.request.path_params["table"]
    name = (
        f"{Path(file_name('patient', visit.patient.pseudonym)).stem}-{table if table in TABLES else ''}.csv"
    )
    return visit.download(name, lambda path: write_csv(visit.store, visit.patient.id, table, path))


def _import(visit: Visit) -> Response:
    with visit.upload() as path:
        imported = transfer.import_file(visit.store, path)
    added = [counted(imported.new_patients, "new patient")] * (imported.kind != "results")
    notice = f"Imported {' and '.join([*added, counted(imported.new_sessions, 'new session')])}."
    if imported.kind == "results" and not imported.new_sessions:
        notice = "These results were imported before, so nothing has changed."
    if imported.without_inputs:
        notice += f" Choose the input again for {', '.join(imported.without_inputs)}."
    if imported.kind == "backup":
        return visit.go("/patients", notice)
    return visit.go(f"/patients/{imported.patients[0]}/sessions", notice)


def _set_reference(visit: Visit) -> Response:
    from game.scoring.trial_files import read_trials

    patient = visit.store.patients.get(visit.request.query_params.get("patient", ""))
    trials = []
    if not visit.text("remove"):
        with visit.upload() as path:
            trials = read_trials(path)
    visit.store.references.set_clinic(patient.id, trials)
    return visit.go(
        f"/patients/{patient.id}/files", f"The reference group now has {counted(len(trials), 'trial')}."
    )


def _stickers(visit: Visit) -> Response:
    from intent.tags.sheet import PAPER_MM, write_sheet

    paper = visit.text("paper") if visit.text("paper") in PAPER_MM else "a4"
    return visit.download(f"stickers-{paper}.pdf", lambda path: write_sheet(path, paper))


ROUTES = [
    get("/files", _files),
    post("/files/backup", _backup),
    post("/files/import", _import),
    post("/files/reference", _set_reference),
    get("/files/stickers", _stickers),
    get("/patients/{patient}/files", _patient_files),
    post("/patients/{patient}/files/programme", _of_patient("programme", transfer.write_programme)),
    post("/patients/{patient}/files/results", _of_patient("results", transfer.write_results)),
    post("/patients/{patient}/files/export", _of_patient("patient", transfer.write_patient)),
    get("/patients/{patient}/tables.zip", _tables),
    get("/patients/{patient}/tables/{table}.csv", _table),
]
