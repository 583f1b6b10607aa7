"""Watching a labelled recording: its labels set the targets, and trials count as in the Motion Test."""

import math

import numpy as np
from pydantic import Field

from game.exercises.attempt import Attempt, Hand, Task
from game.exercises.level import Level, Movement
from game.exercises.motion_count import ROUNDING_S, TIME_LIMIT_S, MotionCount
from game.exercises.results import Outcome
from game.scene import Hud, Limb, Scene
from intent.calibration.cues import Labels
from intent.hand.movements import REST
from intent.hand.spellings import movement_named
from intent.messages import Intent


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


class Follow(Attempt[FollowLevel]):
    level_model = FollowLevel
    from_recording = True
    standard_test = True

    def start(self) -> None:
        self.count = MotionCount(self.task.movement)

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        self.count.count(intent.movement, self.elapsed_s)
        over = self.count.complete or self.elapsed_s >= TIME_LIMIT_S - ROUNDING_S
        return self.count.outcome() if over else None

    def cut_off(self) -> Outcome | None:
        return self.count.outcome()

    def scene(self, hand: Hand) -> Scene:
        hud = Hud(instruction=self.instruction, ring=self.count.progress)
        return Scene((Limb(hand.pose), *self.ghost(self.target)), hud=hud)


EXERCISE = Follow
