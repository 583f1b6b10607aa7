"""Left/right judgement: say which hand a picture shows. It needs no sensor."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from game.exercises.attempt import Attempt, Hand, Task
from game.exercises.level import AdaptiveLevel
from game.exercises.menu import Menu
from game.exercises.results import Outcome
from game.exercises.staging import X, Y, Z, plus, rotated, then, turned
from game.scene import Hud, Limb, Panel, Scene, Vector
from game.words import text
from intent.hand.joints import Side
from intent.hand.movements import pose_of
from intent.messages import Command, Intent, Placement

SIDES: tuple[Side, ...] = ("left", "right")
CENTRE_M: Vector = (0.0, 0.05, -0.1)
WRIST_FROM_CENTRE_M: Vector = (0.0, 0.0, 0.07)
GREATEST_TILT_DEG = (30, 180)
GREATEST_SKEW_DEG = (0, 45)
GLANCE_S = 1.2
"""How long a simulated person looks before answering."""


class LeftRight(Attempt[AdaptiveLevel]):
    level_model = AdaptiveLevel
    needs_sensor = False
    framing = "front"

    @classmethod
    def plan(cls, level: AdaptiveLevel, movements: Sequence[str], random: Random) -> list[Task]:
        """The variant's lowest bit is the side, dealt evenly; the rest seeds the angle of view."""
        tasks = super().plan(level, movements, random)
        sides = random.sample(range(len(tasks)), len(tasks))
        return [
            replace(task, variant=2 * random.getrandbits(30) + side % 2)
            for task, side in zip(tasks, sides, strict=True)
        ]

    def start(self) -> None:
        self.side = SIDES[self.task.variant % 2]
        self.answer: int | None = None
        self.scanned = False
        random = Random(self.task.variant // 2)
        facing_deg = random.choice((-90, 90)) + random.uniform(-1, 1) * self.graded(*GREATEST_SKEW_DEG)
        tilt_deg = random.uniform(-1, 1) * self.graded(*GREATEST_TILT_DEG)
        turn = then(then(turned(X, 90), turned(Y, facing_deg)), turned(Z, tilt_deg))
        placement = Placement(plus(CENTRE_M, rotated(WRIST_FROM_CENTRE_M, turn)), turn)
        self.picture = Limb(pose_of(self.target), "picture", placement, side=self.side)
        options = (text("left_right.left"), text("left_right.right"), text("left_right.pause"))
        self.menu = Menu(Panel(text("left_right.ask"), options=options, place="bottom"), self.turn.scan_s)

    def press(self, command: Command) -> bool:
        self.scanned |= command.action == "switch"
        chosen = self.menu.press(command) if self.menu and self.answer is None else None
        if chosen == len(SIDES):
            self.start()
            return True
        self.answer = self.answer if chosen is None else chosen
        return False

    def unattended_choice(self) -> Command | None:
        return Command("choose", SIDES.index(self.side)) if self.elapsed_s >= GLANCE_S else None

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        if self.answer is None:
            if self.menu:
                self.menu.advance(step_s)
            return None
        correct = SIDES[self.answer] == self.side
        measures = {f"{self.side}_correct_percent": 100.0 * correct}
        # Waiting for the mark to come round says nothing about how fast the hand was recognised.
        if correct and not self.scanned:
            measures["response_time_s"] = self.elapsed_s
        return Outcome(correct, float(correct), measures)

    def scene(self, hand: Hand) -> Scene:
        if self.outcome:
            words = text(f"left_right.was_{self.side}")
            verdict = text("left_right.yes" if self.outcome.completed else "left_right.no")
            return Scene((self.picture,), hud=Hud(instruction=words, hint=verdict))
        if not self.elapsed_s or self.menu is None:
            return Scene(hud=Hud(instruction=text("left_right.ready")))
        return Scene((self.picture,), hud=Hud(panel=self.menu.panel()))


EXERCISE = LeftRight
