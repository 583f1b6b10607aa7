"""Squeezing something fragile: firmly enough to lift it, and gently enough to keep it whole."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Self

from pydantic import Field, model_validator

from game.exercises.attempt import Attempt, Hand, Task
from game.exercises.grasp import closing_on
from game.exercises.level import AdaptiveLevel, SingleMovement, movements_field
from game.exercises.results import Outcome
from game.exercises.staging import CREAM, GOLD, SLATE, glide, plus, times, unit
from game.exercises.things import BERRY, EGG
from game.scene import TABLE_HEIGHT_M, Gauge, Hud, Limb, Prop, Scene
from game.words import text
from intent.messages import Intent, Placement

THINGS = {thing.grip: thing for thing in (EGG, BERRY)}
FIRMNESS = (0.45, 0.6, 0.35)
MARGIN = (0.2, 0.07)
"""How far the squeeze may stray, at the easiest and the hardest difficulty."""
BREAKS_AFTER_S = 0.35
LIFT_M = 0.045


class FragileLevel(AdaptiveLevel):
    movements: tuple[SingleMovement, ...] = movements_field("close for an egg; pinch for a berry.", 2)
    hold_s: float = Field(2.5, title="Hold", description="Seconds to keep the squeeze.", ge=0.5, le=15)
    time_limit_s: float = Field(10, title="Time limit", description="Seconds, besides the hold.", ge=2, le=60)

    @model_validator(mode="after")
    def _movements_are_grips(self) -> Self:
        if not THINGS.keys() >= set(self.movements):
            raise ValueError(f"movements: this exercise takes only {' and '.join(THINGS)}.")
        return self


class Fragile(Attempt[FragileLevel]):
    level_model = FragileLevel

    @classmethod
    def plan(cls, level: FragileLevel, movements: Sequence[str], random: Random) -> list[Task]:
        tasks = super().plan(level, movements, random)
        return [replace(task, amount=FIRMNESS[index % len(FIRMNESS)]) for index, task in enumerate(tasks)]

    def start(self) -> None:
        self.thing = THINGS[self.task.movement]
        self.least, self.most = (self.task.amount + side * self.graded(*MARGIN) for side in (-1, 1))
        self.held_s = self.longest_s = self.crushed_s = self.squeeze = 0.0

    @property
    def broken(self) -> bool:
        return self.crushed_s >= BREAKS_AFTER_S

    @property
    def consolation(self) -> str:
        return text("fragile.broke") if self.broken else super().consolation

    def _squeeze_in(self, amount: float) -> float:
        return amount / self.turn.phantom.range_of(self.task.movement)

    @property
    def photogenic(self) -> bool:
        return self.held_s > 0.4 * self.level.hold_s

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        self.squeeze = self._squeeze_in(intent.posture.get(self.task.movement, 0.0))
        self.crushed_s = self.crushed_s + step_s if self.squeeze > self.most else 0.0
        self.held_s = max(self.held_s + (step_s if self.least <= self.squeeze <= self.most else -step_s), 0.0)
        self.longest_s = max(self.longest_s, self.held_s)
        if self.held_s >= self.level.hold_s:
            return Outcome(
                True, 1.0, {"broken_percent": 0.0, "completion_time_s": self.elapsed_s - self.held_s}
            )
        if self.broken:
            self.sounds.append("crack")
        elif self.elapsed_s < self.level.hold_s + self.level.time_limit_s:
            return None
        return Outcome(
            False, 0.4 * self.longest_s / self.level.hold_s, {"broken_percent": 100.0 * self.broken}
        )

    def scene(self, hand: Hand) -> Scene:
        size = self.turn.appearance.size
        squeeze = self._squeeze_in(hand.posture.get(self.task.movement, 0.0))
        closure = unit(0.2 + 0.8 * squeeze / self.least)
        lifted = 0.0 if self.broken else glide(self.held_s / self.level.hold_s)
        # Once it is over, the hand sets the thing down as it relaxes.
        lift_m = (0.0, LIFT_M * lifted * (unit(squeeze / self.least) if self.outcome else 1.0), 0.0)
        x_m, y_m, z_m = centre_m = times(self.thing.centre_m, size)
        width_m, height_m, _ = times(self.thing.size_m, size)
        top_m = y_m - height_m / 2
        stem_m = (x_m, (top_m + TABLE_HEIGHT_M) / 2, z_m)
        props = [
            Prop("cylinder", (x_m, TABLE_HEIGHT_M + 0.004, z_m), (0.06, 0.008, 0.06), SLATE),
            Prop("cylinder", stem_m, (0.005, top_m - TABLE_HEIGHT_M, 0.005), SLATE),
            Prop("ring", (x_m, top_m + 0.002, z_m), (0.5 * width_m, 0.005, 0.5 * width_m), SLATE),
        ]
        if self.broken:
            inside = GOLD if self.thing is EGG else self.thing.colour
            shell_m, half_m = (x_m, top_m + height_m / 4, z_m), (0.9 * width_m, height_m / 2, 0.9 * width_m)
            props += [
                Prop("bowl", shell_m, half_m, CREAM if self.thing is EGG else inside),
                Prop("ball", shell_m, times(half_m, 0.6), inside),
            ]
        else:
            props.append(self.thing.prop(plus(centre_m, lift_m), size))
        state = "gentler" if self.squeeze > self.most else "hold" if self.squeeze >= self.least else "firmer"
        hud = Hud(
            instruction=text(f"fragile.{state}"),
            hint=self.instruction if state == "firmer" else text(f"fragile.{state}_hint"),
            ring=unit(self.held_s / self.level.hold_s),
            gauges=(Gauge(text("fragile.squeeze"), unit(squeeze), (self.least, self.most)),),
        )
        return Scene((Limb(closing_on(self.thing, closure), placement=Placement(lift_m)),), tuple(props), hud)


EXERCISE = Fragile
