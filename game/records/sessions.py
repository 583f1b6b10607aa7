"""Sessions, and all that they record. Storing anything a second time changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from game.exercises.results import LevelResult, Repetition
from game.records.database import Database, NotFound
from game.records.inputs import simulated_kinds
from game.records.json_columns import Id, JsonColumn, Moment
from game.records.patients import Stage
from game.records.repetitions import REPETITION, StoredRepetition, split
from game.scoring.trial import Trial
from game.session.records import Answer, Question, Record, SessionEnd, SessionEnding


@dataclass(frozen=True)
class Beginning:
    """What is known when a session starts."""

    id: Id
    patient: Id
    started: Moment
    kind: Literal["session", "level"]
    """`level` is one level played by itself, with no questions."""
    place: Literal["clinic", "home"]
    stage: Stage
    inputs: tuple[str, ...]

    @property
    def simulated(self) -> bool:
        """The simulated arm played it. It then has no bearing on a real limb's references or stage."""
        return bool(simulated_kinds(self.inputs))


@dataclass(frozen=True)
class Session(Beginning):
    ending: SessionEnding | None
    """None while it is under way, or if it was cut short. The figures are then those so far."""
    duration_s: float
    active_s: float
    missing_side_s: float
    warnings: int
    repetitions: int
    completed: int
    before: Mapping[Question, float]
    after: Mapping[Question, float]


BEGINNING = JsonColumn(Beginning)
END = JsonColumn(SessionEnd)
ANSWER = JsonColumn(Answer)
RESULT = JsonColumn(LevelResult)

_SUMMARIES = """
    SELECT record, end_record, count(position), total(completed), total(active_s),
        total(active_s * (effort = 'missing'))
    FROM ({chosen}) AS chosen LEFT JOIN repetitions ON session = id GROUP BY started, id ORDER BY started, id
"""
_ANSWERS = "SELECT id, answers.record FROM ({chosen}) JOIN answers ON session = id ORDER BY position"


def _summary(row: Sequence[Any], answers: Mapping[str, Sequence[Answer]]) -> Session:
    record, end_record, repetitions, completed, active_s, missing_side_s = row
    beginning = BEGINNING.record(record)
    given = answers.get(beginning.id, ())
    end = END.record(end_record) if end_record else None
    return Session(
        **vars(beginning),
        ending=end.ending if end else None,
        duration_s=end.duration_s if end else max([active_s, *(answer.time_s for answer in given)]),
        active_s=end.active_s if end else active_s,
        missing_side_s=end.missing_side_s if end else missing_side_s,
        warnings=end.warnings if end else 0,
        repetitions=repetitions,
        completed=int(completed),
        before={answer.question: answer.value for answer in given if answer.moment == "before"},
        after={answer.question: answer.value for answer in given if answer.moment == "after"},
    )


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, beginning: Beginning) -> bool:
        """Return whether the session is new here."""
        return bool(
            self._database.change(
                "INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?, ?, NULL)",
                beginning.id,
                beginning.patient,
                beginning.started.timestamp(),
                beginning.simulated,
                BEGINNING.text(beginning),
            )
        )

    def add(self, session_id: str, position: int, record: Record) -> None:
        change = self._database.change
        if isinstance(record, Repetition):
            self.add_repetition(session_id, *split(record, position))
        elif isinstance(record, Answer):
            change(
                "INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", session_id, position, ANSWER.text(record)
            )
        elif isinstance(record, LevelResult):
            values = (session_id, position, record.exercise, RESULT.text(record))
            change("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", *values)
        else:
            statement = "UPDATE sessions SET end_record = ? WHERE id = ? AND end_record IS NULL"
            change(statement, END.text(record), session_id)

    def add_repetition(self, session_id: str, repetition: StoredRepetition, packed: bytes | None) -> None:
        quality, measured = repetition.quality, repetition.measured
        with self._database.writing():
            self._database.change(
                "INSERT OR IGNORE INTO repetitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                session_id,
                repetition.position,
                repetition.outcome.completed,
                repetition.active_s,
                repetition.effort,
                repetition.task if packed else "",
                f"{measured.kind} {measured.filter}",
                quality.reference if quality else None,
                quality.score if quality else None,
            )
            values = (session_id, repetition.position, REPETITION.text(repetition), packed)
            self._database.change("INSERT OR IGNORE INTO repetition_details VALUES (?, ?, ?, ?)", *values)

    def _summaries(self, chosen: str, *values: object) -> list[Session]:
        with self._database.reading():
            rows = self._database.rows(_SUMMARIES.format(chosen=chosen), *values)
            answered = self._database.rows(_ANSWERS.format(chosen=chosen), *values)
        answers = defaultdict(list)
        for (session_id, _), answer in zip(answered, ANSWER.records(row[1] for row in answered), strict=True):
            answers[session_id].append(answer)
        return [_summary(row, answers) for row in rows]

    def of(self, patient_id: str, limit: int | None = None) -> list[Session]:
        """Return a patient's sessions, or the newest `limit` of them, oldest first."""
        chosen = "SELECT * FROM sessions WHERE patient = ? ORDER BY started DESC LIMIT ?"
        return self._summaries(chosen, patient_id, -1 if limit is None else limit)

    def count(self, patient_id: str) -> int:
        return int(self._database.value("SELECT count(*) FROM sessions WHERE patient = ?", patient_id))

    def get(self, session_id: str) -> Session:
        for session in self._summaries("SELECT * FROM sessions WHERE id = ?", session_id):
            return session
        raise NotFound("That session is not in the records.")

    def _texts(self, table: str, session_id: str) -> list[str]:
        query = f"SELECT record FROM {table} WHERE session = ? ORDER BY position"
        return self._database.column(query, session_id)

    def answers(self, session_id: str) -> list[Answer]:
        return ANSWER.records(self._texts("answers", session_id))

    def results(self, session_id: str) -> list[LevelResult]:
        return RESULT.records(self._texts("results", session_id))

    def repetitions(self, session_id: str) -> list[StoredRepetition]:
        return REPETITION.records(self._texts("repetition_details", session_id))

    def replay(self, session_id: str, position: int) -> Trial | None:
        """Return a repetition's poses, with times from 0, or None if it used no sensor."""
        query = "SELECT record, samples FROM repetition_details WHERE session = ? AND position = ?"
        for record, packed in self._database.rows(query, session_id, position):
            return REPETITION.record(record).replay(packed) if packed else None
        raise NotFound("That repetition is not in the records.")
