"""Anything that the play loop can run: a level, a calibration, a whole session."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from game.scene import Scene, Sound
from intent.messages import Command, Control, Event, Intent, Prompt, Status


@dataclass(frozen=True, slots=True)
class Tick:
    """All that has come in since the last tick, on the engine's clock."""

    now_s: float
    intents: Sequence[Intent] = ()
    statuses: Sequence[Status] = ()
    commands: Sequence[Command] = ()
    ended: bool = False
    """The recording has run out, so the activity should conclude."""


@dataclass(frozen=True, slots=True)
class Effects:
    """What one tick gave rise to."""

    events: Sequence[Event] = ()
    sounds: Sequence[Sound] = ()


class Activity(Protocol):
    """Pure: it reads no clock and touches no window, device or file."""

    @property
    def prompt(self) -> Prompt: ...

    @property
    def control(self) -> Control: ...

    @property
    def finished(self) -> bool: ...

    def update(self, tick: Tick) -> Effects: ...

    def scene(self) -> Scene: ...

    def unattended_choice(self) -> Command | None:
        """Return what a simulated person would press now, or None. Runs with no window use it."""
