"""The trials that a patient's repetitions are scored against."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from game.records import samples
from game.records.database import Database
from game.records.inputs import simulated_kinds
from game.records.json_columns import JsonColumn
from game.records.patients import Patients
from game.records.repetitions import REPETITION
from game.scoring.trial import Measurement, Trial
from intent.errors import UserError

Source = Literal["baseline", "intact", "clinic"]
SOURCES: tuple[Source, ...] = get_args(Source)
_EFFORTS: dict[Source, str] = {"baseline": "missing", "intact": "intact"}

OWN_TRIALS = 20
"""A patient's own reference is their first so many completed repetitions of a task, through one input."""
MOST_TRIALS = 10_000
MOST_ANGLES = 30_000_000


@dataclass(frozen=True, slots=True)
class _Heading:
    person: str
    trial: str
    joints: tuple[str, ...]
    measured: Measurement


_HEADING = JsonColumn(_Heading)

_FIRST_REPETITIONS = """
    SELECT record, samples FROM (
        SELECT started, session, position,
            row_number() OVER (PARTITION BY task, input ORDER BY started, position) AS nth
        FROM sessions JOIN repetitions ON session = id
        WHERE patient = ?1 AND effort = ?2 AND completed AND score IS NOT NULL
            AND task != '' AND task = coalesce(?3, task) AND simulated = ?5
    ) JOIN repetition_details USING (session, position) WHERE nth <= ?4 ORDER BY started, position
"""


def _first_of_each(trials: Iterable[Trial]) -> list[Trial]:
    seen: Counter[tuple[str, str, str]] = Counter()
    kept = []
    for trial in trials:
        key = (trial.task, trial.measured.kind, trial.measured.filter)
        seen[key] += 1
        if seen[key] <= OWN_TRIALS:
            kept.append(trial)
    return kept


class ReferenceTrials:
    def __init__(self, database: Database, patients: Patients) -> None:
        self._database, self._patients = database, patients

    def trials(
        self, patient_id: str, task: str | None = None, inputs: Sequence[str] = ()
    ) -> dict[Source, list[Trial]]:
        """Return the references for play on these inputs, or on the programme's."""
        simulated = bool(simulated_kinds(inputs or self._patients.get(patient_id).programme.inputs))
        found = {source: self.given(patient_id, source, task) for source in SOURCES}
        for source, effort in _EFFORTS.items():
            rows = self._database.rows(_FIRST_REPETITIONS, patient_id, effort, task, OWN_TRIALS, simulated)
            played = (REPETITION.record(record).trial(packed) for record, packed in rows)
            # At home, those that came from the clinic are the earliest.
            found[source] = _first_of_each([*found[source], *played])
        return found

    def given(self, patient_id: str, source: Source, task: str | None = None) -> list[Trial]:
        """Return the trials that were put here whole, and not played here."""
        trials, angles = [], 0
        for name, record, packed in self._database.rows(
            "SELECT task, record, samples FROM reference_trials "
            "WHERE patient = ? AND kind = ? AND task = coalesce(?, task) ORDER BY rowid",
            patient_id,
            source,
            task,
        ):
            heading = _HEADING.record(record)
            time_s, angles_deg = samples.unpack(packed, len(heading.joints))
            angles += angles_deg.size + time_s.size
            if angles > 2 * MOST_ANGLES:
                raise self._database.damage()
            person, joints = heading.person, heading.joints
            trials.append(
                Trial(person, str(name), heading.trial, time_s, joints, angles_deg, heading.measured)
            )
        return trials

    def give(self, patient_id: str, source: Source, trials: Sequence[Trial]) -> None:
        """Put these trials in the place of those given before."""
        if len(trials) > MOST_TRIALS or sum(trial.angles_deg.size for trial in trials) > MOST_ANGLES:
            raise UserError(
                f"A reference can hold {MOST_TRIALS:,} trials and {MOST_ANGLES:,} angles. Use fewer."
            )
        rows = [
            (
                trial.task,
                _HEADING.text(_Heading(trial.person, trial.trial, trial.joints, trial.measured)),
                samples.pack(trial.time_s, trial.angles_deg),
            )
            for trial in trials
            if len(trial.time_s)
        ]
        change = self._database.change
        with self._database.writing():
            change("DELETE FROM reference_trials WHERE patient = ? AND kind = ?", patient_id, source)
            for row in rows:
                change("INSERT INTO reference_trials VALUES (?, ?, ?, ?, ?)", patient_id, source, *row)

    def set_clinic(self, patient_id: str, trials: Sequence[Trial]) -> None:
        self.give(patient_id, "clinic", trials)

    def count_clinic(self, patient_id: str) -> int:
        query = "SELECT count(*) FROM reference_trials WHERE patient = ? AND kind = 'clinic'"
        return int(self._database.value(query, patient_id))
