"""What `mirrorhand stream` runs: another program shows the hand, and may give the orders."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from game.activity import Activity, Effects, Tick
from game.play.remote_trial import RemoteTrial
from game.scene import Scene
from intent.engine.link import Link
from intent.errors import UserError
from intent.hand.movements import MOVEMENTS
from intent.learning.model import Model
from intent.messages import Command, Control, Event, EventKind, Prompt

TOUR_REST_S = 1.0
TOUR_HOLD_S = 2.0


class Remote:
    """An `Activity`. It is idle, or runs one level, one calibration or one of the other program's trials.

    With `simulated`, the arm goes through its movements while idle. A calibration asks for `to_calibrate`,
    and with none it is refused.
    """

    def __init__(
        self,
        link: Link,
        *,
        simulated: bool = False,
        to_calibrate: Sequence[str] = (),
        on_calibrated: Callable[[Model], None] = lambda _model: None,
        on_refusal: Callable[[str], None] = lambda _reason: None,
    ) -> None:
        self.finished = False
        self._link, self._to_calibrate = link, to_calibrate
        self._on_calibrated, self._on_refusal = on_calibrated, on_refusal
        self._simulated = self._touring = simulated
        self._task: Activity | None = None
        self._trial: RemoteTrial | None = None
        self._trials = 0
        self._halted = False
        self._tick = Tick(link.start_s)
        self._tour_began_s = link.start_s
        self._events: list[Event] = []

    @property
    def control(self) -> Control:
        return self._task.control if self._task else Control()

    @property
    def prompt(self) -> Prompt:
        if self._task:
            return self._task.prompt
        if self._trial:
            return self._trial.prompt
        tour = [movement for movement in MOVEMENTS if movement in self._link.movements]
        turn, into_s = divmod(self._tick.now_s - self._tour_began_s, TOUR_REST_S + TOUR_HOLD_S)
        if self._touring and tour and not self._halted and into_s >= TOUR_REST_S:
            return Prompt({tour[int(turn) % len(tour)]: 1.0})
        # Nobody has told a real patient to relax, so the decoders must not be told that they are.
        return Prompt(resting=self._simulated)

    def scene(self) -> Scene:
        return self._task.scene() if self._task else Scene()

    def unattended_choice(self) -> None:
        """No stand-in answers for the patient here."""

    def update(self, tick: Tick) -> Effects:
        self._tick = tick
        self._pass_on(replace(tick, commands=()))
        if self._trial and not self._trial.follow(tick):
            self._trial = None
            self._refuse("end_trial", "A trial was never ended, so it was given up.")
        for command in tick.commands:
            try:
                self._obey(command)
            except UserError as error:
                self._refuse(command.action, str(error))
        self._press_on()
        self.finished |= tick.ended
        events, self._events = self._events, []
        return Effects(events)

    def _obey(self, command: Command) -> None:
        match command:
            case Command("stop" | "quit"):
                self._stop()
                self.finished |= command.action == "quit"
            case Command("pause" | "start"):
                self._halt_or_go_on(command)
            case Command("level", str(name)):
                self._begin_level(name)
            case Command("calibrate"):
                self._begin_calibration()
            case Command("begin_trial", str(movement)):
                self._begin_trial(movement)
            case Command("end_trial", completed):
                self._end_trial(bool(completed))
            case _:
                self._tell(command)

    def _announce(self, kind: EventKind, name: str = "") -> None:
        self._events.append(Event(kind, self._tick.now_s, name))

    def _refuse(self, action: str, reason: str) -> None:
        self._announce("refused", action)
        self._on_refusal(reason)

    def _tell(self, command: Command) -> None:
        self._pass_on(Tick(self._tick.now_s, (), self._tick.statuses, [command]))

    def _pass_on(self, tick: Tick) -> None:
        if self._task is None:
            return
        events = self._task.update(tick).events
        self._events += events
        if self._task.finished:
            self._task, self._tour_began_s = None, tick.now_s
            if any(event.kind == "calibrated" for event in events):
                self._on_calibrated(self._link.model)

    def _press_on(self) -> None:
        """Go past the screens that nobody can see. An exercise's own questions are left unanswered."""
        choice = self._task.unattended_choice() if self._task and not self._halted else None
        if choice == Command("quit"):
            self._refuse("calibrate", "The calibration failed. Check the sensors, and calibrate again.")
            self._drop_task()
        elif choice:
            self._tell(Command("start"))

    def _drop_task(self) -> None:
        """End whatever is under way. A level still gives its score so far."""
        self._tell(Command("skip"))
        self._task = self._trial = None

    def _stop(self) -> None:
        self._announce("stop")
        self._drop_task()
        self._halted = True

    def _halt_or_go_on(self, command: Command) -> None:
        halting = command.action == "pause"
        self._touring |= self._simulated and not halting
        # On a keyboard, pause is a toggle. Here a repeated packet must not undo it.
        if halting == self._halted:
            return
        self._halted, self._trial = halting, None
        if self._task:
            self._tell(command)
        else:
            self._announce("pause" if halting else "resume")

    def _begin(self, task: Activity) -> None:
        self._drop_task()
        self._task, self._halted = task, False
        self._pass_on(Tick(self._tick.now_s, (), self._tick.statuses))

    def _begin_level(self, name: str) -> None:
        from game.exercises.level import as_level_name, builtin_levels, exercise_named
        from game.exercises.run import LevelRun

        level = next((level for level in builtin_levels() if level.name == as_level_name(name)), None)
        if level is None:
            raise UserError(f"There is no built-in level called '{name}'. `mirrorhand levels` lists them.")
        if not exercise_named(level.exercise).needs_sensor:
            raise UserError(
                f"The level '{name}' is played on mirrorhand's own screen. Use `mirrorhand play`."
            )
        run = LevelRun(level, self._link.movements)
        if run.problem:
            raise UserError(run.problem)
        self._begin(run)

    def _begin_calibration(self) -> None:
        from game.guided_calibration import GuidedCalibration

        if not self._to_calibrate:
            raise UserError("These inputs cannot be calibrated: that takes a live sensor, or sim.")
        self._begin(GuidedCalibration(self._link, self._to_calibrate))

    def _begin_trial(self, movement: str) -> None:
        if self._task or self._halted:
            raise UserError("A trial cannot begin in a level, a calibration, a pause or a stop.")
        self._trials += 1
        self._touring = False
        self._trial = RemoteTrial(movement, self._trials, self._tick.now_s)

    def _end_trial(self, completed: bool) -> None:
        if self._trial is None:
            raise UserError("No trial is under way, so none was scored.")
        trial, self._trial = self._trial, None
        self._events += trial.ended(completed, self._tick.now_s)
