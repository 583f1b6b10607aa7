"""One patient's results over time. Each query reads that patient's rows only."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from game.exercises.results import LevelResult
from game.records.database import Database
from game.records.inputs import simulated_kinds
from game.records.json_columns import moment_at
from game.records.patients import Patients
from game.records.repetitions import REPETITION
from game.records.sessions import RESULT
from game.scoring.quality import ReferenceKind
from game.scoring.trial import Trial
from game.session.programme import Programme
from game.session.stages import Suggestion, suggest_stage

_REPETITIONS = "sessions JOIN repetitions ON session = id WHERE patient = ? AND simulated = ?"


@dataclass(frozen=True, slots=True)
class DatedResult:
    session: str
    started: datetime
    simulated: bool
    result: LevelResult


@dataclass(frozen=True, slots=True)
class QualityPoint:
    """The mean score of one session's repetitions that were judged against one kind of reference."""

    session: str
    started: datetime
    reference: ReferenceKind
    mean: float
    count: int


class Progress:
    def __init__(self, database: Database, patients: Patients) -> None:
        self._database, self._patients = database, patients

    def _whose(self, patient_id: str) -> tuple[str, bool]:
        """The simulated arm's repetitions count only while it is the programme's input, and then alone."""
        return patient_id, self._patients.get(patient_id).on_simulated_arm

    def results(self, patient_id: str, exercises: Sequence[str] = ()) -> list[DatedResult]:
        """Return the results of these exercises, or of all, oldest first."""
        among = f"AND exercise IN ({', '.join('?' * len(exercises))})" if exercises else ""
        rows = self._database.rows(
            "SELECT id, started, simulated, results.record FROM sessions JOIN results ON session = id "
            f"WHERE patient = ? {among} ORDER BY started, id, position",
            patient_id,
            *exercises,
        )
        results = RESULT.records(row[3] for row in rows)
        return [
            DatedResult(row[0], moment_at(row[1]), bool(row[2]), result)
            for row, result in zip(rows, results, strict=True)
        ]

    def quality(self, patient_id: str) -> list[QualityPoint]:
        """The intact hand's repetitions are left out: they say nothing of the missing side."""
        rows = self._database.rows(
            f"SELECT id, started, reference, avg(score), count(*) FROM {_REPETITIONS} "
            "AND score IS NOT NULL AND effort = 'missing' "
            "GROUP BY started, id, reference ORDER BY started, id",
            *self._whose(patient_id),
        )
        return [QualityPoint(session, moment_at(started), *rest) for session, started, *rest in rows]

    def tasks(self, patient_id: str) -> list[str]:
        """Return the tasks with scored repetitions, the most practised first."""
        return self._database.column(
            f"SELECT task FROM {_REPETITIONS} AND score IS NOT NULL AND task != '' "
            "GROUP BY task ORDER BY count(*) DESC, task",
            *self._whose(patient_id),
        )

    def trials(self, patient_id: str, task: str, limit: int = 60) -> list[Trial]:
        """Return the newest scored repetitions of a task, oldest first."""
        rows = self._database.rows(
            f"SELECT record, samples FROM (SELECT started, session, position FROM {_REPETITIONS} "
            "AND task = ? AND task != '' AND score IS NOT NULL ORDER BY started DESC, position DESC LIMIT ?) "
            "JOIN repetition_details USING (session, position) ORDER BY started, position",
            *self._whose(patient_id),
            task,
            limit,
        )
        return [REPETITION.record(record).trial(packed) for record, packed in rows]

    def continued(self, patient_id: str, programme: Programme) -> Programme:
        """Return the programme with each level as hard as the patient last left it."""
        simulated = bool(simulated_kinds(programme.inputs))
        results = self.results(patient_id)
        return programme.continued_from(each.result for each in results if each.simulated == simulated)

    def suggestion(self, patient_id: str) -> Suggestion | None:
        patient = self._patients.get(patient_id)
        recent = (
            dated
            for dated in self.results(patient_id)
            if dated.started >= patient.stage_since and dated.simulated == patient.on_simulated_arm
        )
        sessions = [
            [dated.result for dated in group] for _, group in groupby(recent, lambda each: each.session)
        ]
        programme = patient.programme
        return suggest_stage(patient.stage, sessions, programme.sessions_to_advance, programme.least_success)
