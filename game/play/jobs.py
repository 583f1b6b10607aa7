"""What the console asks of the game, and what it hears back. Each crosses their pipe as a line of JSON."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, SerializeAsAny, TypeAdapter

from game.exercises.level import Level, level_from_fields
from intent.calibration.trainer import Manner
from intent.messages import Command, Signal


def _as_level(given: object) -> object:
    return level_from_fields(given, "The level") if isinstance(given, dict) else given


@dataclass(frozen=True)
class Job:
    patient_id: str
    kind: Literal["session", "level", "calibration", "range"]
    level: Annotated[SerializeAsAny[Level], BeforeValidator(_as_level)] | None = None
    manner: Manner = "full"
    movements: tuple[str, ...] = ()
    """What a calibration asks for. Left empty, it is what the programme needs."""
    method: str | None = None
    real_time: bool = False
    """With no display, do not hurry the simulated arm."""


@dataclass(frozen=True)
class InputState:
    kind: str
    signal: Signal
    advice: str
    """A sentence, or empty when all is well."""
    levels: tuple[float, ...]


@dataclass(frozen=True)
class Snapshot:
    state: Literal["starting", "running", "finished", "failed"] = "starting"
    error: str = ""
    warning: str = ""
    """Why records are waiting to be saved, if any are."""
    session: str = ""
    """The id that a session or a level is stored under, once it has recorded something."""
    windowed: bool = False
    elapsed_s: float = 0.0
    pose: tuple[float, ...] = ()
    movement: str = ""
    signal: Signal = "lost"
    inputs: tuple[InputState, ...] = ()
    level: str = ""
    """Its title. Between levels this is empty, and the figures are the last one's."""
    level_number: int = 0
    level_count: int = 0
    trials: int = 0
    completed: int = 0
    planned: int = 0
    score: float = 0.0
    difficulty: float | None = None
    paused: bool = False
    title: str = ""
    """This and the rest are what the patient's screen says."""
    instruction: str = ""
    lines: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    marked: int = 0


JOB, COMMAND, SNAPSHOT = TypeAdapter(Job), TypeAdapter(Command), TypeAdapter(Snapshot)
