"""A level's repetitions, one after another, with rests between them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from statistics import fmean
from typing import Any

from game.activity import Effects
from game.exercises.attempt import Attempt, Task, Turn
from game.exercises.difficulty import Difficulty
from game.exercises.level import AdaptiveLevel, Level, exercise_named
from game.exercises.menu import SCAN_S
from game.exercises.phantom import Phantom
from game.exercises.repetition_log import RepetitionLog
from game.exercises.results import Ending, LevelResult, Outcome, Repetition
from game.exercises.signal_watch import effort_of
from game.scene import Appearance, Sound
from game.scoring.quality import Quality
from game.scoring.repetition import References, judge_repetition
from intent.hand.movements import parts_of
from intent.messages import Event, Intent, Status

LEAD_IN_S = 1.0
RELAXED = 0.25
LONGEST_WAIT_TO_RELAX_S = 3.0
HELD_BACK_S = 0.5
"""A poor signal rests the hand whatever the patient does. After this much of it, a miss is not theirs."""
RECORDING_TAIL_S = 10.0
FAIR_CHANCE_S = 2.0
"""A recording's trial counts as a miss only if there was a signal for this long, or for half of the trial."""


@dataclass(frozen=True)
class Player:
    """What stays the same for one patient from level to level."""

    phantom: Phantom = field(default_factory=Phantom)
    references: References = field(default_factory=dict)
    scan_s: float = SCAN_S
    can_combine: Callable[[str], bool] = lambda _movement: True
    """Whether the inputs can make a combined movement's parts at once. A classifier must have learnt it."""


def _means(named_values: Iterable[tuple[str, float]]) -> dict[str, float]:
    groups: dict[str, list[float]] = {}
    for name, value in named_values:
        groups.setdefault(name, []).append(value)
    return {name: fmean(values) for name, values in groups.items()}


class Course:
    def __init__(
        self,
        level: Level,
        available: frozenset[str],
        player: Player,
        appearance: Appearance,
        seed: int,
        recorded_tasks: Sequence[Task],
        on_repetition: Callable[[Repetition], None],
    ) -> None:
        self.level, self._player, self._on_repetition = level, player, on_repetition
        self._appearance = appearance
        self.exercise = exercise_named(level.exercise)
        sensed = self.exercise.needs_sensor
        self.in_play = tuple(
            movement
            for movement in level.single_movements
            if (movement in available or not sensed) and player.phantom.range_of(movement) > 0
        )
        possible = frozenset(self.in_play).union(
            movement
            for movement in level.movements
            if set(parts_of(movement)) <= set(self.in_play) and (not sensed or player.can_combine(movement))
        )
        movements = self.exercise.playable(level, possible, player.phantom)
        self.left_out = tuple(each for each in level.movements if each not in (*possible, *movements))
        self.plan = self.exercise.plan(level, movements, Random(seed)) if movements else recorded_tasks
        self.difficulty = Difficulty(level) if isinstance(level, AdaptiveLevel) else None
        self.outcomes: list[Outcome | None] = []
        self.qualities: list[Quality] = []
        self.statuses: Sequence[Status] = ()
        self.done = False
        self._log: RepetitionLog | None = None
        self._rested_s = self._active_s = self._missing_side_s = 0.0
        self._played_at: float | None = None
        self._events: list[Event] = []
        self._sounds: list[Sound] = []
        self.attempt = self._next_attempt() if self.plan else None
        """The repetition under way; in a rest the last one, and at the start the first."""

    @property
    def trying(self) -> bool:
        return self._log is not None

    def _next_attempt(self) -> Attempt[Any]:
        self._played_at = self.difficulty.value if self.difficulty else None
        hardness = self.difficulty.hardness if self.difficulty else 0.0
        phantom, scan_s = self._player.phantom, self._player.scan_s
        return self.exercise(
            Turn(
                self.level,
                self.plan,
                self.outcomes,
                hardness,
                self.in_play,
                phantom,
                self._appearance,
                scan_s,
            )
        )

    def step(self, intent: Intent, step_s: float) -> None:
        """Move on by one intent whose signal is not lost."""
        self._active_s += step_s
        self._player.phantom.played_s += step_s
        if self.exercise.from_recording:
            self.pass_recorded_time(intent.time_s)
        if self.done or self.attempt is None:
            return
        if self._log is None:
            self._rest(intent, step_s)
            return
        self._log.watch(self.statuses)
        self._log.add(intent, self.attempt.judged)
        self.attempt.elapsed_s += step_s
        if intent.signal == "degraded" and not intent.activations and not self.exercise.from_recording:
            self._log.held_back_s += step_s
        outcome = self.attempt.step(intent, step_s)
        self._sounds += self.attempt.sounds
        self.attempt.sounds.clear()
        if outcome:
            self._end(self.attempt, self._log, outcome, intent.time_s)
            if not self.level.rest_s and not self.exercise.from_recording:
                self._rest(intent, 0.0)

    def interrupt(self) -> None:
        """The hand falls back during a break, so the repetition may still succeed but can no longer fail."""
        if self._log:
            self._log.interrupted = True

    def _rest(self, intent: Intent, step_s: float) -> None:
        self._rested_s += step_s
        rest_s = self.level.rest_s if self.outcomes else LEAD_IN_S
        if self.exercise.from_recording:
            self.done = len(self.outcomes) == len(self.plan) and self._rested_s > RECORDING_TAIL_S
            return
        if self._rested_s < rest_s:
            return
        tense = max(intent.posture.values(), default=0.0) > RELAXED
        if len(self.outcomes) == len(self.plan):
            self.done = True
        elif not (tense and self.level.rest_s and self._rested_s < rest_s + LONGEST_WAIT_TO_RELAX_S):
            self._begin(intent.time_s)

    def pass_recorded_time(self, now_s: float, ended: bool = False) -> None:
        """Begin and end repetitions where the recording's labels do, also across gaps."""
        while self.attempt and len(self.outcomes) < len(self.plan):
            start_s, end_s = self.plan[len(self.outcomes)].span_s or (now_s, now_s)
            if now_s <= start_s:
                return
            log = self._log or self._begin(start_s)
            if now_s <= end_s and not ended:
                return
            fair = self.attempt.elapsed_s >= min((min(end_s, now_s) - start_s) / 2, FAIR_CHANCE_S)
            self._end(self.attempt, log, self.attempt.cut_off() if fair else None, now_s)

    def _begin(self, now_s: float) -> RepetitionLog:
        self.attempt = self._next_attempt()
        self._log = RepetitionLog(now_s)
        task = self.attempt.task
        amount = self.attempt.target.get(parts_of(task.movement)[0], task.amount)
        self._events.append(Event("target", now_s, task.movement, len(self.outcomes) + 1, amount))
        if self.level.rest_s:
            self._sounds.append("go")
        return self._log

    def _end(self, attempt: Attempt[Any], log: RepetitionLog, outcome: Outcome | None, now_s: float) -> None:
        attempt.outcome = outcome
        if (log.interrupted or log.held_back_s >= HELD_BACK_S) and outcome and not outcome.completed:
            outcome = None
        self.outcomes.append(outcome)
        self._log, self._rested_s = None, 0.0
        if outcome is None:
            return
        number, movement = len(self.outcomes), attempt.task.movement
        self._events.append(Event("repetition", now_s, movement, number, float(outcome.completed)))
        if self.level.rest_s:
            self._sounds.append("success" if outcome.completed else "miss")
        if self.difficulty and self._played_at is not None:
            self.difficulty.learn(self._played_at, outcome.completed)
        replay, trial = log.trials(attempt.task_name, number) if attempt.needs_sensor else (None, None)
        quality = judge_repetition(trial, self._player.references) if trial else None
        if quality:
            self.qualities.append(quality)
            if quality.score is not None:
                self._events.append(Event("score", now_s, "quality", number, quality.score))
        effort = effort_of(attempt.needs_sensor, log.intact)
        self._missing_side_s += attempt.elapsed_s if effort == "missing" else 0.0
        self._on_repetition(
            Repetition(
                level=self.level.name,
                exercise=self.level.exercise,
                number=number,
                movement=movement,
                outcome=outcome,
                start_s=log.start_s,
                active_s=attempt.elapsed_s,
                difficulty=self._played_at,
                effort=effort,
                replay=replay,
                trial=trial,
                quality=quality,
            )
        )

    def take_effects(self) -> Effects:
        effects = Effects(self._events, self._sounds)
        self._events, self._sounds = [], []
        return effects

    def result(self, ending: Ending) -> LevelResult:
        counted = [outcome for outcome in self.outcomes if outcome]
        completed = sum(outcome.completed for outcome in counted)
        rates = [("completion_rate_percent", 100.0 * outcome.completed) for outcome in counted]
        measures = [measure for outcome in counted for measure in outcome.measures.items()]
        scores = [(each.reference, each.score) for each in self.qualities if each.score is not None]
        return LevelResult(
            level=self.level.name,
            title=self.level.title,
            exercise=self.level.exercise,
            stage=self.level.stage,
            ending=ending,
            trials=len(counted),
            completed=completed,
            score=100 * fmean(outcome.merit for outcome in counted) if counted else 0.0,
            planned=len(self.plan),
            active_s=self._active_s,
            missing_side_s=self._missing_side_s,
            figures=_means(rates + measures),
            quality=_means(scores),
            difficulty=self.difficulty.reached() if self.difficulty else None,
            left_out=self.left_out,
        )
