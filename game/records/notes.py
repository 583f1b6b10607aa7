"""What a therapist notes between and after sessions."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal, get_args

from pydantic import Field

from game.records.database import Database, new_id
from game.records.json_columns import LONGEST_TEXT, Id, JsonColumn
from intent.errors import UserError

NoteKind = Literal["note", "missed", "medication", "follow_up"]
"""Free text, a missed session, a change of medication, or pain ratings taken with no session."""

WORST_PAIN = 10
Pain = Annotated[float, Field(ge=0, le=WORST_PAIN)]


@dataclass(frozen=True, slots=True)
class Note:
    id: Id
    patient: Id
    kind: NoteKind
    day: date
    text: str
    phantom_pain: Pain | None
    stump_pain: Pain | None
    session: str | None


_NOTE = JsonColumn(Note)


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        patient_id: str,
        kind: NoteKind,
        text: str = "",
        day: date | None = None,
        phantom_pain: float | None = None,
        stump_pain: float | None = None,
        session: str | None = None,
    ) -> Note:
        ratings = [pain for pain in (phantom_pain, stump_pain) if pain is not None]
        if kind not in get_args(NoteKind):
            raise UserError(f"There is no kind of note called '{kind}'.")
        if not all(0 <= pain <= WORST_PAIN for pain in ratings):
            raise UserError(f"Pain is rated from 0 to {WORST_PAIN}.")
        if kind == "follow_up" and not ratings:
            raise UserError("A follow-up needs a rating of phantom pain, stump pain or both.")
        if kind in ("note", "medication") and not text.strip():
            raise UserError("The note is empty. Write something in it.")
        if len(text) > LONGEST_TEXT:
            raise UserError(f"A note can have {LONGEST_TEXT:,} characters, and this has {len(text):,}.")
        note = Note(
            new_id(), patient_id, kind, day or date.today(), text.strip(), phantom_pain, stump_pain, session
        )
        self.put(note)
        return note

    def put(self, note: Note) -> None:
        values = (note.id, note.patient, note.day.isoformat(), _NOTE.text(note))
        self._database.change("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?)", *values)

    def of(self, patient_id: str) -> list[Note]:
        query = "SELECT record FROM notes WHERE patient = ? ORDER BY day, rowid"
        return _NOTE.records(self._database.column(query, patient_id))

    def delete(self, note_id: str) -> None:
        self._database.change("DELETE FROM notes WHERE id = ?", note_id)
