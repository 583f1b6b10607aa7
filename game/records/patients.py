"""Patients: who they are under a pseudonym, what is prescribed, and their calibration."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from game.records.database import NO_SUCH_PATIENT, Database, NotFound, new_id
from game.records.inputs import simulated_kinds
from game.records.json_columns import Id, JsonColumn, Moment, moment_at, now
from game.session.programme import Profile, Programme, programme_from_fields
from game.session.stages import FIRST_STAGE, LAST_STAGE, starter_levels
from intent.errors import UserError
from intent.hand.joints import Side
from intent.hand.spellings import movement_named
from intent.learning.model import Model
from intent.learning.model_file import model_from_bytes, model_to_bytes

Stage = Annotated[int, Field(ge=FIRST_STAGE, le=LAST_STAGE)]


@dataclass(frozen=True)
class Patient:
    id: Id
    programme: Programme
    stage: Stage
    stage_since: Moment
    created: Moment
    simulated: bool = False
    mapping: Mapping[str, str] = field(default_factory=dict)
    """The movement that a contraction drives, where it is not the one it was calibrated as."""
    calibrated: Moment | None = None
    home_folder: str | None = None
    """On the patient's own computer, where the programme file was: results are written there."""

    @property
    def profile(self) -> Profile:
        return self.programme.profile

    @property
    def pseudonym(self) -> str:
        return self.profile.pseudonym

    @property
    def on_simulated_arm(self) -> bool:
        return bool(simulated_kinds(self.programme.inputs))


@dataclass(frozen=True)
class Overview:
    id: str
    pseudonym: str
    side: Side
    above_elbow: bool
    stage: int
    simulated: bool
    sessions: int
    last_session: datetime | None


PATIENT = JsonColumn(Patient)

_OVERVIEW = """
    SELECT id, json_extract(record, '$.programme.profile.pseudonym'),
        json_extract(record, '$.programme.profile.side'),
        json_extract(record, '$.programme.profile.above_elbow'),
        json_extract(record, '$.stage'), json_extract(record, '$.simulated'),
        (SELECT count(*) FROM sessions WHERE patient = patients.id),
        (SELECT max(started) FROM sessions WHERE patient = patients.id)
    FROM patients WHERE instr(folded_pseudonym, ?) ORDER BY folded_pseudonym LIMIT ? OFFSET ?
"""


def _checked_stage(stage: int) -> int:
    if not FIRST_STAGE <= stage <= LAST_STAGE:
        raise UserError(f"There is no stage {stage}. Stages go from {FIRST_STAGE} to {LAST_STAGE}.")
    return stage


class Patients:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, profile: Profile, stage: int = 1, inputs: Sequence[str] = ()) -> Patient:
        """Add a patient, with the stage's first programme."""
        levels = starter_levels(_checked_stage(stage), profile.above_elbow)
        fields = {"profile": profile, "inputs": inputs, "levels": levels}
        return self.add_with(programme_from_fields(fields, profile.pseudonym), stage)

    def add_with(self, programme: Programme, stage: int) -> Patient:
        patient = Patient(new_id(), programme, stage, now(), now())
        with self._database.writing():
            self._refuse_if_taken(patient.pseudonym)
            self.put(patient)
        return patient

    def _refuse_if_taken(self, pseudonym: str) -> None:
        if self.called(pseudonym):
            raise UserError(f"There is already a patient called {pseudonym}. Choose another pseudonym.")

    def put(self, patient: Patient, changed_s: float | None = None) -> None:
        """Store the patient as given. Of two copies of one patient, the one changed later is the true one."""
        if changed_s is None:
            changed_s = max(time.time(), self.changed_s(patient.id) + 1e-3)
        self._database.change(
            "INSERT INTO patients VALUES (?1, ?2, ?3, ?4, ?5) "
            "ON CONFLICT (id) DO UPDATE SET folded_pseudonym = ?2, changed = ?3, at_home = ?4, record = ?5",
            patient.id,
            patient.pseudonym.casefold(),
            changed_s,
            patient.home_folder is not None,
            PATIENT.text(replace(patient, calibrated=None)),
        )

    def changed_s(self, patient_id: str) -> float:
        """Return when the patient was last changed, or 0 if there is no such patient."""
        return float(self._database.value("SELECT changed FROM patients WHERE id = ?", patient_id) or 0)

    def get(self, patient_id: str) -> Patient:
        record = self._database.value("SELECT record FROM patients WHERE id = ?", patient_id)
        if record is None:
            raise NotFound(NO_SUCH_PATIENT)
        patient = PATIENT.record(record)
        times_s = self._of_models("calibrated", patient_id, patient.programme.inputs)
        return replace(patient, calibrated=moment_at(max(times_s)) if times_s else None)

    def ids(self) -> list[str]:
        return self._database.column("SELECT id FROM patients ORDER BY folded_pseudonym")

    def called(self, pseudonym: str) -> Patient | None:
        query = "SELECT id FROM patients WHERE folded_pseudonym = ?"
        patient_id = self._database.value(query, " ".join(pseudonym.split()).casefold())
        return self.get(patient_id) if patient_id else None

    def find(self, pseudonym_or_id: str) -> Patient:
        if patient := self.called(pseudonym_or_id):
            return patient
        if not self.changed_s(pseudonym_or_id):
            raise NotFound(f"There is no patient called '{pseudonym_or_id}'. Add them in the console first.")
        return self.get(pseudonym_or_id)

    def at_home(self) -> list[Patient]:
        """Return those who came to this computer in a programme file."""
        query = "SELECT id FROM patients WHERE at_home ORDER BY folded_pseudonym"
        return list(map(self.get, self._database.column(query)))

    def overview(self, search: str = "", limit: int = 25, offset: int = 0) -> list[Overview]:
        rows = self._database.rows(_OVERVIEW, search.casefold(), limit, offset)
        return [
            Overview(key, name, side, bool(above), stage, bool(simulated), count, last and moment_at(last))
            for key, name, side, above, stage, simulated, count, last in rows
        ]

    def count(self, search: str = "") -> int:
        query = "SELECT count(*) FROM patients WHERE instr(folded_pseudonym, ?)"
        return int(self._database.value(query, search.casefold()))

    def _update(self, patient_id: str, **changes: Any) -> None:
        with self._database.writing():
            self.put(replace(self.get(patient_id), **changes))

    def set_programme(self, patient_id: str, programme: Programme) -> None:
        with self._database.writing():
            if programme.profile.pseudonym.casefold() != self.get(patient_id).pseudonym.casefold():
                self._refuse_if_taken(programme.profile.pseudonym)
            self._update(patient_id, programme=programme)

    def set_stage(self, patient_id: str, stage: int) -> None:
        self._update(patient_id, stage=_checked_stage(stage), stage_since=now())

    def set_mapping(self, patient_id: str, mapping: Mapping[str, str]) -> None:
        checked = {label: movement_named(movement) for label, movement in mapping.items()}
        for label, movement in checked.items():
            if movement is None:
                raise UserError(f"There is no movement called '{mapping[label]}'.")
        self._update(patient_id, mapping=checked)

    def _of_models(self, column: str, patient_id: str, inputs: Sequence[str]) -> list[Any]:
        """Trying the simulated arm must not touch a real limb's calibration, so each has its own."""
        rows = self._database.rows(
            f"SELECT kind, simulated, {column} FROM models WHERE patient = ?", patient_id
        )
        return [value for kind, simulated, value in rows if simulated == (kind in simulated_kinds(inputs))]

    def model(self, patient_id: str, inputs: Sequence[str] = ()) -> Model:
        """Return the calibration for these inputs, or the programme's. With none, it is empty."""
        patient = self.get(patient_id)
        name = "the patient's calibration"
        files = self._of_models("file", patient_id, inputs or patient.programme.inputs)
        sections = {
            kind: each for file in files for kind, each in model_from_bytes(file, name).sections.items()
        }
        return Model(sections, patient.mapping, name)

    def set_model(self, patient_id: str, model: Model, inputs: Sequence[str] = ()) -> None:
        """Keep what was learnt on these inputs, or the programme's. The mapping stays as it is."""
        with self._database.writing():
            simulated = simulated_kinds(inputs or self.get(patient_id).programme.inputs)
            for kind, section in model.sections.items():
                values = (kind, kind in simulated, time.time(), model_to_bytes(Model({kind: section})))
                self._database.change(
                    "INSERT OR REPLACE INTO models VALUES (?, ?, ?, ?, ?)", patient_id, *values
                )
