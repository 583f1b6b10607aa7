"""Guided imagery: the limb moves by itself, and the patient imagines moving it. It needs no sensor."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from game.exercises.attempt import Attempt, Hand, Task, scaled
from game.exercises.level import Level
from game.exercises.results import Outcome
from game.exercises.staging import there_and_back, unit
from game.scene import Hud, Limb, Scene
from game.words import text
from intent.hand.movements import pose_of
from intent.messages import Intent

GUIDING_LINES = 5


class ImageryLevel(Level):
    movement_s: float = Field(9, title="Pace", description="Seconds to go there and back.", ge=3, le=40)


class Imagery(Attempt[ImageryLevel]):
    level_model = ImageryLevel
    needs_sensor = False

    @classmethod
    def plan(cls, level: ImageryLevel, movements: Sequence[str], random: Random) -> list[Task]:
        """Keep the therapist's order, since knowing what comes next is calming."""
        return [Task(movement) for _ in range(level.repetitions) for movement in movements]

    def start(self) -> None:
        self.guide = text(f"imagery.guide{self.index % GUIDING_LINES + 1}")

    @property
    def photogenic(self) -> bool:
        return self.elapsed_s > 0.3 * self.level.movement_s

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        return Outcome(True, 1.0) if self.elapsed_s >= self.level.movement_s else None

    def scene(self, hand: Hand) -> Scene:
        share = unit(self.elapsed_s / self.level.movement_s)
        pose = self.turn.phantom.as_felt(pose_of(scaled(self.target, there_and_back(share))))
        words = text("imagery.imagine", movement=self.instruction) if share < 0.55 else text("imagery.back")
        return Scene((Limb(pose),), hud=Hud(instruction=words, hint=self.guide, ring=share))


EXERCISE = Imagery
