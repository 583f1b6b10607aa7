"""Daily tasks: reach, grasp, turn, pour and release.

A grasp is kept until the hand opens, as with a prosthesis, so that one movement at a time is enough. The game
does whatever the input cannot: it carries the arm, and makes the movements that are not calibrated.
"""

import math
from dataclasses import replace
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from game.exercises.attempt import Attempt, Hand, Posture
from game.exercises.chore_scene import Moment, chore_scene
from game.exercises.chores import CHORES, ChoreName, Deed
from game.exercises.level import AdaptiveLevel, SingleMovement, movements_field
from game.exercises.phantom import Phantom
from game.exercises.results import Outcome
from game.exercises.settings_files import as_key
from game.exercises.staging import glide, unit
from game.scene import Gauge, Hud, Scene, Vector
from game.words import movement_instruction, movement_name, text
from intent.messages import Intent

NEEDED = (0.3, 0.65)
PATIENCE_S = (14.0, 6.0)
"""The effort that a step needs, and the time for it, at the easiest and the hardest difficulty."""
HOLD_S, TURN_S, CARRY_S = 0.4, 2.2, 1.8
RELAXED = 0.25
ARM_TRAVEL_M = 0.08
"""Where the input knows the arm's position, moving it this far makes the whole of a reach."""
HELP_AFTER_S = 3.0
CARRIED: dict[Deed, str] = {"reach": "elbow_extension", "carry": "elbow_flexion", "withdraw": "elbow_flexion"}
"""The steps in which the arm travels, and the movement that drives each where the level has it."""


class DailyLevel(AdaptiveLevel):
    movements: tuple[SingleMovement, ...] = movements_field(
        "The task's grip, and any of its other movements or the elbow's.", 5
    )
    task: Annotated[ChoreName, BeforeValidator(as_key)] = Field(
        title="Task", description="What there is to do."
    )

    @model_validator(mode="after")
    def _movements_suit_the_task(self) -> Self:
        grip, *others = dict.fromkeys((*CHORES[self.task].movements, *CARRIED.values()))
        if grip not in self.movements or not {grip, *others} >= set(self.movements):
            raise ValueError(
                f"movements: the task '{self.task}' needs {grip}, and may have {', '.join(others)}."
            )
        return self


class Daily(Attempt[DailyLevel]):
    level_model = DailyLevel
    framing = "reach"

    @classmethod
    def playable(cls, level: DailyLevel, available: frozenset[str], phantom: Phantom) -> tuple[str, ...]:
        grip = CHORES[level.task].thing.grip
        return (grip,) if grip in available else ()

    def start(self) -> None:
        self.chore = CHORES[self.level.task]
        self.needed = self.graded(*NEEDED)
        self.number = 0
        self.progress = self.waited_s = self.pace = 0.0
        self.arm_from_m: Vector | None = None

    @property
    def deed(self) -> Deed:
        return self.chore.steps[self.number].deed

    @property
    def task_name(self) -> str:
        return f"daily: {self.level.task}"

    @property
    def movement(self) -> str | None:
        """The movement that this step asks of the patient."""
        wanted = {"open": "open", "grasp": self.task.movement, "turn": self.chore.turn, "release": "open"}
        return (
            movement
            if (movement := CARRIED.get(self.deed, wanted.get(self.deed))) in self.turn.in_play
            else None
        )

    @property
    def asked(self) -> Posture:
        return {self.movement: 0.85 * self.turn.phantom.range_of(self.movement)} if self.movement else {}

    def _effort(self, posture: Posture, movement: str | None) -> float:
        """Return the effort as a share of what is needed."""
        if movement is None or movement not in self.turn.in_play:
            return 0.0
        return posture.get(movement, 0.0) / (self.needed * self.turn.phantom.range_of(movement))

    def _carry(self, intent: Intent) -> None:
        self.pace = 1 / CARRY_S
        if intent.placement and self.waited_s < HELP_AFTER_S:
            self.arm_from_m = self.arm_from_m or intent.placement.position_m
            moved = math.dist(intent.placement.position_m, self.arm_from_m) / ARM_TRAVEL_M
            self.pace = 2 / CARRY_S if moved > self.progress else 0.0

    def _work(self, posture: Posture) -> None:
        if self.movement:
            enough = self._effort(posture, self.movement) >= 1
        else:
            # With no opening, letting go is relaxing. Other steps that the game does wait for nothing.
            undone = {"turn_back": self.chore.turn, "release": self.task.movement}.get(self.deed)
            enough = self._effort(posture, undone) * self.needed < RELAXED
        duration_s = TURN_S if self.deed == "turn" else HOLD_S if self.movement else 2 * HOLD_S
        self.pace = enough / (CARRY_S if self.deed in CARRIED else duration_s)

    @property
    def judged(self) -> bool:
        return self.deed == ("turn" if self.chore.turn in self.turn.in_play else "grasp")

    @property
    def photogenic(self) -> bool:
        return self.deed == ("turn" if self.chore.turn else "carry") and self.progress > 0.6

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        self.waited_s += step_s
        carried = self.deed in CARRIED and not self.movement
        if carried:
            self._carry(intent)
        else:
            self._work(intent.posture)
        if self.pace and not self.progress and step_s and self.deed == "turn" and self.chore.pours_into_m:
            self.sounds.append("pour")
        self.progress = unit(self.progress + self.pace * step_s)
        if self.progress < 1:
            gave_up = not carried and self.waited_s > self.graded(*PATIENCE_S)
            return Outcome(False, 0.5 * max(self.number - 2, 0) / len(self.chore.steps)) if gave_up else None
        if self.number + 1 == len(self.chore.steps):
            return Outcome(True, 1.0, {"completion_time_s": self.elapsed_s})
        if self.movement:
            self.sounds.append("tick")
        self.number, self.progress, self.waited_s, self.arm_from_m = self.number + 1, 0.0, 0.0, None
        return None

    def _moment(self, hand: Hand) -> Moment:
        progress = unit(self.progress + self.pace * hand.ahead_s) if self.waited_s else self.progress
        effort = unit(self._effort(hand.posture, self.movement)) if self.movement else glide(progress)
        if self.chore.turn in self.turn.in_play:
            turning = unit(self._effort(hand.posture, self.chore.turn))
        else:
            turning = glide(3 * progress) if self.deed == "turn" else 1 - glide(progress)
        return Moment(self.number, progress, max(effort, progress), turning)

    def scene(self, hand: Hand) -> Scene:
        words = text(f"daily.{self.deed}")
        hud = Hud(instruction=words, hint=text("daily.move_arm") if self.arm_from_m else "")
        if self.movement:
            gauge = Gauge(
                movement_name(self.movement),
                unit(self._effort(hand.posture, self.movement) * self.needed),
                (self.needed, 1.0),
            )
            hud = Hud(
                instruction=movement_instruction(self.movement),
                hint=words,
                ring=self.progress,
                gauges=(gauge,),
            )
        return replace(
            chore_scene(self.chore, self._moment(hand), hand.pose, self.turn.appearance.size), hud=hud
        )


EXERCISE = Daily
