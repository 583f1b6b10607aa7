"""The face of the engine, the same whether it runs in this process or in its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from intent.calibration.trainer import Trainer
from intent.engine.kinds import Options
from intent.learning.model import Model
from intent.messages import Command, Control, Event, Intent, Prompt, Status
from intent.sources.source import Frame


@dataclass(frozen=True)
class Setup:
    """All that is needed to start an engine."""

    inputs: tuple[str, ...]
    """Each is `KIND:WHERE`, `keys` or `sim`."""
    model: Model = field(default_factory=Model)
    options: Options = field(default_factory=Options)
    osc: tuple[str, ...] = ()
    """Destinations, each `HOST:PORT`."""
    protocol: str = "intent"
    control: str | None = None
    """`PORT` or `HOST:PORT` to take OSC commands on; None takes none."""
    control_from: tuple[str, ...] = ()
    """The other computers whose commands are taken."""
    picture: str | None = None
    """A camera number or video to show behind the limb, where no input already has one."""
    will_calibrate: bool = False
    """Start even if the model does not cover every input; such an input is silent until calibrated."""
    seed: int = 0
    """Which simulated person `sim` is."""


class Link(Trainer, Protocol):
    """`Engine` and `EngineProcess` both offer this."""

    @property
    def movements(self) -> frozenset[str]:
        """The single movements that the inputs can make, as calibrated."""

    @property
    def finished(self) -> bool:
        """Every input is a recording, and has ended."""

    @property
    def start_s(self) -> float:
        """The engine's time when it began: the first recording's own, or else 0."""

    @property
    def live(self) -> bool:
        """A device or camera is among the inputs, so time cannot be hurried."""

    def can_combine(self, movement: str) -> bool:
        """Whether the parts of a combined movement, such as `close+pronation`, can be made at once."""

    def begin(self, clock_s: float) -> None:
        """For a run in real time, tie `start_s` to this reading of `time.perf_counter`."""

    def step(self, now_s: float) -> Sequence[Intent]:
        """Return the intents since the last step, oldest first."""

    def statuses(self) -> Sequence[Status]: ...

    def frame(self) -> Frame | None:
        """Return the camera's newest picture, if there is a camera."""

    def commands(self) -> Sequence[Command]:
        """Return the commands that came by OSC since the last call."""

    def prompt(self, prompt: Prompt) -> None: ...

    def set_control(self, control: Control) -> None: ...

    def steer(self, efforts: Mapping[str, float]) -> None:
        """Give the effort that keys, mouse or gamepad stand for, to `keys` and `sim`."""

    def publish(self, event: Event) -> None:
        """Send a game event to the OSC destinations."""

    def close(self) -> None: ...
