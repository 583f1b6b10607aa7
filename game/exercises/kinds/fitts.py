"""Fitts' test: steer a ball into rings of several sizes and distances."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import Annotated, Self

from pydantic import Field, model_validator

from game.exercises.approach import Approach, PairedLevel, Point, VelocityTest
from game.exercises.attempt import Hand, Task
from game.exercises.level import SingleMovement, movements_field
from game.exercises.phantom import Phantom
from game.exercises.results import Outcome
from game.exercises.staging import CREAM, GOLD, SLATE, TEAL, X, cube, plus, rotated, then, turned
from game.scene import Hud, Prop, Scene, Vector
from game.words import movement_name, text
from intent.messages import Intent

BOARD_M: Vector = (-0.235, -0.03, -0.14)
BOARD_SIZE_M = 0.25
BOARD_REACH_DEG = 85.0
LEANING = turned(X, -50)
METRES_PER_DEG = BOARD_SIZE_M / 2 / BOARD_REACH_DEG
BRISKEST_S = 0.05


class FittsLevel(PairedLevel):
    movements: tuple[SingleMovement, ...] = movements_field("One pair, or two: inward, outward, up, down.", 4)
    distances_deg: tuple[Annotated[float, Field(ge=10, le=80)], ...] = Field(
        (25, 50), title="Distances", description="Degrees to each ring.", min_length=1, max_length=4
    )
    widths_deg: tuple[Annotated[float, Field(ge=4, le=40)], ...] = Field(
        (10, 18), title="Widths", description="Degrees across each ring.", min_length=1, max_length=4
    )
    repetitions: int = Field(1, title="Repetitions", description="Of each movement and ring.", ge=1, le=10)
    hold_s: float = Field(1, title="Hold", description="Seconds to stay in the ring.", ge=0.2, le=5)
    time_limit_s: float = Field(15, title="Time limit", description="Seconds for a trial.", ge=6, le=120)

    @property
    def rings_deg(self) -> list[tuple[float, float]]:
        return list(product(self.distances_deg, self.widths_deg))

    @model_validator(mode="after")
    def _rings_can_be_reached_and_missed(self) -> Self:
        if max(self.widths_deg) >= 2 * min(self.distances_deg):
            raise ValueError("widths_deg must be under twice distances_deg, or a hand at rest would pass.")
        if not Fitts.playable(self, frozenset(self.movements), Phantom()):
            raise ValueError("distances_deg is further than any of these movements goes. Lower it.")
        return self


def _on_board(point: Point, lift_m: float) -> Vector:
    inward_deg, up_deg = (*point, 0.0)[:2]
    return plus(BOARD_M, rotated((-inward_deg * METRES_PER_DEG, up_deg * METRES_PER_DEG, lift_m), LEANING))


class Fitts(VelocityTest[FittsLevel]):
    level_model = FittsLevel
    framing = "table"

    @classmethod
    def playable(cls, level: FittsLevel, available: frozenset[str], phantom: Phantom) -> tuple[str, ...]:
        return cls.reachable(level, available, phantom, max(level.distances_deg))

    @classmethod
    def plan(cls, level: FittsLevel, movements: Sequence[str], random: Random) -> list[Task]:
        rings = range(len(level.rings_deg))
        tasks = [Task(movement, variant=ring) for movement in movements for ring in rings]
        return [task for _ in range(level.repetitions) for task in random.sample(tasks, len(tasks))]

    def start(self) -> None:
        self.distance_deg, self.width_deg = self.level.rings_deg[self.task.variant]
        self.aim = self.aim_at(self.distance_deg)
        self.approach = Approach(self.aim, self._is_inside, self.level.hold_s, self.level.time_limit_s)

    def _is_inside(self, point: Point) -> bool:
        return math.dist(point, self.aim) <= self.width_deg / 2

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        outcome = self.approach.move_to(self.point_of(intent.posture), step_s, self.elapsed_s)
        if outcome is None or not outcome.completed:
            return outcome
        bits = math.log2(self.distance_deg / self.width_deg + 1)
        throughput = bits / max(outcome.measures["completion_time_s"], BRISKEST_S)
        return replace(outcome, measures={**outcome.measures, "throughput_bits_s": throughput})

    def scene(self, hand: Hand) -> Scene:
        width_m, inside = self.width_deg * METRES_PER_DEG, self.approach.inside
        facing = then(turned(X, 90), LEANING)
        props = [
            Prop("box", BOARD_M, (BOARD_SIZE_M + 0.02, BOARD_SIZE_M + 0.02, 0.01), SLATE, LEANING),
            Prop("box", _on_board([0], 0.005), (BOARD_SIZE_M, 0.001, 0.001), CREAM, LEANING, opacity=0.35),
            Prop("box", _on_board([0], 0.005), (0.001, BOARD_SIZE_M, 0.001), CREAM, LEANING, opacity=0.35),
            Prop("ball", _on_board(self.point_of(hand.posture), 0.012), cube(0.012), CREAM, glow=0.7),
        ]
        if self.elapsed_s:
            # The ring is drawn wider by the ball's size, so the ball is wholly in it when it counts.
            size_m = (width_m + 0.016, 0.004, width_m + 0.016)
            props.append(
                Prop("ring", _on_board(self.aim, 0.008), size_m, TEAL if inside else GOLD, facing, glow=0.6)
            )
        first, second = next(pair for pair in self.pairs if self.task.movement in pair)
        hud = Hud(
            instruction=text("tac.hold") if inside else text("fitts.steer"),
            hint=text("pair", first=movement_name(first), second=movement_name(second)),
            ring=self.approach.hold,
        )
        return Scene((self.limb(hand),), tuple(props), hud)


EXERCISE = Fitts
