"""What every decoder family offers the engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from intent.arrays import Floats
from intent.calibration.cues import Cues
from intent.hand.joints import Pose
from intent.learning.model import Section
from intent.messages import Placement, Prompt, Signal, Status

Item_contra = TypeVar("Item_contra", contravariant=True)


@dataclass(frozen=True, slots=True)
class Reading:
    """One decoder's view of one moment, in the calibration's own labels.

    A decoder of effort fills `activations`; one that measures a hand fills `pose` and `weights`.
    """

    time_s: float
    """Of the newest sample used."""
    signal: Signal
    label: str | None = None
    """The leading label, rest included. None leaves the engine to work it out."""
    confidence: float = 0.0
    activations: Mapping[str, float] = field(default_factory=dict)
    """Effort for each label or cue column, 0 to 1. One left out is 0."""
    values: Mapping[str, float] | None = None
    """For continuous cues, each column's estimate in the cue's own unit."""
    pose: Pose | None = None
    weights: Floats | None = None
    placement: Placement | None = None
    file: str | None = None


class Decoder(Protocol[Item_contra]):
    """Causal, and blind to how its input is cut into chunks."""

    def push(self, item: Item_contra) -> Sequence[Reading]: ...

    def prompt(self, prompt: Prompt) -> None:
        """Hear what the patient is being asked, from now on. Only re-zeroing may use it."""

    def status(self) -> Status: ...


class Learner(Protocol[Item_contra]):
    """Gathers a calibration, recorded or live, and then learns from it."""

    def push(self, item: Item_contra) -> None: ...

    def status(self) -> Status:
        """Return what the calibration screen shows while the person moves."""

    def fit(self, cues: Cues) -> Section:
        """Learn from all that was pushed. After a redo it is called again, with more pushed and new cues."""
