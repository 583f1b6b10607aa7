"""What a session hands to `on_record`, as it happens."""

from dataclasses import dataclass
from typing import Literal

from game.exercises.results import LevelResult, Repetition

Moment = Literal["before", "rest", "after"]
Question = Literal[
    "phantom_pain", "stump_pain", "dizzy", "distressed", "frozen", "telescoping", "weighted_pain",
    "time_none", "time_mild", "time_moderate", "time_strong", "time_severe", "time_worst",
]  # fmt: skip
SessionEnding = Literal["finished", "out_of_time", "stopped", "pain", "unwell", "closed"]
"""`pain` and `unwell`: the patient chose to finish after a warning. `closed`: the window was shut."""


@dataclass(frozen=True, slots=True)
class Answer:
    """A question that was skipped leaves no answer.

    | question | value |
    |---|---|
    | `phantom_pain`, `stump_pain` | 0 (none) to 10 |
    | `dizzy`, `distressed`, `frozen` | 1 for yes, 0 for no |
    | `telescoping` | 0 (the hand is felt at the stump) to 10 (in its usual place) |
    | `time_none` to `time_worst` | the share of recent time at that level of pain, 0 to 1 |
    | `weighted_pain` | the mean of those levels, 0 to 5, weighted by their shares |
    """

    time_s: float
    """Since the session began."""
    moment: Moment
    levels_played: int
    question: Question
    value: float


@dataclass(frozen=True, slots=True)
class SessionEnd:
    ending: SessionEnding
    duration_s: float
    active_s: float
    """Time in levels, without pauses and lost signal."""
    missing_side_s: float
    """Time in repetitions that were made by the missing side alone."""
    warnings: int
    """How many times the session paused for a rise in pain, dizziness or distress."""


Record = Repetition | LevelResult | Answer | SessionEnd
