"""The levels that a clinic has edited for itself."""

import json
from collections.abc import Mapping
from functools import cache

from game.exercises.level import Level, builtin_levels, level_from_fields
from game.records.database import Database, NotFound
from game.records.patients import Patients
from intent.errors import UserError


def _level(record: str) -> Level:
    return level_from_fields(json.loads(record), "A stored level")


@cache
def _builtin_by_name() -> Mapping[str, Level]:
    return {level.name: level for level in builtin_levels()}


def _builtin(name: str) -> Level | None:
    return _builtin_by_name().get(name.casefold())


class Levels:
    def __init__(self, database: Database, patients: Patients) -> None:
        self._database, self._patients = database, patients

    def all(self) -> list[Level]:
        return list(map(_level, self._database.column("SELECT record FROM levels ORDER BY name")))

    def get(self, name: str) -> Level:
        """Return the clinic's level of this name, or else the built-in one."""
        record = self._database.value("SELECT record FROM levels WHERE name = ?", name)
        if level := _level(record) if record else _builtin(name):
            return level
        raise NotFound(f"There is no level called '{name}'.")

    def add_if_missing(self, level: Level) -> None:
        self._database.change(
            "INSERT OR IGNORE INTO levels VALUES (?, ?)", level.name, level.model_dump_json()
        )

    def save(self, level: Level) -> None:
        """Store the level, and put it in the place of its namesake in every programme."""
        if _builtin(level.name):
            raise UserError(f"'{level.name}' is the name of a built-in level. Give your copy another name.")
        with self._database.writing():
            self.delete(level.name)
            self.add_if_missing(level)
            holders = self._database.column(
                "SELECT DISTINCT patients.id FROM patients, json_each(record, '$.programme.levels') "
                "WHERE json_extract(value, '$.name') = ?",
                level.name,
            )
            for patient in map(self._patients.get, holders):
                levels = tuple(
                    level if each.name == level.name else each for each in patient.programme.levels
                )
                self._patients.set_programme(
                    patient.id, patient.programme.model_copy(update={"levels": levels})
                )

    def delete(self, name: str) -> None:
        """Programmes that hold the level keep their copy."""
        self._database.change("DELETE FROM levels WHERE name = ?", name)
