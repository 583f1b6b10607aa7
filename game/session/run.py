"""A whole session: questions, calibration, levels with rests and checks, questions again, and a summary."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from game.activity import Activity, Effects, Tick
from game.exercises.course import Player
from game.exercises.level import Level
from game.exercises.results import LevelResult, Repetition
from game.exercises.run import LevelRun
from game.scene import Panel, Scene
from game.scoring.repetition import References
from game.session.card import Card
from game.session.programme import Programme
from game.session.questions import Interview, Script
from game.session.records import Answer, Moment, Question, Record, SessionEnd, SessionEnding
from game.session.summary import summary_panel
from game.words import text
from intent.hand.movements import parts_of
from intent.messages import Command, Control, Event, Prompt

CLOSING_S = 90.0
"""Play ends this long before the cap, or a fifth of a short session, to leave time for the last questions."""


class _Over(Exception):
    """Leaves the part of the script that is running."""

    def __init__(self, ending: SessionEnding) -> None:
        self.ending = ending


class SessionRun:
    """An `Activity`.

    `calibration(movements, refresh)` gives the activity that calibrates, or None if the inputs need none.
    `movements()` gives the single movements that the inputs can make at that moment.
    """

    def __init__(
        self,
        programme: Programme,
        calibration: Callable[[Sequence[str], bool], Activity | None],
        movements: Callable[[], frozenset[str]],
        *,
        can_combine: Callable[[str], bool] = lambda _movement: True,
        references: References | None = None,
        seed: int = 0,
        on_record: Callable[[Record], None] = lambda _record: None,
    ) -> None:
        self.programme = programme
        self.results: list[LevelResult] = []
        self.end: SessionEnd | None = None
        self.finished = False
        self.elapsed_s = 0.0
        self._calibration, self._movements, self._seed, self._on_record = (
            calibration,
            movements,
            seed,
            on_record,
        )
        self._player = Player(
            programme.profile.phantom(), references or {}, programme.profile.scan_s, can_combine
        )
        self._appearance = programme.profile.appearance
        self._interview = Interview(self._card, self._answered)
        self._began_s: float | None = None
        self._ending: SessionEnding | None = None
        self._warnings = 0
        self._halted = False
        self._script = self._whole_session()
        self.current: Activity = next(self._script)

    @property
    def prompt(self) -> Prompt:
        return self.current.prompt

    @property
    def control(self) -> Control:
        return self.current.control

    def scene(self) -> Scene:
        return self.current.scene()

    def unattended_choice(self) -> Command | None:
        return self.current.unattended_choice()

    def update(self, tick: Tick) -> Effects:
        if self.finished:
            return Effects()
        self._began_s = tick.now_s if self._began_s is None else self._began_s
        self.elapsed_s = tick.now_s - self._began_s
        actions = {command.action for command in tick.commands}
        cap_s, current = 60 * self.programme.minutes, self.current
        late = self._ending is None and self.elapsed_s >= cap_s - min(CLOSING_S, cap_s / 5)
        if late and isinstance(current, LevelRun):
            current.conclude("out_of_time")
        effects = current.update(replace(tick, commands=[Command("quit")]) if late else tick)
        for event in effects.events:
            self._halted = event.kind in ("stop", "pause") or (self._halted and event.kind != "resume")
        if "quit" in actions:
            self._record_end(self._ending or "closed")
            self._script.close()
            self.finished = True
        elif late:
            self._go_on(_Over("out_of_time"))
        elif "stop" in actions and isinstance(current, Card):
            self._go_on(_Over("stopped"))
            return Effects([Event("stop", tick.now_s)])
        elif current.finished or (isinstance(current, LevelRun) and current.ending == "stopped"):
            self._go_on()
        return effects

    def _go_on(self, interruption: _Over | None = None) -> None:
        try:
            self.current = self._script.throw(interruption) if interruption else next(self._script)
        except (StopIteration, _Over):
            self.finished = True

    def _card(self, panel: Panel, countdown_s: float | None = None, starts: bool = False) -> Card:
        return Card(panel, self._appearance, self._player.scan_s, countdown_s=countdown_s, starts=starts)

    def _answered(self, moment: Moment, question: Question, value: float) -> None:
        self._on_record(Answer(self.elapsed_s, moment, len(self.results), question, value))

    def _played(self, record: Repetition | LevelResult) -> None:
        if isinstance(record, LevelResult):
            self.results.append(record)
        self._on_record(record)

    def _record_end(self, ending: SessionEnding) -> SessionEnd:
        if self.end is None:
            active_s = sum(result.active_s for result in self.results)
            missing_side_s = sum(result.missing_side_s for result in self.results)
            self.end = SessionEnd(ending, self.elapsed_s, active_s, missing_side_s, self._warnings)
            self._on_record(self.end)
        return self.end

    def _whole_session(self) -> Script[None]:
        try:
            yield from self._opening()
            for number, level in enumerate(self.programme.levels):
                if number:
                    yield from self._interview.check("rest")
                    yield from self._heed_the_check()
                    yield from self._rest(level)
                yield from self._play(level, last=number + 1 == len(self.programme.levels))
            self._ending = "finished"
        except _Over as over:
            self._ending = over.ending
        if self.results:
            with suppress(_Over):
                yield from self._interview.check("after")
                if self.programme.full_questions:
                    yield from self._interview.felt_length("after", self._appearance.length)
        end = self._record_end(self._ending)
        yield self._card(
            summary_panel(end, self.results, self._interview, self.programme.pain_rise), starts=True
        )

    def _opening(self) -> Script[None]:
        plan = text("welcome.plan", count=len(self.programme.levels), minutes=self.programme.minutes)
        lines = (plan, text("welcome.stop"))
        panel = Panel(text("welcome.title"), lines, (text("welcome.begin"),), footer=text("welcome.safety"))
        yield self._card(panel, starts=True)
        yield from self._interview.check("before")
        if self.programme.full_questions:
            yield from self._interview.time_in_pain("before")
            length = yield from self._interview.felt_length("before", self._appearance.length)
            self._appearance = replace(self._appearance, length=length)
        yield from self._heed_the_check()
        if self.programme.calibration != "none":
            yield from self._calibrate(may_refresh=self.programme.calibration == "auto")

    def _heed_the_check(self) -> Script[None]:
        if concern := self._interview.concern(self.programme.pain_rise):
            self._warnings += 1
            yield from self._offer_to_finish(concern)

    def _offer_to_finish(self, reason: SessionEnding) -> Script[None]:
        options = (text("halt.finish"), text("halt.carry_on"))
        card = self._card(Panel(text(f"halt.{reason}.title"), (text(f"halt.{reason}.line"),), options))
        yield card
        if card.chosen != 1:
            raise _Over(reason)

    def _calibrate(self, may_refresh: bool) -> Script[None]:
        """A refresh is enough if the model has something for every level."""
        wanted, available = self.programme.movements, self._movements()
        known = [
            movement
            for movement in wanted
            if available.issuperset(parts_of(movement))
            and (movement in available or self._player.can_combine(movement))
        ]
        lacking = any(
            set(level.movements) & set(wanted) and not set(level.movements) & set(known)
            for level in self.programme.sensor_levels
        )
        refresh = may_refresh and not lacking
        if wanted and (calibration := self._calibration(known if refresh else wanted, refresh)):
            self._halted = False
            yield calibration
            if self._halted:  # Whoever stopped it may be in pain, and must not be led into a level.
                yield from self._offer_to_finish("stopped")

    def _rest(self, next_level: Level) -> Script[None]:
        if not self.programme.rest_s:
            return
        lines = [text("rest.next", level=next_level.shown_title)]
        if self._interview.latest.get("frozen"):
            lines.append(text("rest.frozen"))
        choices = ["go_on", "finish", *["refresh"] * (next_level in self.programme.sensor_levels)]
        options = tuple(text(f"rest.{choice}") for choice in choices)
        card = self._card(
            Panel(text("rest.title"), tuple(lines), options), self.programme.rest_s, starts=True
        )
        yield card
        choice = choices[card.chosen or 0]
        if choice == "finish":
            raise _Over("stopped")
        if choice == "refresh":
            yield from self._calibrate(may_refresh=True)

    def _play(self, level: Level, last: bool) -> Script[None]:
        run = LevelRun(
            level,
            self._movements(),
            appearance=self._appearance,
            seed=self._seed * len(self.programme.levels) + len(self.results),
            player=self._player,
            on_record=self._played,
        )
        yield run
        if run.ending == "stopped":
            if last:
                raise _Over("stopped")
            yield from self._offer_to_finish("stopped")
