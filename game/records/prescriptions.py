"""Finds the patient and the programme that `mirrorhand session` was given."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from game.records.files import is_records_file
from game.records.patients import Patient
from game.records.store import Store
from game.records.transfer import open_programme
from game.session.programme import Programme, load_programme
from intent.errors import UserError


def prescription(store: Store, name: str | None, inputs: Sequence[str] = ()) -> tuple[Patient, Programme]:
    """`name` is a file or a pseudonym. With none, it is the one patient whose home this computer is."""
    if name is None:
        patient = _living_here(store)
    elif not (path := Path(name).expanduser()).is_file():
        known = store.patients.called(name)
        if known is None:
            raise UserError(f"There is no programme file at {name}, and no patient is called that.")
        patient = known
    elif is_records_file(path):
        patient = open_programme(store, path, inputs=inputs)
        patient = replace(patient, home_folder=str(path.absolute().parent))
    else:
        programme = load_programme(path)
        return _patient_of(store, programme, path), programme
    return patient, patient.programme


def _living_here(store: Store) -> Patient:
    patients = store.patients.at_home()
    if not patients:
        raise UserError("No programme has been opened on this computer. Name the file from your therapist.")
    if len(patients) > 1:
        names = ", ".join(patient.pseudonym for patient in patients)
        raise UserError(f"Several people play on this computer. Name one: {names}.")
    return patients[0]


def _patient_of(store: Store, programme: Programme, path: Path) -> Patient:
    """A TOML programme names its patient by pseudonym. One who is known keeps their stored programme."""
    with store.database.writing():
        patient = store.patients.called(programme.profile.pseudonym)
        if patient is None:
            return store.patients.add_with(programme, max(level.stage for level in programme.levels))
    if patient.profile.side != programme.profile.side:
        raise UserError(
            f"{path} is for a missing {programme.profile.side} limb, but the records of {patient.pseudonym} "
            f"are for a {patient.profile.side} one. Correct the side, or use another pseudonym."
        )
    return patient
