"""A steering game for proportional control: take a boat between buoys, or a balloon through hoops."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from game.exercises.approach import PairedLevel, pairs_in
from game.exercises.attempt import Attempt, Hand, Posture, Task
from game.exercises.level import AdaptiveLevel, SingleMovement, movements_field
from game.exercises.phantom import Phantom
from game.exercises.results import Outcome
from game.exercises.settings_files import as_key
from game.exercises.staging import unit
from game.exercises.steering_scenery import GATES_SHOWN, Gate, river, sky
from game.scene import Hud, Limb, Scene
from game.words import text
from intent.messages import ControlMode, Intent

GATE_S = (4.5, 2.4)
HALF_WIDTH = (0.3, 0.12)
"""Of a gate, where the river's is 1. Each pair is for the easiest and the hardest difficulty."""
GATE_PLACES = (0.4, 0.6, 0.8)


class SteeringLevel(AdaptiveLevel, PairedLevel):
    movements: tuple[SingleMovement, ...] = movements_field(
        "A pair: inward, outward. Later pairs are spares."
    )
    control: Annotated[Literal["position", "velocity"], BeforeValidator(as_key)] = Field(
        "position", title="Control", description="Whether effort sets the boat's place, or its speed."
    )
    rest_s: float = Field(0, title="Rest", description="None: the river runs on.", ge=0, le=0)


class Steering(Attempt[SteeringLevel]):
    level_model = SteeringLevel

    @classmethod
    def playable(cls, level: SteeringLevel, available: frozenset[str], phantom: Phantom) -> tuple[str, ...]:
        return next(iter(pairs_in(super().playable(level, available, phantom))), ())

    @classmethod
    def plan(cls, level: SteeringLevel, movements: Sequence[str], random: Random) -> list[Task]:
        tasks = super().plan(level, movements, random)
        return [Task(task.movement, random.choice(GATE_PLACES)) for task in tasks]

    def start(self) -> None:
        self.inward, self.outward = pairs_in(self.turn.in_play)[0]
        self.gate_s, self.half_width = self.graded(*GATE_S), self.graded(*HALF_WIDTH)
        if self.framing == "hand":
            self.framing = "table"

    @property
    def control_mode(self) -> ControlMode:
        return self.level.control

    def _across(self, posture: Posture) -> float:
        """Return the place across the river, from -1 at the full inward movement to 1."""
        inward, outward = (
            posture.get(movement, 0.0) / self.turn.phantom.range_of(movement)
            for movement in (self.inward, self.outward)
        )
        return outward - inward

    @property
    def judged(self) -> bool:
        return self.elapsed_s <= self.gate_s / 2

    @property
    def photogenic(self) -> bool:
        return self.elapsed_s > 0.5 * self.gate_s

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        if self.elapsed_s < self.gate_s:
            return None
        off = abs(self._across(intent.posture) - self._across(self.target))
        through = off <= self.half_width
        if through:
            self.sounds.append("success")
        merit = 1 - 0.2 * off / self.half_width if through else 0.0
        return Outcome(through, merit, {"steering_error_percent": 100 * off})

    def _gates(self, share: float) -> Iterator[Gate]:
        for number in range(max(self.index - 1, 0), min(self.index + GATES_SHOWN + 1, len(self.turn.plan))):
            earlier = self.turn.earlier[number] if number < self.index else None
            centre = self._across(self.target_of(self.turn.plan[number]))
            gate = Gate(
                number - self.index + 1 - share, centre, self.half_width, bool(earlier and earlier.completed)
            )
            if gate.size > 0:
                yield gate

    def scene(self, hand: Hand) -> Scene:
        share = unit((self.elapsed_s + hand.ahead_s) / self.gate_s)
        across, aim = self._across(hand.posture), self._across(self.target)
        hud = Hud(
            instruction=text("steering.steady") if abs(across - aim) <= self.half_width else self.instruction
        )
        gates = list(self._gates(share))
        if self.framing == "arm":
            props = sky(gates, across, upward=-1 if self.inward == "elbow_flexion" else 1)
        else:
            props = river(gates, across, self.index + share)
        return Scene((Limb(hand.pose),), tuple(props), hud)


EXERCISE = Steering
