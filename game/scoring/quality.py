"""The verdict on one trial."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

Aspect = Literal["range", "smoothness", "speed", "steadiness", "compensation"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)

Hint = Literal[
    "good", "further", "smaller", "smoother", "faster", "slower", "steadier", "keep_still", "signal"
]
HINTS: tuple[Hint, ...] = get_args(Hint)

ReferenceKind = Literal["baseline", "intact", "clinic", "model"]
REFERENCE_NAMES: dict[ReferenceKind, str] = {
    "baseline": "the patient's own baseline",
    "intact": "the intact hand",
    "clinic": "the reference group",
    "model": "the built-in model of smooth movement",
}

TYPICAL_SCORE = 50.0
UNUSUAL_SCORE = 5.0
"""One sound movement in twenty scores below this."""


@dataclass(frozen=True, slots=True)
class Quality:
    score: float | None
    """0 to 100: the share of sound movements that lie further from the reference. None for a poor signal.

    Against the built-in model it is only a nearness to that model.
    """
    sentence: str
    """For the therapist."""
    hint: Hint
    reference: ReferenceKind
    virtual: bool
    """The score describes control of the virtual hand, not the movement of a real one."""
    sub_scores: Mapping[str, float] = field(default_factory=dict)
    """Each of `ASPECTS` that could be judged, read like `score`."""
    body_part: str = ""
    """What the hint is about, in a patient's words."""
    joint: str = ""
    feature: str = ""
    """With `joint`, what differs most from the reference."""
    signal_note: str = ""
    """The part of the sentence that says why the trial was not scored, or which joints were left out."""
