"""The guided measurement: the screen shows each position, and the patient holds it for the camera."""

import math
from collections.abc import Sequence

import numpy as np

from game.activity import Effects, Tick
from game.exercises.dialogue import Dialogue
from game.exercises.menu import SCAN_S
from game.exercises.signal_watch import camera_view, notice_for
from game.range_of_motion.extremes import Extremes
from game.range_of_motion.result import RangeOfMotion
from game.range_of_motion.steps import steps_for
from game.scene import Appearance, Hud, Limb, Scene, Sound
from game.words import text
from intent.camera.methods import DEFAULT_METHOD, ERROR_DEG
from intent.hand.joints import REST_POSE, other_side
from intent.messages import Command, Control, Prompt, Status

GETTING_THERE_S = 3.0
HOLDING_S = 2.0


class GuidedRange:
    """An `Activity`. Once it has finished, `result` is the measurement, or None if it was left unsaved."""

    control = Control()
    prompt = Prompt()

    def __init__(
        self, appearance: Appearance | None = None, method: str = DEFAULT_METHOD, scan_s: float = SCAN_S
    ) -> None:
        self.finished = False
        self.result: RangeOfMotion | None = None
        self._appearance, self._method = appearance or Appearance(), method
        self._steps = steps_for(method)
        self._extremes = Extremes()
        self._index = 0
        self._held: set[int] = set()
        self._elapsed_s = 0.0
        self._now_s: float | None = None
        self._statuses: Sequence[Status] = ()
        self._pose = REST_POSE
        self._hidden = False
        self._dialogue = Dialogue(scan_s, self._halt)
        intro = [text("range.intro"), text("range.comfort")]
        self._dialogue.ask(text("range.title"), intro, {text("range.start"): self._carry_on})

    @property
    def _lost(self) -> bool:
        return all(status.signal == "lost" for status in self._statuses)

    def update(self, tick: Tick) -> Effects:
        step_s = 0.0 if self._now_s is None else tick.now_s - self._now_s
        self._now_s, self._statuses = tick.now_s, tick.statuses
        if tick.intents:
            self._pose = tick.intents[-1].pose
        for command in (*tick.commands, *[Command("quit")] * tick.ended):
            if not self.finished:
                self._obey(command)
        if self._dialogue.menu:
            self._dialogue.menu.advance(step_s)
        elif not (self.finished or self._lost):
            return Effects(sounds=self._measure(tick, step_s))
        return Effects()

    def _measure(self, tick: Tick, step_s: float) -> list[Sound]:
        holding = self._elapsed_s >= GETTING_THERE_S
        for intent in tick.intents if holding else ():
            self._extremes.add_frame(
                intent.time_s, intent.pose, intent.weights, self._steps[self._index].joints
            )
        self._elapsed_s += step_s
        if self._elapsed_s >= GETTING_THERE_S + HOLDING_S:
            self._held.add(self._index)
            self._next_step()
            return ["finish" if self._dialogue.menu else "success"]
        return ["go"] if self._elapsed_s >= GETTING_THERE_S and not holding else []

    def _next_step(self) -> None:
        self._elapsed_s = 0.0
        if self._index + 1 < len(self._steps):
            self._index += 1
        else:
            choices = {text("range.keep"): self._keep, text("range.again"): self._again}
            self._dialogue.ask(text("range.done"), self._summary(), choices)

    def _measured(self) -> RangeOfMotion:
        # A joint that was not asked to go both ways would look stiff.
        unasked = [step.joints for index, step in enumerate(self._steps) if index not in self._held]
        hand = other_side(self._appearance.side)
        return self._extremes.result(hand, self._method, ~np.any(unasked, axis=0))

    def _summary(self) -> list[str]:
        totals = self._measured().total_active_motion_deg
        lines = [
            text("range.total", finger=text(f"range.finger.{name}"), degrees=deg)
            for name, deg in totals.items()
        ]
        error = text("range.error", degrees=ERROR_DEG[self._method]["fingers"])
        return [*lines, error] if lines else [text("range.unseen")]

    def _obey(self, command: Command) -> None:
        if command.action == "quit":
            self._keep()
        elif command.action == "skip" and not self._dialogue.menu:
            self._next_step()
        else:
            self._dialogue.obey(command)

    def _halt(self, stopped: bool) -> None:
        self._hidden, self._elapsed_s = True, 0.0
        if self._again not in self._dialogue.choices.values():
            choices = {
                text("range.carry_on"): self._carry_on,
                text("range.keep"): self._keep,
                text("range.leave"): self._leave,
            }
            self._dialogue.ask(text("range.stopped" if stopped else "range.paused"), [], choices, paused=True)

    def _carry_on(self) -> None:
        self._hidden = False

    def _again(self) -> None:
        self._extremes, self._index, self._held = Extremes(), 0, set()
        self._carry_on()

    def _keep(self) -> None:
        if (measured := self._measured()).least_deg:
            self.result = measured
        self._leave()

    def _leave(self) -> None:
        self.finished = True
        self._dialogue.close()

    def unattended_choice(self) -> Command | None:
        return Command("start") if self._dialogue.menu and not self._dialogue.paused else None

    def scene(self) -> Scene:
        step = self._steps[self._index]
        # Only the joints being measured follow the hand, or the patient would twist away from the camera
        # to match the ghost.
        measuring = (Limb(np.where(step.joints, self._pose, step.pose)), Limb(step.pose, "ghost"))
        limbs = () if self._hidden else (Limb(self._pose),) if self._dialogue.menu else measuring
        return Scene(limbs, hud=self._hud(), appearance=self._appearance)

    def _hud(self) -> Hud:
        title, camera = text("range.title"), camera_view(self._statuses)
        if menu := self._dialogue.menu:
            return Hud(title=title, camera=camera, panel=menu.panel(), keys=menu.keys())
        name, held_s = self._steps[self._index].name, self._elapsed_s - GETTING_THERE_S
        return Hud(
            title=title,
            counter=text("play.counter", number=self._index + 1, count=len(self._steps)),
            instruction=text(f"range.step.{name}.do"),
            hint=text("range.hold" if held_s >= 0 else f"range.step.{name}.view"),
            notice=notice_for(self._statuses, self._lost),
            ring=max(held_s, 0) / HOLDING_S,
            ring_text=str(math.ceil(-held_s)) if held_s < 0 else "",
            camera=camera,
            keys=text("range.keys"),
        )
