"""The order and timing of a calibration's prompts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from intent.calibration.cues import Labels
from intent.hand.movements import REST, parts_of
from intent.hand.spellings import movement_named
from intent.learning.model import Model
from intent.messages import Prompt

USUAL_MOVEMENTS = ("open", "close", "wrist_flexion", "wrist_extension", "pronation", "supination")
REPETITIONS = 3
HOLD_S = 3.0
REST_S = 3.0
REFRESHED_MOVEMENTS = 4
REFRESH_HOLD_S = 1.5
REFRESH_REST_S = 1.0
TAUGHT_TURN_S = 8.0


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    duration_s: float
    repetition: int

    @property
    def prompt(self) -> Prompt:
        if self.label == REST:
            return Prompt(resting=True)
        return Prompt(dict.fromkeys(parts_of(self.label), 1.0))


def movements_to_calibrate(listed: str | None, model: Model) -> list[str]:
    """Return those listed with commas, or else those that work in the model, or else the usual ones."""
    asked = [movement_named(name) or name.strip() for name in (listed or "").split(",") if name.strip()]
    known = [label for section in model.sections.values() for label in section.check.working]
    asked = [movement for movement in asked if movement != REST]
    return list(dict.fromkeys(asked or known or USUAL_MOVEMENTS))


def _alternating(movements: Sequence[str], rounds: int, hold_s: float, rest_s: float) -> list[Step]:
    return [
        step
        for repetition in range(rounds)
        for movement in movements
        for step in (Step(REST, rest_s, repetition), Step(movement, hold_s, repetition))
    ]


def full_schedule(movements: Sequence[str], repetitions: int = REPETITIONS) -> list[Step]:
    """Go round all the movements several times, so that tiring and drift touch each alike."""
    return [*_alternating(movements, repetitions, HOLD_S, REST_S), Step(REST, REST_S, repetitions - 1)]


def refresh_schedule(movements: Sequence[str]) -> list[Step]:
    """About ten seconds: each of the first few movements once."""
    chosen = movements[:REFRESHED_MOVEMENTS]
    stretch = min(2.0, REFRESHED_MOVEMENTS / len(chosen))
    return _alternating(chosen, 1, REFRESH_HOLD_S * stretch, REFRESH_REST_S * stretch)


def labels_of(done: Sequence[tuple[float, Step]]) -> Labels:
    """Return the cues for steps that began at these times. Time between the steps is left unlabelled."""
    rows: list[tuple[float, str, int]] = []
    for start_s, step in done:
        if rows and rows[-1][0] > start_s - 1e-6:
            rows.pop()
        rows += [(start_s, step.label, step.repetition), (start_s + step.duration_s, "", step.repetition)]
    time_s, labels, repetitions = zip(*rows, strict=True)
    return Labels(np.array(time_s), np.array(labels), np.array(repetitions))


class Course:
    """A schedule being followed in time. It remembers when each step was really done."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = list(steps)
        self.index = 0
        self.elapsed_s = 0.0
        self._began_s: float | None = None
        self._done: list[tuple[float, Step]] = []

    @property
    def finished(self) -> bool:
        return self.index == len(self.steps)

    @property
    def step(self) -> Step:
        return self.steps[min(self.index, len(self.steps) - 1)]

    def advance(self, now_s: float) -> bool:
        """Move on to `now_s`, and return whether a step has just begun."""
        if self._began_s is not None:
            self.elapsed_s = now_s - self._began_s
            if self.elapsed_s < self.step.duration_s:
                return False
            self._done.append((self._began_s, replace(self.step, duration_s=self.elapsed_s)))
            self.index += 1
        self._began_s, self.elapsed_s = None if self.finished else now_s, 0.0
        return not self.finished

    def interrupt(self) -> None:
        """Give up the step in hand. It starts afresh, from its rest, at the next `advance`."""
        if self._began_s is not None and self.step.label != REST:
            self.index -= 1
        self._began_s, self.elapsed_s = None, 0.0

    def redo(self, movement: str, steps: Sequence[Step]) -> None:
        """Forget what was done for one movement, and follow these steps for it."""
        self._done = [(start_s, step) for start_s, step in self._done if step.label != movement]
        self.steps, self.index = list(steps), 0

    def labels(self) -> Labels:
        return labels_of(self._done)


def taught_schedule(movements: Sequence[str]) -> list[Step]:
    """Long turns of free movement. The steps only suggest what to do; the camera says what was done."""
    return _alternating(movements, 2, TAUGHT_TURN_S, REFRESH_REST_S * 2)
