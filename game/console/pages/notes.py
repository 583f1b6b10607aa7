"""Notes, missed sessions, changes of medication, and pain ratings taken with no session."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from starlette.responses import Response

from game.console.forms import faults_of, fields_of, typed_values
from game.console.visit import Visit, form, post
from game.exercises.settings_files import Settings
from game.records.json_columns import LONGEST_TEXT
from game.records.notes import NoteKind, Pain
from intent.errors import UserError

_EARLIEST = date(2000, 1, 1)
_FURTHEST_AHEAD = timedelta(days=366)

Rating = Annotated[Pain | None, BeforeValidator(lambda typed: typed or None)]


def _plausible(day: date) -> date:
    if not _EARLIEST <= day <= date.today() + _FURTHEST_AHEAD:
        raise ValueError("check the year.")
    return day


class _NewNote(Settings):
    kind: NoteKind = Field("note", title="Kind")
    day: Annotated[date, AfterValidator(_plausible)] = Field(title="Day")
    phantom_pain: Rating = Field(None, title="Phantom pain")
    stump_pain: Rating = Field(None, title="Stump pain")
    text: str = Field("", title="Note", description="Leave real names out.", max_length=LONGEST_TEXT)


def _notes(visit: Visit) -> Response:
    values, faults = {"day": date.today().isoformat()}, {}
    if visit.posted:
        values |= typed_values(_NewNote, visit.typed)
        session = visit.text("session") or None
        try:
            note = _NewNote.model_validate(values)
            visit.store.notes.add(visit.patient.id, **dict(note), session=session)
            return visit.go_in_patient(f"/sessions/{session}" if session else "/notes", "The note is saved.")
        except ValidationError as error:
            faults = faults_of(_NewNote, error)
        except UserError as error:
            faults = {"phantom_pain" if values.get("kind") == "follow_up" else "text": str(error)}
    return visit.patient_page(
        "notes.html",
        notes=visit.store.notes.of(visit.patient.id),
        fields=fields_of(_NewNote, values, faults),
        faults=faults,
    )


def _delete(visit: Visit) -> Response:
    visit.store.notes.delete(visit.text("note"))
    return visit.go_in_patient("/notes", "The note is deleted.")


ROUTES = [form("/patients/{patient}/notes", _notes), post("/patients/{patient}/notes/delete", _delete)]
