"""The Target Achievement Control test: steer the hand into a posture, and keep it there."""

from typing import Self

from pydantic import Field, model_validator

from game.exercises.approach import SPAN_DEG, Approach, PairedLevel, Point, VelocityTest
from game.exercises.attempt import Hand
from game.exercises.phantom import Phantom
from game.exercises.results import Outcome
from game.exercises.staging import unit
from game.scene import Gauge, Hud, Scene
from game.words import movement_instruction, movement_name, text
from intent.messages import Intent


class TacLevel(PairedLevel):
    distance_deg: float = Field(40, title="Distance", description="Degrees to the target.", ge=10, le=80)
    tolerance_deg: float = Field(5, title="Tolerance", description="Degrees either side.", ge=1, le=20)
    hold_s: float = Field(2, title="Hold", description="Seconds to stay on the target.", ge=0.2, le=10)
    time_limit_s: float = Field(30, title="Time limit", description="Seconds for a trial.", ge=11, le=120)

    @model_validator(mode="after")
    def _target_can_be_reached_and_missed(self) -> Self:
        if self.tolerance_deg >= self.distance_deg:
            raise ValueError("tolerance_deg must be less than distance_deg, or a hand at rest would pass.")
        if not Tac.playable(self, frozenset(self.single_movements), Phantom()):
            raise ValueError("distance_deg is further than any of these movements goes. Lower it.")
        return self


class Tac(VelocityTest[TacLevel]):
    level_model = TacLevel

    @classmethod
    def playable(cls, level: TacLevel, available: frozenset[str], phantom: Phantom) -> tuple[str, ...]:
        return cls.reachable(level, available, phantom, level.distance_deg)

    def start(self) -> None:
        self.aim = self.aim_at(self.level.distance_deg)
        self.approach = Approach(self.aim, self._is_inside, self.level.hold_s, self.level.time_limit_s)

    def _is_inside(self, point: Point) -> bool:
        return all(abs(at - aim) <= self.level.tolerance_deg for at, aim in zip(point, self.aim, strict=True))

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        return self.approach.move_to(self.point_of(intent.posture), step_s, self.elapsed_s)

    def scene(self, hand: Hand) -> Scene:
        gauges, corrections = [], []
        for (first, second), at, aim in zip(self.pairs, self.point_of(hand.posture), self.aim, strict=True):
            whole_deg = SPAN_DEG[first] + SPAN_DEG[second]
            toward, away, sign = (second, first, -1) if aim < 0 else (first, second, 1)
            value, centre = ((SPAN_DEG[away] + sign * angle_deg) / whole_deg for angle_deg in (at, aim))
            margin = self.level.tolerance_deg / whole_deg
            band = (unit(centre - margin), unit(centre + margin))
            gauges.append(Gauge(movement_name(toward), unit(value), band))
            corrections.append((abs(aim - at), first if aim > at else second))
        words = text("tac.hold") if self.approach.inside else movement_instruction(max(corrections)[1])
        hud = Hud(instruction=words, ring=self.approach.hold, gauges=tuple(gauges))
        return Scene((self.limb(hand), *self.ghost(self.target)), hud=hud)


EXERCISE = Tac
