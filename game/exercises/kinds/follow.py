"""Watching a labelled recording: its labels set the targets, and trials count as in the Motion Test."""

import math

import numpy as np
from pydantic import Field

from game.exercises.attempt import Task
from game.exercises.kinds.motion_test import MotionTest
from game.exercises.level import Level, Movement
from game.exercises.results import Outcome
from intent.calibration.cues import Labels
from intent.hand.movements import REST
from intent.hand.spellings import movement_named


class FollowLevel(Level):
    movements: tuple[Movement, ...] = Field(
        (), title="Movements", description="Left empty: the recording's labels decide.", max_length=0
    )


def tasks_in(cues: Labels) -> list[Task]:
    """Return a task for each run of one label and repetition, rests left out."""
    if not len(cues.labels):
        return []
    changed = cues.labels[1:] != cues.labels[:-1]
    if cues.repetitions is not None:
        changed |= cues.repetitions[1:] != cues.repetitions[:-1]
    firsts = np.flatnonzero(np.concatenate([[True], changed]))
    starts_s = cues.time_s[firsts].tolist()
    movements = [movement_named(label) or label for label in cues.labels[firsts].tolist()]
    return [
        Task(movement, span_s=(start_s, end_s))
        for movement, start_s, end_s in zip(movements, starts_s, [*starts_s[1:], math.inf], strict=True)
        if movement not in ("", REST)
    ]


class Follow(MotionTest):
    level_model = FollowLevel
    from_recording = True

    def cut_off(self) -> Outcome | None:
        return self.count.outcome()


EXERCISE = Follow
