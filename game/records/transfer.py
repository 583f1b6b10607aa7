"""Backups, a patient's records, and the two files of home use: the programme out, the results back."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from game.records.copying import copy_history, copy_models, copy_references, copy_sessions
from game.records.files import Kind, file_received, file_to_send, private_file
from game.records.inputs import is_local
from game.records.patients import Patient
from game.records.store import Records, Store
from intent.errors import UserError


class InputNotAllowed(UserError):
    """A programme file asks for inputs that only this computer's user may choose."""

    def __init__(self, file_name: str, inputs: Sequence[str]) -> None:
        super().__init__(
            f"{file_name} asks for the input {ascii(' and '.join(inputs))[:100]}, but a programme file "
            "cannot make this computer read a file or use the network. If you trust it, start it once "
            "with `mirrorhand session FILE --input INPUT`, and that is remembered."
        )
        self.inputs = inputs


@dataclass(frozen=True)
class Imported:
    kind: Kind
    patients: tuple[str, ...]
    new_patients: int
    new_sessions: int
    without_inputs: tuple[str, ...] = ()
    """Pseudonyms of those whose inputs read a file or the network, and must be chosen again."""


def write_backup(store: Store, path: Path) -> None:
    """Save everything as it is at one moment. The game may go on writing meanwhile."""
    with private_file(store, path) as scratch, Store(store.folder) as own:
        own.database.rows("VACUUM INTO ?", str(scratch))


def write_patient(store: Store, patient_id: str, path: Path) -> None:
    with store.database.reading(), file_to_send(store, path, "patient") as file:
        patient = replace(store.patients.get(patient_id), home_folder=None)
        file.patients.put(patient, store.patients.changed_s(patient_id))
        copy_references(store, file, patient_id)
        copy_history(store, file, patient_id)


def write_programme(store: Store, patient_id: str, path: Path) -> None:
    """Save what a session at home needs. Notes and answers stay in the clinic."""
    patient = store.patients.get(patient_id)
    if patient.programme.sensor_levels and not patient.programme.inputs:
        raise UserError(f"Choose an input for {patient.pseudonym} first: the programme's levels need one.")
    with store.database.reading(), file_to_send(store, path, "programme") as file:
        programme = store.progress.continued(patient_id, patient.programme)
        file.patients.put(replace(patient, programme=programme, home_folder=None), time.time())
        copy_models(store, file, patient_id)
        for source, trials in store.references.trials(patient_id).items():
            file.references.give(patient_id, source, trials)


def write_results(store: Store, patient_id: str, path: Path) -> None:
    """Save every session played at home, so that only the newest file needs to reach the clinic."""
    with store.database.reading(), file_to_send(store, path, "results") as file:
        file.patients.put(replace(store.patients.get(patient_id), home_folder=None))
        copy_sessions(store, file, patient_id, place="home")


def _with_inputs(patient: Patient, inputs: Sequence[str]) -> Patient:
    return replace(patient, programme=patient.programme.model_copy(update={"inputs": tuple(inputs)}))


def _made_safe(patient: Patient, known: Patient | None) -> Patient:
    """A file cannot choose where this computer writes, nor have it read a file or use the network."""
    if not all(map(is_local, patient.programme.inputs)):
        patient = _with_inputs(patient, known.programme.inputs if known else ())
    return replace(patient, home_folder=known.home_folder if known else None)


def _with_free_pseudonym(patient: Patient, store: Store) -> Patient:
    """Two people from different computers may have been given the same one."""
    namesake = store.patients.called(patient.pseudonym)
    if namesake is None or namesake.id == patient.id:
        return patient
    profile = patient.profile.model_copy(update={"pseudonym": f"{patient.pseudonym[:70]} ({patient.id[:4]})"})
    return replace(patient, programme=patient.programme.model_copy(update={"profile": profile}))


def _take_patient(file: Records, store: Store, patient_id: str) -> Patient:
    """Store the file's copy of a patient, unless the one here was changed later. Return the one kept."""
    patient, changed_s = file.patients.get(patient_id), file.patients.changed_s(patient_id)
    if patient.id != patient_id:
        raise ValueError("the patient is filed under another's id")
    known_s = store.patients.changed_s(patient_id)
    if changed_s > known_s:
        known = store.patients.get(patient_id) if known_s else None
        store.patients.put(_with_free_pseudonym(_made_safe(patient, known), store), changed_s)
        copy_references(file, store, patient_id)
    return store.patients.get(patient_id)


def import_file(store: Store, path: Path) -> Imported:
    """Add what a results file, a patient's file or a backup has that the records lack. Nothing is removed.

    Each patient is taken whole or not at all.
    """
    with file_received(store, path, ("results", "patient", "backup")) as (kind, file):
        patient_ids = tuple(file.patients.ids())
        if kind == "results":
            return Imported(kind, patient_ids, 0, _take_results(file, store))
        new_patients = new_sessions = 0
        without_inputs = []
        for patient_id in patient_ids:
            with store.database.writing():
                new_patients += not store.patients.changed_s(patient_id)
                kept = _take_patient(file, store, patient_id)
                new_sessions += copy_history(file, store, patient_id)
                store.patients.get(patient_id)  # Undoes it all if a calibration's date cannot be read.
            if file.patients.get(patient_id).programme.inputs and not kept.programme.inputs:
                without_inputs.append(kept.pseudonym)
        for level in file.levels.all():
            store.levels.add_if_missing(level)
        return Imported(kind, patient_ids, new_patients, new_sessions, tuple(without_inputs))


def _take_results(file: Records, store: Store) -> int:
    (patient_id,) = file.patients.ids()
    if not store.patients.changed_s(patient_id):
        raise UserError(
            f"These results are for {file.patients.get(patient_id).pseudonym}, who is not in these records. "
            "Import them on the computer that made the programme file."
        )
    with store.database.writing():
        return copy_sessions(file, store, patient_id, place="home")


def open_programme(
    store: Store, path: Path, home_folder: Path | None = None, inputs: Sequence[str] = ()
) -> Patient:
    """Take a programme file in, and return its patient. An older file never replaces a newer one.

    Results will go to `home_folder`, or else beside the file.
    `inputs`, given by this computer's user, take the place of the file's, and are remembered.
    On the clinic's own computer the patient is there already, and is left as they are.
    """
    with file_received(store, path, ("programme",)) as (_, file), store.database.writing():
        (patient_id,) = file.patients.ids()
        if store.patients.changed_s(patient_id) and not store.patients.get(patient_id).home_folder:
            return store.patients.get(patient_id)
        newer = file.patients.changed_s(patient_id) > store.patients.changed_s(patient_id)
        patient = _take_patient(file, store, patient_id)
        patient = _with_inputs(patient, inputs or patient.programme.inputs)
        asked = file.patients.get(patient_id).programme.inputs
        if newer and not inputs and asked != patient.programme.inputs:
            raise InputNotAllowed(path.name, asked)
        folder = str((home_folder or path.parent).absolute())
        store.patients.put(replace(patient, home_folder=folder), store.patients.changed_s(patient_id))
        copy_models(file, store, patient_id)
        return store.patients.get(patient_id)
