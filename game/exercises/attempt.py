"""What every exercise is: the rules and the scene of one repetition."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import ClassVar, Generic, TypeVar

from game.exercises.level import Level
from game.exercises.menu import Menu
from game.exercises.phantom import Phantom
from game.exercises.results import Outcome
from game.scene import Appearance, Framing, Limb, Scene, Sound
from game.words import movement_instruction, text
from intent.hand.joints import Pose
from intent.hand.movements import OPPOSITE, parts_of, pose_of
from intent.messages import Command, ControlMode, Intent

AnyLevel = TypeVar("AnyLevel", bound=Level)
Posture = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Task:
    """One repetition, as planned before the level starts."""

    movement: str
    amount: float = 1.0
    """The share of the allowed range that is asked for."""
    variant: int = 0
    """Which of the exercise's own variations it is."""
    span_s: tuple[float, float] | None = None
    """When it starts and ends, where a recording decides that."""


@dataclass(frozen=True, slots=True)
class Turn(Generic[AnyLevel]):
    """All that a repetition knows as it starts."""

    level: AnyLevel
    plan: Sequence[Task]
    earlier: Sequence[Outcome | None]
    """One for each task that is over; None where it was not counted."""
    hardness: float
    """0 to 1."""
    in_play: tuple[str, ...]
    """The single movements that move the hand."""
    phantom: Phantom
    appearance: Appearance
    scan_s: float


@dataclass(frozen=True, slots=True)
class Hand:
    """The patient's hand as it is to be drawn in this frame."""

    pose: Pose
    posture: Posture
    plain_pose: Pose
    """The pose without the phantom's felt posture, as an intact hand would have it."""
    ahead_s: float = 0.0
    """How far this frame is past the last intent. Things that glide add it, to glide at the screen's rate."""


class Attempt(ABC, Generic[AnyLevel]):
    level_model: ClassVar[type[Level]]
    needs_sensor: ClassVar[bool] = True
    from_recording: ClassVar[bool] = False
    standard_test: ClassVar[bool] = False

    @classmethod
    def playable(cls, level: AnyLevel, available: frozenset[str], phantom: Phantom) -> tuple[str, ...]:
        """Return the movements to practise, given those that can be made."""
        return tuple(movement for movement in level.movements if movement in available)

    @classmethod
    def plan(cls, level: AnyLevel, movements: Sequence[str], random: Random) -> list[Task]:
        """Return the tasks: by default, rounds of every movement in a fresh order."""
        rounds = (random.sample(movements, len(movements)) for _ in range(level.repetitions))
        return [Task(movement) for order in rounds for movement in order]

    def __init__(self, turn: Turn[AnyLevel]) -> None:
        self.turn = turn
        self.level = turn.level
        self.index = len(turn.earlier)
        self.task = turn.plan[self.index]
        self.target = self.target_of(self.task)
        self.elapsed_s = 0.0
        self.outcome: Outcome | None = None
        self.sounds: list[Sound] = []
        self.menu: Menu | None = None
        """Set by an exercise that is played by answering."""
        self.start()

    @abstractmethod
    def start(self) -> None:
        """Set up the repetition's own state."""

    @abstractmethod
    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        """Apply the rules to the next intent; `elapsed_s` already includes `step_s`."""

    @abstractmethod
    def scene(self, hand: Hand) -> Scene:
        """Describe the frame. After the outcome is known, it is still shown during the rest."""

    @cached_property
    def framing(self) -> Framing:
        return "arm" if any("elbow" in task.movement for task in self.turn.plan) else "hand"

    @property
    def control_mode(self) -> ControlMode:
        return "position"

    @property
    def asked(self) -> Posture:
        """What the hand should be doing at this moment."""
        return self.target

    @property
    def task_name(self) -> str:
        """Movement quality compares only repetitions that share this name."""
        size = max(self.target.values(), default=1.0)
        return f"{self.level.exercise}: {self.task.movement}" + (f" {size:.0%}" if size < 1 else "")

    @property
    def instruction(self) -> str:
        return movement_instruction(self.task.movement)

    @property
    def consolation(self) -> str:
        """What to say after a repetition that was not completed."""
        return text("hint.missed")

    @property
    def judged(self) -> bool:
        """This moment is part of the one reach whose quality is scored."""
        return True

    @property
    def photogenic(self) -> bool:
        """This moment would make a good preview."""
        return self.elapsed_s > 0.15

    def cut_off(self) -> Outcome | None:
        """Return the outcome when the task's span runs out first."""
        return None

    def press(self, command: Command) -> bool:
        """Hear a command meant for `menu`. Return True to ask for a pause."""
        return False

    def unattended_choice(self) -> Command | None:
        return None

    def target_of(self, task: Task) -> Posture:
        return {part: task.amount * self.turn.phantom.range_of(part) for part in parts_of(task.movement)}

    def graded(self, easiest: float, hardest: float) -> float:
        """Return the value for the present difficulty."""
        return easiest + (hardest - easiest) * self.turn.hardness

    def ghost(self, posture: Posture) -> tuple[Limb, ...]:
        """Return a see-through hand in that posture, while there is still something to aim for."""
        return () if self.outcome else (Limb(self.turn.phantom.as_felt(pose_of(posture)), "ghost"),)


def along(posture: Posture, movement: str) -> float:
    """Return how far the hand is along a single movement; negative if it has gone the opposite way."""
    return posture.get(movement, 0.0) - posture.get(OPPOSITE.get(movement, ""), 0.0)


def scaled(posture: Posture, share: float) -> Posture:
    return {movement: amount * share for movement, amount in posture.items()}
