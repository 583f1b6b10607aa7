"""Mirror movement: both hands move as one, keeping pace with a slow guide."""

from statistics import fmean

from pydantic import Field

from game.exercises.attempt import Attempt, Hand, Posture, along, scaled
from game.exercises.level import AdaptiveLevel
from game.exercises.results import Outcome
from game.exercises.staging import there_and_back, unit
from game.scene import Gauge, Hud, Limb, Scene
from game.words import movement_name, text
from intent.hand.joints import other_side
from intent.messages import Intent

GUIDE_REACH = 0.85
ERROR_ALLOWED = (0.65, 0.3)
"""As a share of the error that a hand at rest would make, at the easiest and the hardest difficulty."""
LOOKING_AHEAD_S = 0.3
"""A person sees where so slow a guide is going, and moves early enough to stay with it."""


class MirrorLevel(AdaptiveLevel):
    movement_s: float = Field(7, title="Pace", description="Seconds to go there and back.", ge=3, le=30)
    rest_s: float = Field(1.5, title="Rest", description="Seconds between repetitions.", ge=0, le=60)


class Mirror(Attempt[MirrorLevel]):
    level_model = MirrorLevel

    def start(self) -> None:
        self.error = self.error_at_rest = 0.0
        self.framing = "elbows" if self.framing == "arm" else "both"

    def _guide(self, at_s: float) -> float:
        return GUIDE_REACH * there_and_back(unit(at_s / self.level.movement_s))

    @property
    def asked(self) -> Posture:
        return scaled(self.target, round(self._guide(self.elapsed_s + LOOKING_AHEAD_S), 2))

    @property
    def judged(self) -> bool:
        return self.elapsed_s <= self.level.movement_s / 2

    @property
    def photogenic(self) -> bool:
        return self.elapsed_s > 0.28 * self.level.movement_s

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        guide = self._guide(self.elapsed_s)
        errors = (abs(along(intent.posture, part) / aim - guide) for part, aim in self.target.items())
        self.error += fmean(errors) * step_s
        self.error_at_rest += guide * step_s
        if self.elapsed_s < self.level.movement_s:
            return None
        error = self.error / self.error_at_rest
        measures = {"tracking_error_percent": 100 * error}
        return Outcome(error <= self.graded(*ERROR_ALLOWED), unit(1.15 * (1 - error)), measures)

    def scene(self, hand: Hand) -> Scene:
        at_s = self.elapsed_s + hand.ahead_s
        guide = scaled(self.target, self._guide(at_s))
        intact = Limb(hand.plain_pose, side=other_side(self.turn.appearance.side))
        hud = Hud(
            instruction=self.instruction if at_s < 0.55 * self.level.movement_s else text("mirror.back"),
            hint=text("mirror.both"),
            gauges=tuple(
                Gauge(
                    movement_name(part), unit(along(hand.posture, part)), (unit(aim - 0.1), unit(aim + 0.1))
                )
                for part, aim in guide.items()
            ),
        )
        return Scene((Limb(hand.pose), intact, *self.ghost(guide)), hud=hud)


EXERCISE = Mirror
