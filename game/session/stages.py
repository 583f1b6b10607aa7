"""Which stage to suggest next, and a first programme for each. The therapist decides."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from game.exercises.results import DifficultyReached, LevelResult

FIRST_STAGE, LAST_STAGE = 0, 5
FEWEST_TRIALS = 3
"""Fewer at the lowest difficulty say too little about a session."""

_BELOW_ELBOW = (
    ("left-right", "imagine", "left-right-grips", "imagine-wrist"),
    ("garden", "mirror", "open-close", "first-boat", "egg"),
    ("garden", "mirror-wrist", "match", "river", "tac"),
    ("garden", "fingers", "first-tune", "grips", "berry"),
    ("garden", "turn", "together", "river", "tac-two"),
    ("garden", "tidy", "pour", "key", "tac"),
)
_ABOVE_ELBOW = (
    ("left-right", "imagine-elbow", "imagine"),
    ("elbow-mirror", "elbow", "balloon"),
    ("garden", "elbow-hand", "balloon", "elbow-tac"),
    ("garden", "elbow-grips", "egg", "berry", "elbow-tac"),
    ("garden", "elbow-together", "balloon", "elbow-tac"),
    ("garden", "elbow-tidy", "pour", "balloon", "elbow-tac"),
)


def starter_levels(stage: int, above_elbow: bool) -> tuple[str, ...]:
    """Return the names of built-in levels that make one session at this stage."""
    return (_ABOVE_ELBOW if above_elbow else _BELOW_ELBOW)[stage]


@dataclass(frozen=True, slots=True)
class Suggestion:
    stage: int
    level: str
    """The title of the level whose results led to it."""


def _struggled(reached: DifficultyReached, least_success: float) -> bool:
    trials = reached.trials_at_lowest
    return trials >= FEWEST_TRIALS and reached.completed_at_lowest < least_success * trials


def suggest_stage(
    stage: int, sessions: Sequence[Sequence[LevelResult]], needed: int = 2, least_success: float = 0.5
) -> Suggestion | None:
    """Return another stage to move to, or None to stay. Each session is its results; the oldest comes first.

    Back, when a level went badly at its lowest difficulty in each of the stage's last `needed` sessions.
    On, when one reached its top difficulty in `needed` sessions, unless the last session went badly.
    """
    played = [
        [(each.title, each.difficulty) for each in results if each.stage == stage] for results in sessions
    ]
    adapted = [[(title, reached) for title, reached in session if reached] for session in played]
    adapted = [session for session in adapted if session]
    hard = [
        {title for title, reached in session if _struggled(reached, least_success)} for session in adapted
    ]
    if hard and hard[-1]:
        always = sorted(set.intersection(*hard[-needed:])) if len(hard) >= needed else []
        return Suggestion(stage - 1, always[0]) if always and stage > FIRST_STAGE else None
    topped = Counter(
        title
        for session in adapted
        for title in sorted({title for title, reached in session if reached.reached_highest})
    )
    mastered = [title for title, count in topped.items() if count >= needed]
    return Suggestion(stage + 1, mastered[0]) if mastered and stage < LAST_STAGE else None
