"""A repetition as it is stored: its figures apart from its poses, which few readers need."""

from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from game.exercises.results import Effort, Outcome, Repetition
from game.records import samples
from game.records.json_columns import JsonColumn
from game.scoring.quality import Quality
from game.scoring.trial import Measurement, Trial
from intent.hand.joints import JOINTS


@dataclass(frozen=True, slots=True)
class StoredRepetition:
    """See `Repetition`."""

    position: Annotated[int, Field(ge=0, lt=2**31)]
    """Its place among all that the session recorded."""
    level: str
    exercise: str
    number: int
    movement: str
    outcome: Outcome
    start_s: float
    active_s: float
    difficulty: float | None
    effort: Effort
    quality: Quality | None
    task: str = ""
    """Empty where no sensor was used."""
    measured: Measurement = field(default_factory=Measurement)
    scored: tuple[int, int] = (0, 0)
    """The first sample of the stretch that was scored, and the one after its last."""

    def replay(self, packed: bytes) -> Trial:
        time_s, angles_deg = samples.unpack(packed, len(JOINTS))
        return Trial("", self.task, str(self.number), time_s, JOINTS, angles_deg, self.measured)

    def trial(self, packed: bytes) -> Trial:
        whole, scored = self.replay(packed), slice(*self.scored)
        return replace(whole, time_s=whole.time_s[scored], angles_deg=whole.angles_deg[scored])


REPETITION = JsonColumn(StoredRepetition)


def split(played: Repetition, position: int) -> tuple[StoredRepetition, bytes | None]:
    """Return the figures and the packed poses."""
    stored = StoredRepetition(
        position,
        played.level,
        played.exercise,
        played.number,
        played.movement,
        played.outcome,
        played.start_s,
        played.active_s,
        played.difficulty,
        played.effort,
        played.quality,
    )
    replay, trial = played.replay, played.trial
    if replay is None or trial is None or not len(trial.time_s):
        return stored, None
    first, last = np.searchsorted(replay.time_s, trial.time_s[[0, -1]]).tolist()
    stored = replace(stored, task=trial.task, measured=trial.measured, scored=(first, last + 1))
    return stored, samples.pack(replay.time_s, replay.angles_deg)
