"""What crosses the engine's edge.

`Intent`, `Status` and `Event` come out; `Prompt`, `Control` and `Command` go back.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from intent.arrays import Floats
from intent.hand.joints import Pose

Signal = Literal["ok", "degraded", "lost"]
ControlMode = Literal["position", "velocity"]


@dataclass(frozen=True, slots=True)
class Placement:
    """Where the forearm is: its wrist end, and how it is turned.

    Axes are right-handed, as in OpenGL: x right, y up, z toward the viewer. With no turn the forearm points
    along -z with its thumb side up.
    """

    position_m: tuple[float, float, float]
    orientation_xyzw: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True, slots=True)
class Intent:
    """One frame of what the missing hand is trying to do. Every input ends in this."""

    time_s: float
    movement: str
    """The leading movement: named, combined (`close+pronation`), or a label that has no pose."""
    confidence: float
    activations: Mapping[str, float]
    """The effort for each single movement, 0 to 1. One left out is 0."""
    posture: Mapping[str, float]
    """How far the hand has gone along each single movement, 0 to 1, under the present control."""
    pose: Pose
    weights: Floats
    """(24,) how well each joint is measured, 0 (not at all) to 1."""
    signal: Signal
    placement: Placement | None = None


@dataclass(frozen=True, slots=True)
class Status:
    """The health of one input."""

    kind: str
    signal: Signal
    rate_hz: float = 0.0
    filter: str = ""
    """Names the method and smoothing. Movements are compared only with others measured the same way."""
    side: Literal["missing", "intact"] = "missing"
    advice: str = ""
    """A key of `intent.advice.ADVICE`, or empty when all is well."""
    levels: tuple[float, ...] = ()
    """Each EMG channel's level, 0 to 1."""
    steering: tuple[str, ...] = ()
    """Under two-site direct control, the pair of movements that the sites drive now."""
    tags: Mapping[int, Floats] = field(default_factory=dict)
    """(4, 2) pixel corners of each tag seen."""
    landmarks: Floats | None = None
    """(21, 2) pixels of the hand that a camera follows."""
    frame_size: tuple[int, int] | None = None
    """Width and height of the picture that `tags` and `landmarks` lie in."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """What the patient is being asked to do. It serves re-zeroing and `sim`, and is never evidence."""

    posture: Mapping[str, float] = field(default_factory=dict)
    """The amount, 0 to 1, of each single movement that the hand should reach. Empty asks for nothing."""
    resting: bool = False
    """The patient has been told to relax."""


@dataclass(frozen=True, slots=True)
class Control:
    """How effort becomes a pose. Changing it returns the hand to rest."""

    mode: ControlMode = "position"
    movements: tuple[str, ...] = ()
    """The single movements in play. A measured pose is read in terms of them. Empty means any."""
    speed_deg_s: float = 100.0
    """Under velocity control, the fastest joint's speed at full effort."""


Action = Literal[
    "start", "pause", "stop", "skip", "easier", "harder", "next", "previous", "choose", "switch",
    "level", "calibrate", "recentre", "quit", "begin_trial", "end_trial",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Command:
    """An order from the keyboard, the console or OSC.

    `start` also resumes. `stop` halts everything and hides the limb. `next` and `previous` move among the
    options on screen; `choose` takes option number `value`, or the marked one; `switch` is the single switch.
    `level` names a level in `value`. `begin_trial` names the movement of a trial that another program runs,
    and `end_trial` has 1 if it was completed, else 0.
    """

    action: Action
    value: int | str | None = None


TOGGLE_PAUSE = Command("pause", "toggle")
"""The pause key, which also resumes. A plain `pause` never does, however often it is sent."""

EventKind = Literal[
    "level", "target", "repetition", "score", "pause", "resume", "stop", "prompt", "calibrated", "refused"
]


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened in the game. It may go on the wire, so it never holds identity or pain.

    | kind | name | number | value |
    |---|---|---|---|
    | `level` | the level | its stage | |
    | `target` | the movement | the trial, from 1 | its amount, 0 to 1 |
    | `repetition` | the movement | the trial | 1 if completed, else 0 |
    | `score` | `quality` or `level` | the trial, or the count of trials | 0 to 100 |
    | `prompt` | the movement to calibrate | the step, from 1 | its length in seconds |
    | `calibrated` | | the count of movements that work | |
    | `refused` | the action of a command that could not be obeyed | | |
    """

    kind: EventKind
    time_s: float
    name: str = ""
    number: int = 0
    value: float = 0.0
