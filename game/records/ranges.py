"""Measurements of range of motion."""

from collections.abc import Mapping
from dataclasses import dataclass

from game.range_of_motion.result import RangeOfMotion
from game.records.database import Database
from game.records.json_columns import Id, JsonColumn, Moment
from intent.camera.methods import ERROR_DEG
from intent.hand.joints import JOINTS, Side


@dataclass(frozen=True, slots=True)
class RangeRecord:
    id: Id
    patient: Id
    measured: Moment
    hand: Side
    method: str
    least_deg: Mapping[str, float]
    """By joint. One that was not seen is left out."""
    greatest_deg: Mapping[str, float]

    def __post_init__(self) -> None:
        if not set(self.least_deg) == set(self.greatest_deg) <= set(JOINTS):
            raise ValueError("each joint needs a least and a greatest angle")
        if self.method not in ERROR_DEG:
            raise ValueError("there is no such method")

    @property
    def result(self) -> RangeOfMotion:
        return RangeOfMotion(self.hand, self.method, self.least_deg, self.greatest_deg)


_RANGE = JsonColumn(RangeRecord)


class Ranges:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, record: RangeRecord) -> None:
        values = (record.id, record.patient, record.measured.timestamp(), _RANGE.text(record))
        self._database.change("INSERT OR IGNORE INTO ranges VALUES (?, ?, ?, ?)", *values)

    def of(self, patient_id: str) -> list[RangeRecord]:
        query = "SELECT record FROM ranges WHERE patient = ? ORDER BY measured"
        return _RANGE.records(self._database.column(query, patient_id))
