"""Posture matching: bring the hand into a see-through one, and hold it there."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Annotated

from pydantic import Field

from game.exercises.attempt import Attempt, Hand, Posture, Task, along
from game.exercises.level import AdaptiveLevel
from game.exercises.results import Outcome
from game.exercises.staging import unit
from game.scene import Gauge, Hud, Limb, Scene
from game.words import movement_name, text
from intent.hand.movements import OPPOSITE
from intent.messages import Intent

TOLERANCE = (0.28, 0.08)
STRAY_ALLOWED = (0.5, 0.25)
"""How far another movement may creep in. Each pair is for the easiest and the hardest difficulty."""
BRISK_S = 2.0


class MatchLevel(AdaptiveLevel):
    amounts: tuple[Annotated[float, Field(ge=0.2, le=1)], ...] = Field(
        (0.7,),
        title="Amounts",
        description="How far to go, as shares of the allowed range. Each round takes the next.",
        min_length=1,
        max_length=10,
    )
    hold_s: float = Field(1.2, title="Hold", description="Seconds to stay in the posture.", ge=0.2, le=10)
    time_limit_s: float = Field(8, title="Time limit", description="Seconds, besides the hold.", ge=2, le=60)


class Match(Attempt[MatchLevel]):
    level_model = MatchLevel

    @classmethod
    def plan(cls, level: MatchLevel, movements: Sequence[str], random: Random) -> list[Task]:
        return [
            replace(task, amount=level.amounts[index // len(movements) % len(level.amounts)])
            for index, task in enumerate(super().plan(level, movements, random))
        ]

    def start(self) -> None:
        self.held_s = self.longest_s = 0.0
        self.inside = False
        # However easy the level, a hand at rest must never be near enough.
        margins = {part: min(self.graded(*TOLERANCE), 0.55 * aim) for part, aim in self.target.items()}
        self.bands = {
            part: (aim - margins[part], min(aim + margins[part], 1.0)) for part, aim in self.target.items()
        }

    def _matches(self, posture: Posture) -> bool:
        strays = (
            amount
            for movement, amount in posture.items()
            if movement not in self.target and OPPOSITE.get(movement) not in self.target
        )
        return max(strays, default=0.0) <= self.graded(*STRAY_ALLOWED) and all(
            least <= along(posture, part) <= most for part, (least, most) in self.bands.items()
        )

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        self.inside = self._matches(intent.posture)
        # A slip drains the hold rather than wiping it, which is kinder to a tired muscle.
        self.held_s = max(self.held_s + (step_s if self.inside else -step_s), 0.0)
        self.longest_s = max(self.longest_s, self.held_s)
        reach_s = self.elapsed_s - self.level.hold_s
        if self.held_s >= self.level.hold_s:
            slowness = unit((reach_s - BRISK_S) / self.level.time_limit_s)
            return Outcome(True, 1 - 0.4 * slowness, {"completion_time_s": reach_s})
        if reach_s >= self.level.time_limit_s:
            return Outcome(False, 0.4 * self.longest_s / self.level.hold_s)
        return None

    def scene(self, hand: Hand) -> Scene:
        hud = Hud(
            instruction=text("match.hold") if self.inside else self.instruction,
            ring=unit(self.held_s / self.level.hold_s),
            gauges=tuple(
                Gauge(movement_name(part), unit(along(hand.posture, part)), band)
                for part, band in self.bands.items()
            ),
        )
        return Scene((Limb(hand.pose), *self.ghost(self.target)), hud=hud)


EXERCISE = Match
