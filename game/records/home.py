"""Where a patient finds their results: beside the programme file, or else in their documents."""

from contextlib import suppress
from pathlib import Path

import platformdirs

from game.records.files import file_name
from game.records.patients import Patient
from game.records.store import Store
from game.records.transfer import write_results
from intent.errors import UserError


def _in_documents(patient: Patient) -> Path:
    documents = platformdirs.user_documents_path()
    return (documents if documents.is_dir() else Path.home()) / file_name("results", patient.pseudonym)


def results_path(patient: Patient) -> Path:
    """The programme's folder may be gone, as a memory stick's is when it is unplugged."""
    if patient.home_folder and Path(patient.home_folder).is_dir():
        return Path(patient.home_folder) / file_name("results", patient.pseudonym)
    return _in_documents(patient)


def leave_results(store: Store, patient: Patient) -> Path | None:
    """Write the results file anew. Return where it is, or None if no folder would take it."""
    for path in dict.fromkeys([results_path(patient), _in_documents(patient)]):
        with suppress(OSError, UserError):
            write_results(store, patient.id, path)
            return path
    return None
