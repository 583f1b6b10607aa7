"""Free movement: any movement at all makes a garden grow."""

import math

from pydantic import Field

from game.exercises.attempt import Attempt, Hand, Posture, scaled
from game.exercises.level import Level
from game.exercises.results import Outcome
from game.exercises.staging import BRIGHT, CREAM, LEAF, X, Y, cube, glide, plus, rotated, then, turned, unit
from game.scene import TABLE_HEIGHT_M, Hud, Limb, Prop, Scene
from game.words import text
from intent.messages import Intent

FLOWERS = 4
PETAL_TURNS = [then(turned(Y, 72 * petal), turned(X, 55)) for petal in range(5)]
MOVING = 0.3
"""The share of its allowed range at which a movement starts to count."""
SHARE_OF_TIME_TO_BLOOM = 0.3


class FreeLevel(Level):
    flower_s: float = Field(8, title="Length", description="Seconds for each flower.", ge=3, le=120)
    rest_s: float = Field(1, title="Rest", description="Seconds between flowers.", ge=0, le=60)


def _flower(number: int, growth: float) -> list[Prop]:
    place = number % FLOWERS
    root_m = (-0.39 + 0.088 * place, TABLE_HEIGHT_M, -0.11 - 0.04 * math.sin(math.pi * place / (FLOWERS - 1)))
    height_m = 0.04 + (0.09 + 0.03 * (place % 2)) * glide(growth)
    bloom_m = 0.016 + 0.064 * glide(2 * growth - 1)
    top_m = plus(root_m, (0, height_m, 0))
    petals = [
        Prop(
            "leaf",
            plus(top_m, rotated((0, 0, -0.27 * bloom_m), turn)),
            (0.5 * bloom_m, 0.006, 0.55 * bloom_m),
            BRIGHT[number % len(BRIGHT)],
            turn,
            glow=0.25,
        )
        for turn in PETAL_TURNS
    ]
    return [
        Prop("cup", plus(root_m, (0, 0.016, 0)), (0.04, 0.032, 0.04), CREAM),
        Prop("cylinder", plus(root_m, (0, height_m / 2, 0)), (0.004, height_m, 0.004), LEAF),
        Prop("ball", plus(top_m, (0, 0.002, 0.003)), cube(0.28 * bloom_m), CREAM, glow=0.3),
        *petals,
    ]


class Free(Attempt[FreeLevel]):
    level_model = FreeLevel
    framing = "table"

    def start(self) -> None:
        self.growth = 0.0
        first = self.index - self.index % FLOWERS
        self.garden = [
            part
            for number, outcome in enumerate(self.turn.earlier[first:], first)
            for part in _flower(number, outcome.merit if outcome else 0.0)
        ]

    @property
    def asked(self) -> Posture:
        return scaled(self.target, 0.8) if self.elapsed_s < 0.6 * self.level.flower_s else {}

    @property
    def judged(self) -> bool:
        return self.growth < 0.25

    @property
    def photogenic(self) -> bool:
        return self.index >= min(FLOWERS, len(self.turn.plan)) - 1 and self.growth > 0.7

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        range_of = self.turn.phantom.range_of
        if any(amount > MOVING * range_of(movement) for movement, amount in intent.posture.items()):
            self.growth = unit(self.growth + step_s / (SHARE_OF_TIME_TO_BLOOM * self.level.flower_s))
        return Outcome(self.growth == 1, self.growth) if self.elapsed_s >= self.level.flower_s else None

    def scene(self, hand: Hand) -> Scene:
        hud = Hud(
            instruction=text("free.move"),
            hint=text("free.idea", movement=self.instruction),
            ring=unit(self.elapsed_s / self.level.flower_s),
        )
        return Scene((Limb(hand.pose),), (*self.garden, *_flower(self.index, self.growth)), hud)


EXERCISE = Free
