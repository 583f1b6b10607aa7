"""What is to be seen and heard in one frame, as plain data. Rules make it; views draw it.

World axes are OpenGL's, in metres: x right, y up, z toward the viewer. The origin is where the wrist rests.
Scenes are laid out for a right arm, and the view mirrors the 3D part of them for a left one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from intent.arrays import Floats
from intent.hand.joints import Pose, Side
from intent.messages import Placement

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
Colour = tuple[float, float, float]
"""sRGB, 0 to 1."""

TABLE_HEIGHT_M = -0.12
MIDLINE_X_M = -0.16
"""The middle of the body, across which the intact arm mirrors the missing one."""
UNTURNED: Quaternion = (0.0, 0.0, 0.0, 1.0)
AT_ORIGIN = Placement((0.0, 0.0, 0.0))


@dataclass(frozen=True, slots=True)
class Appearance:
    """The limb as the patient knows it."""

    side: Side = "right"
    above_elbow: bool = False
    skin_tone: float = 0.35
    """0 is the lightest, 1 the darkest."""
    size: float = 1.0
    length: float = 1.0
    """The forearm's length as a share of its full length; less for a telescoped phantom."""


@dataclass(frozen=True, slots=True)
class Limb:
    pose: Pose
    role: Literal["own", "ghost", "picture"] = "own"
    """`ghost` is a see-through target. `picture` is a sleeveless hand on show, exactly `side`, unmirrored."""
    placement: Placement = AT_ORIGIN
    """Where the wrist would be with the elbow at rest; bending the elbow swings the forearm from there."""
    opacity: float = 1.0
    side: Side | None = None
    """None is the patient's side. The other side draws the intact arm, mirrored across the body."""


Shape = Literal["ball", "box", "cylinder", "ring", "cone", "egg", "cup", "jug", "bowl", "key", "boat", "leaf"]


@dataclass(frozen=True, slots=True)
class Prop:
    """A shape that fills a box of `size_m` about `position_m`, upright along y before it is turned."""

    shape: Shape
    position_m: Vector
    size_m: Vector
    colour: Colour
    orientation_xyzw: Quaternion = UNTURNED
    opacity: float = 1.0
    glow: float = 0.0
    fill: float = 0.0
    """How full of water a cup, jug or bowl is, 0 to 1."""


@dataclass(frozen=True, slots=True)
class Gauge:
    """A labelled bar from 0 to 1, perhaps with a band to stay in."""

    label: str
    value: float
    band: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Panel:
    """A card for a question, a pause or a result."""

    title: str
    lines: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    marked: int = 0
    ends: tuple[str, str] | None = None
    """Words for the two ends of a scale; the options are then drawn in one row."""
    figure: str = ""
    """One large figure, such as the score."""
    footer: str = ""
    place: Literal["centre", "bottom"] = "centre"
    """`bottom` keeps the scene in view."""


@dataclass(frozen=True, slots=True)
class CameraView:
    """A small live picture from the camera, with what is being followed marked on it."""

    frame_size: tuple[int, int]
    tags: Mapping[int, Floats] = field(default_factory=dict)
    landmarks: Floats | None = None


@dataclass(frozen=True, slots=True)
class Hud:
    """Words are final: they come from the catalogue already translated."""

    title: str = ""
    counter: str = ""
    """Such as `3 of 8`."""
    instruction: str = ""
    hint: str = ""
    notice: str = ""
    """About the signal, such as which input has dropped out."""
    ring: float | None = None
    """A hold or a countdown, 0 to 1, beside the instruction."""
    ring_text: str = ""
    gauges: tuple[Gauge, ...] = ()
    muscles: tuple[float, ...] = ()
    """Live muscle bars, 0 to 1."""
    camera: CameraView | None = None
    panel: Panel | None = None
    keys: str = ""
    """A line or two that name the keys that work now."""


Sound = Literal[
    "tick", "go", "success", "miss", "finish", "crack", "pour", "note1", "note2", "note3", "note4", "note5"
]

Framing = Literal["hand", "table", "reach", "arm", "both", "elbows", "front"]
"""Close on the hand from its inner side; square to the table, for a board; over the table from the inner
side, for grasping; wide, with the forearm raised, for the elbow; from the midline, for both hands or both
elbows; or level, for a hand on show."""


@dataclass(frozen=True, slots=True)
class Scene:
    limbs: tuple[Limb, ...] = ()
    props: tuple[Prop, ...] = ()
    hud: Hud = field(default_factory=Hud)
    framing: Framing = "hand"
    """It is fixed within a level."""
    appearance: Appearance = field(default_factory=Appearance)
