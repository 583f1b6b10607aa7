"""Calibration on screen, the same for every kind of input: the hand shows, the patient follows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from game.activity import Effects, Tick
from game.exercises.dialogue import Choices, Dialogue
from game.exercises.menu import SCAN_S
from game.exercises.signal_watch import camera_view, notice_for
from game.exercises.staging import glide, there_and_back
from game.scene import Appearance, Hud, Limb, Panel, Scene
from game.signal_findings import findings
from game.words import movement_instruction, movement_name, text
from intent.calibration.schedule import Course, full_schedule, refresh_schedule, taught_schedule
from intent.calibration.trainer import Manner, Trainer
from intent.errors import UserError
from intent.hand.movements import REST, pose_of
from intent.learning.model import Model
from intent.messages import Command, Control, Event, EventKind, Prompt, Status

_MOVING_S = 0.4
_TAUGHT_CYCLE_S = 4.0
_COMING_OPACITY = 0.6
"""The next movement is shown faintly, so that nobody makes it during the rest."""
_SHOW_LEARNING_S = 0.1
_WAKING_S = 0.5
"""An input takes a moment to report after the start, which is no cause for a warning."""
_SCHEDULES = {"full": full_schedule, "refresh": refresh_schedule, "taught": taught_schedule}
_INTROS = {"full": "intro", "refresh": "intro_refresh", "taught": "intro_taught"}


class GuidedCalibration:
    """An `Activity`. Once it has finished, `model` is the calibration that was kept, or None."""

    control = Control()

    def __init__(
        self,
        trainer: Trainer,
        movements: Sequence[str],
        *,
        refresh: bool = False,
        taught: bool = False,
        appearance: Appearance | None = None,
        scan_s: float = SCAN_S,
    ) -> None:
        self.finished = False
        self.model: Model | None = None
        self.failure = ""
        """Why the last attempt to learn failed, if it did."""
        self._trainer = trainer
        self._movements = [movement for movement in dict.fromkeys(movements) if movement != REST]
        self._manner: Manner = "taught" if taught else "refresh" if refresh else "full"
        self._appearance = appearance or Appearance()
        self._course = Course(_SCHEDULES[self._manner](self._movements))
        self._statuses: Sequence[Status] = ()
        self._now_s: float | None = None
        self._learn_at_s: float | None = None
        self._heard_s = 0.0
        self._hidden = self._begun = False
        self._events: list[Event] = []
        self._dialogue = Dialogue(scan_s, self._halt)
        self._dialogue.ask(self._title(), self._intro(), {text("calibration.start"): self._start})

    def _title(self) -> str:
        return text("calibration.refresh_title" if self._manner == "refresh" else "calibration.title")

    def _intro(self) -> list[str]:
        total_s = sum(step.duration_s for step in self._course.steps)
        if total_s < 90:
            length = text("calibration.length_seconds", seconds=5 * round(total_s / 5))
        else:
            length = text("calibration.length_minutes", minutes=round(total_s / 60))
        return [text(f"calibration.{_INTROS[self._manner]}"), length, text("calibration.safety")]

    def _emit(self, kind: EventKind, name: str = "", number: int = 0, value: float = 0.0) -> None:
        self._events.append(Event(kind, self._now_s or 0.0, name, number, value))

    @property
    def _lost(self) -> bool:
        return any(status.signal == "lost" and self._matters(status) for status in self._statuses)

    def _matters(self, status: Status) -> bool:
        """A camera on the intact hand may lose it freely, unless it is the teacher or the only input."""
        return status.side == "missing" or self._manner == "taught" or len(self._statuses) == 1

    @property
    def _running(self) -> bool:
        return not (self._dialogue.menu or self._course.finished or self.finished or self._lost)

    @property
    def prompt(self) -> Prompt:
        if not self._running:
            return Prompt()
        step = self._course.step
        if self._manner == "taught" and step.label != REST:
            return Prompt(dict.fromkeys(step.prompt.posture, self._amount_shown()))
        return step.prompt

    def update(self, tick: Tick) -> Effects:
        step_s = 0.0 if self._now_s is None else tick.now_s - self._now_s
        self._now_s, self._statuses = tick.now_s, tick.statuses
        for command in (*tick.commands, *[Command("quit")] * tick.ended):
            self._obey(command)
        began = False
        if self._dialogue.menu or not self._lost:
            self._heard_s = tick.now_s
        if self._dialogue.menu:
            self._dialogue.menu.advance(step_s)
        elif self._running:
            began = self._course.advance(tick.now_s)
        elif not self._course.finished:
            self._course.interrupt()
        elif not self.finished:
            self._learn_once_announced(tick.now_s)
        step = self._course.step
        if began:
            self._emit("prompt", step.label, self._course.index + 1, step.duration_s)
        events, self._events = self._events, []
        return Effects(events, ["tick" if step.label == REST else "go"] if began else [])

    def _obey(self, command: Command) -> None:
        if self.finished:
            return
        if command.action in ("quit", "skip"):
            self._end(None)
        else:
            self._dialogue.obey(command)

    def _start(self) -> None:
        try:
            self._trainer.begin_calibration(self._manner)
        except UserError:
            if self._manner != "refresh":
                raise
            self._manner = "full"  # An input that is new today has nothing to refresh.
            self._trainer.begin_calibration(self._manner)
        self._course = Course(_SCHEDULES[self._manner](self._movements))
        self._begun = True

    def _halt(self, stopped: bool) -> None:
        self._course.interrupt()
        self._hidden = True
        self._emit("stop" if stopped else "pause")
        choices = {text("calibration.carry_on"): self._carry_on, text("calibration.leave"): self._leave}
        self._dialogue.ask(
            text("calibration.stopped" if stopped else "calibration.paused"), [], choices, paused=True
        )

    def _carry_on(self) -> None:
        self._hidden = False
        self._emit("resume")
        if not self._begun:
            self._start()

    def _leave(self) -> None:
        self._end(None)

    def _end(self, model: Model | None) -> None:
        self._trainer.end_calibration(keep=model is not None)
        self.model, self.finished = model, True
        self._dialogue.close()
        if model:
            working = {label for section in model.sections.values() for label in section.check.working}
            self._emit("calibrated", number=len(working))

    def _learn_once_announced(self, now_s: float) -> None:
        """Learning holds up the screen for a moment, so first let it say why."""
        if self._learn_at_s is None:
            self._learn_at_s = now_s + _SHOW_LEARNING_S
        elif now_s >= self._learn_at_s:
            self._learn_at_s = None
            try:
                self._show_check(
                    self._trainer.learn(None if self._manner == "taught" else self._course.labels())
                )
            except UserError as error:
                self.failure = str(error)
                choices = {text("calibration.restart"): self._start, text("calibration.leave"): self._leave}
                self._dialogue.ask(text("calibration.failed"), [str(error)], choices)

    def _show_check(self, model: Model) -> None:
        choices: Choices = {text("calibration.use"): partial(self._end, model)}
        if self._manner == "full":
            choices[text("calibration.redo")] = partial(self._choose_redo, model)
        self._dialogue.ask(
            text("check.title"), findings(model), choices | {text("calibration.restart"): self._start}
        )

    def _choose_redo(self, model: Model) -> None:
        choices: Choices = {
            movement_name(movement): partial(self._course.redo, movement, full_schedule([movement]))
            for movement in self._movements
        }
        self._dialogue.ask(
            text("calibration.which"),
            [],
            choices | {text("calibration.back"): partial(self._show_check, model)},
        )

    def unattended_choice(self) -> Command | None:
        if self._dialogue.menu is None or self._dialogue.paused:
            return None
        return Command("quit" if self._leave in self._dialogue.choices.values() else "start")

    def _amount_shown(self) -> float:
        if self._manner == "taught":
            return there_and_back(self._course.elapsed_s / _TAUGHT_CYCLE_S % 1)
        return glide(self._course.elapsed_s / _MOVING_S)

    def scene(self) -> Scene:
        elbow = any("elbow" in movement for movement in self._movements)
        limbs = () if self._hidden else self._limbs()
        return Scene(limbs, hud=self._hud(), framing="arm" if elbow else "hand", appearance=self._appearance)

    def _limbs(self) -> tuple[Limb, ...]:
        course = self._course
        if not self._running:
            return (Limb(pose_of({})),)
        if course.step.label != REST:
            return (Limb(pose_of(dict.fromkeys(course.step.prompt.posture, self._amount_shown()))),)
        last = (
            course.steps[course.index - 1].prompt.posture if course.index and self._manner != "taught" else {}
        )
        relaxing = Limb(pose_of(dict.fromkeys(last, 1 - glide(course.elapsed_s / _MOVING_S))))
        coming = course.steps[course.index + 1 : course.index + 2]
        return (
            relaxing,
            *(Limb(pose_of(step.prompt.posture), "ghost", opacity=_COMING_OPACITY) for step in coming),
        )

    def _hud(self) -> Hud:
        if menu := self._dialogue.menu:
            return Hud(title=self._title(), panel=menu.panel(), keys=menu.keys())
        if self._course.finished:
            return Hud(title=self._title(), panel=Panel(text("calibration.learning")))
        hud = Hud(
            title=self._title(),
            muscles=tuple(level for status in self._statuses for level in status.levels),
            camera=camera_view(self._statuses),
            keys=text("calibration.keys"),
        )
        if not self._lost:
            return self._with_step(replace(hud, notice=notice_for(self._statuses, lost=False)))
        waited = (self._now_s or 0.0) - self._heard_s > _WAKING_S
        notice = notice_for(self._statuses, lost=True) if waited else ""
        return replace(hud, instruction=text("calibration.relax"), notice=notice)

    def _with_step(self, hud: Hud) -> Hud:
        course, step = self._course, self._course.step
        total = len(course.steps) // 2
        coming = course.steps[course.index + 1 : course.index + 2]
        if step.label == REST:
            instruction = text("calibration.relax")
            hint = text("calibration.next", movement=movement_name(coming[0].label)) if coming else ""
        else:
            instruction = movement_instruction(step.label)
            # Tags must learn what the arm's own sway looks like, or in play they mistake it for effort.
            holding = (
                "calibration.sway" if any(status.tags for status in self._statuses) else "calibration.hold"
            )
            hint = text("calibration.together" if self._manner == "taught" else holding)
        return replace(
            hud,
            counter=text("calibration.counter", done=min(course.index // 2 + 1, total), total=total),
            instruction=instruction,
            hint=hint,
            ring=course.elapsed_s / step.duration_s,
            ring_text=str(math.ceil(step.duration_s - course.elapsed_s)),
        )
