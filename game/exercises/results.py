"""What a level leaves behind: plain frozen records, with times on the engine's clock."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from game.scoring.quality import Quality
    from game.scoring.trial import Trial

Ending = Literal["finished", "skipped", "stopped", "out_of_time", "unplayable"]
Effort = Literal["missing", "intact", "none"]
"""Whose effort moved the hand. It is `intact` if a camera on the other hand, or the keys, led at any time."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one repetition went."""

    completed: bool
    merit: float
    """Its part in the level's score, 0 to 1."""
    measures: Mapping[str, float] = field(default_factory=dict)
    """The exercise's own figures, with their units in their names."""


@dataclass(frozen=True, slots=True, eq=False)
class Repetition:
    level: str
    exercise: str
    number: int
    """From 1, within the level."""
    movement: str
    outcome: Outcome
    start_s: float
    active_s: float
    """Its length without pauses and lost signal."""
    difficulty: float | None
    effort: Effort
    replay: "Trial | None"
    """The times, poses and input of the whole repetition. None where no sensor is used."""
    trial: "Trial | None"
    """The stretch of `replay` that was scored, and that can serve as a reference. Often it is all of it."""
    quality: "Quality | None"


@dataclass(frozen=True, slots=True)
class DifficultyReached:
    start: float
    end: float
    """Where the next run of this level should start."""
    reached_highest: bool
    """A repetition was completed at the therapist's upper limit."""
    trials_at_lowest: int
    completed_at_lowest: int


@dataclass(frozen=True, slots=True)
class LevelResult:
    level: str
    title: str
    exercise: str
    stage: int
    ending: Ending
    trials: int
    """Those that came to an end. One cut short by a stop or a lost signal is not counted."""
    completed: int
    score: float
    """0 to 100."""
    planned: int
    active_s: float
    """Time in play, without pauses and lost signal."""
    missing_side_s: float
    """Time in repetitions that were made by the missing side alone."""
    figures: Mapping[str, float]
    """The means of the repetitions' measures, and the completion rate."""
    quality: Mapping[str, float]
    """The mean movement quality, 0 to 100, by kind of reference, since their scales differ."""
    difficulty: DifficultyReached | None
    """None for a level that does not adapt."""
    left_out: tuple[str, ...]
    """Movements of the level that are not calibrated or not allowed."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
