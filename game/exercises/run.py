"""Playing one level, from its introduction to its result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from game.activity import Effects, Tick
from game.exercises import panels
from game.exercises.course import Course, Player
from game.exercises.hand_feed import HandFeed
from game.exercises.kinds.follow import tasks_in
from game.exercises.level import Level, exercise_named
from game.exercises.menu import Menu
from game.exercises.results import Ending, LevelResult, Repetition
from game.exercises.signal_watch import notice_for
from game.scene import Appearance, Hud, Scene, Sound
from game.words import text
from intent.calibration.cues import Labels
from intent.messages import TOGGLE_PAUSE, Action, Command, Control, Event, EventKind, Prompt

Screen = Literal["intro", "playing", "paused", "result", "closed"]

DIFFICULTY_STEPS = {"easier": -1, "harder": 1}
ENDINGS: dict[Action, Ending] = {"stop": "stopped", "quit": "stopped", "skip": "skipped"}
MESSAGE_S = 2.5
_AS_SHIPPED = Appearance()


class LevelRun:
    """An `Activity`. `movements` are the single movements that the inputs can make."""

    def __init__(
        self,
        level: Level,
        movements: frozenset[str],
        *,
        cues: Labels | None = None,
        appearance: Appearance = _AS_SHIPPED,
        seed: int = 0,
        player: Player | None = None,
        on_record: Callable[[Repetition | LevelResult], None] = lambda _record: None,
    ) -> None:
        self.level = level
        self._appearance, self._player, self._on_record = appearance, player or Player(), on_record
        self._exercise = exercise_named(level.exercise)
        recorded = tasks_in(cues) if cues and self._exercise.from_recording else []
        self.course = Course(level, movements, self._player, appearance, seed, recorded, on_record)
        self._feed = HandFeed(self._player.phantom, self._exercise.needs_sensor)
        self._screen: Screen = "playing"
        self._menu: Menu | None = None
        self.ending: Ending | None = None
        self._now_s: float | None = None
        self._halted = False
        self._message = ("", 0.0)
        self._events: list[Event] = []
        self._sounds: list[Sound] = []
        if self.course.plan and not self._exercise.from_recording:
            self._screen, self._menu = "intro", Menu(panels.intro_panel(self.course))

    @property
    def problem(self) -> str:
        """Why the level cannot be played with these movements or cues, or empty."""
        return "" if self.course.plan else panels.why_unplayable(self.course)

    @property
    def result(self) -> LevelResult:
        """What has been done so far."""
        return self.course.result(self.ending or "stopped")

    @property
    def finished(self) -> bool:
        return self._screen == "closed"

    @property
    def trying(self) -> bool:
        """A repetition is under way on the screen."""
        return self._screen == "playing" and self.course.trying

    @property
    def prompt(self) -> Prompt:
        # A recording's labels set the targets only: not even its rests may reach the decoder.
        if self._screen != "playing" or self._exercise.from_recording or not self._exercise.needs_sensor:
            return Prompt()
        attempt = self.course.attempt
        return Prompt(attempt.asked) if attempt and self.course.trying else Prompt(resting=True)

    @property
    def control(self) -> Control:
        # Every rest is under position control, which brings the hand back for the next repetition.
        attempt = self.course.attempt
        under_way = self.course.trying and self.ending is None
        return Control(attempt.control_mode if attempt and under_way else "position", self.course.in_play)

    def unattended_choice(self) -> Command | None:
        if self._screen in ("intro", "result"):
            return Command("choose")
        return self.course.attempt.unattended_choice() if self.course.attempt and self.trying else None

    def update(self, tick: Tick) -> Effects:
        first, self._now_s = self._now_s is None, tick.now_s
        if first:
            self._announce("level", self.level.public_name, self.level.stage)
            if self.problem:
                self.conclude("unplayable")
        self.course.statuses = tick.statuses or self.course.statuses
        for intent, step_s in self._feed.steps(tick):
            if self._screen == "playing" and not self.course.done:
                self.course.step(intent, step_s)
        if self._exercise.from_recording and self._screen == "playing" and tick.ended:
            self.course.pass_recorded_time(tick.now_s, ended=True)
        played = self.course.take_effects()
        self._events += played.events
        self._sounds += played.sounds
        for command in tick.commands:
            self._obey(command)
        if self._menu:
            self._menu.advance(self._feed.tick_s)
        if self.course.done or (tick.ended and self._exercise.needs_sensor):
            self.conclude("finished" if len(self.course.outcomes) == len(self.course.plan) else "out_of_time")
        self._note_halts()
        effects = Effects(self._events, self._sounds)
        self._events, self._sounds = [], []
        return effects

    def conclude(self, ending: Ending) -> None:
        """End the level, keeping what is done, and show the result."""
        if self.ending:
            return
        self.ending = ending
        result = self.result
        self._on_record(result)
        if ending == "stopped":
            self._announce("stop")
        if result.trials:
            self._announce("score", "level", result.trials, result.score)
        if ending == "finished":
            self._sounds.append("finish")
        self._screen, self._menu = "result", Menu(panels.result_panel(self.course, result))
        if ending == "skipped":
            self._screen = "closed"

    def _announce(self, kind: EventKind, name: str = "", number: int = 0, value: float = 0.0) -> None:
        self._events.append(Event(kind, self._now_s or 0.0, name, number, value))

    def _note_halts(self) -> None:
        paused, lost = self._screen == "paused", self._screen == "playing" and self._feed.lost
        halted, exercise = paused or lost, self._exercise
        if (
            exercise.needs_sensor
            and not exercise.from_recording
            and (lost or (paused and not exercise.standard_test))
        ):
            self.course.interrupt()
        if halted != self._halted and self.ending is None:
            self._announce("pause" if halted else "resume")
        self._halted = halted

    def _obey(self, command: Command) -> None:
        action = command.action
        if action in ENDINGS:
            if self.ending or action == "quit":
                self.conclude("stopped")
                self._screen = "closed"
            self.conclude(ENDINGS[action])
        elif action in DIFFICULTY_STEPS:
            self._change_difficulty(DIFFICULTY_STEPS[action])
        elif self._screen == "playing":
            self._obey_in_play(command)
        elif self._screen == "paused" and self._menu:
            self._obey_in_pause(command, self._menu)
        elif self._menu and (action == "start" or self._menu.press(command) is not None):
            self._screen = "playing" if self._screen == "intro" else "closed"

    def _obey_in_play(self, command: Command) -> None:
        if self._exercise.from_recording:
            return  # The recording would play on through a pause, and its trials would be lost.
        attempt = self.course.attempt
        if attempt and attempt.menu and command.action != "pause":
            wants_pause = self.course.trying and attempt.press(command)
        else:
            wants_pause = command.action in ("pause", "switch")
        if wants_pause:
            panel = panels.pause_panel(panels.pause_actions(self.course))
            self._screen, self._menu = "paused", Menu(panel, self._player.scan_s)

    def _obey_in_pause(self, command: Command, menu: Menu) -> None:
        chosen = menu.press(command)
        if chosen is not None or command.action == "start" or command == TOGGLE_PAUSE:
            self._screen = "playing"
        if chosen is not None:
            self._obey(Command(panels.pause_actions(self.course)[chosen]))

    def _change_difficulty(self, steps: int) -> None:
        words = text("play.never_adapts")
        if self.course.difficulty and self.ending is None:
            self.course.difficulty.change(steps)
            words = text("result.difficulty", difficulty=int(self.course.difficulty.value))
        self._message = (words, (self._now_s or 0.0) + MESSAGE_S)

    def scene(self) -> Scene:
        attempt = self.course.attempt
        hidden = attempt is None or self._screen == "paused" or self.ending not in (None, "finished")
        scene = Scene() if attempt is None or hidden else attempt.scene(self._feed.hand(self.trying))
        if not self.course.trying or self._screen == "result":
            scene = replace(scene, limbs=tuple(limb for limb in scene.limbs if limb.role != "ghost"))
        if self._screen != "playing" and self._menu:
            hud = Hud(panel=self._menu.panel(), keys=self._menu.keys())
        else:
            hud = self._playing_hud(scene.hud)
        appearance = self._player.phantom.lengthened(self._appearance)
        return Scene(scene.limbs, scene.props, hud, attempt.framing if attempt else "hand", appearance)

    def _playing_hud(self, hud: Hud) -> Hud:
        course, attempt = self.course, self.course.attempt
        asking = attempt.menu if attempt else None
        if not course.trying and not asking:
            words = text("play.relax" if course.outcomes else "play.ready")
            hud = replace(hud, instruction=words, hint=panels.encouragement(course), ring=None, ring_text="")
        message, until_s = self._message
        number = max(1, len(course.outcomes) + course.trying)
        playing = "keys.adapting" if course.difficulty else "keys.playing"
        keys = text("keys.watching" if self._exercise.from_recording else playing)
        return replace(
            hud,
            title=self.level.shown_title,
            counter=text("play.counter", number=number, count=len(course.plan)),
            hint=message if message and (self._now_s or 0.0) < until_s else hud.hint,
            notice=notice_for(course.statuses, self._feed.lost) if self._exercise.needs_sensor else "",
            keys=asking.keys() if asking else keys,
        )
