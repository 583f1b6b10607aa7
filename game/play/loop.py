"""Runs an activity on an engine: in real time, or as fast as it can go."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from game.activity import Activity, Effects, Tick
from intent.engine.link import Link
from intent.messages import Command, Control, Prompt

FRAME_S = 1 / 60
HURRIED_STEP_S = 0.025
_GAP_AFTER_S = 5.0
_GAP_STEP_S = 1.0


class Attendant(Protocol):
    """Something that follows the play and may give orders: the window, the console, a stand-in patient."""

    def commands(self) -> Sequence[Command]:
        """Return the orders given since the last call."""

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        """Called after each update."""


class Unattended:
    """Presses what a patient would, once a screen has waited `patience_s`."""

    def __init__(self, patience_s: float = 0.0) -> None:
        self._patience_s = patience_s
        self._waiting_since_s: float | None = None
        self._pressed: list[Command] = []

    def commands(self) -> Sequence[Command]:
        pressed, self._pressed = self._pressed, []
        return pressed

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        choice = activity.unattended_choice()
        if choice is None or tick.commands:
            self._waiting_since_s = None
        elif self._waiting_since_s is None:
            self._waiting_since_s = tick.now_s
        elif tick.now_s - self._waiting_since_s >= self._patience_s:
            self._pressed = [choice]


class _Play:
    def __init__(self, activity: Activity, link: Link, attendants: Sequence[Attendant]) -> None:
        self._activity, self._link, self._attendants = activity, link, attendants
        self._prompt: Prompt | None = None
        self._control: Control | None = None
        self._pass_on_wishes()

    def _pass_on_wishes(self) -> None:
        control, prompt = self._activity.control, self._activity.prompt
        if control != self._control:
            self._link.set_control(control)
        if prompt != self._prompt:
            self._link.prompt(prompt)
        self._control, self._prompt = control, prompt

    def advance(self, now_s: float, interrupted: bool) -> Tick:
        link = self._link
        intents = link.step(now_s)
        commands = [*link.commands(), *(each for one in self._attendants for each in one.commands())]
        if interrupted:
            commands.append(Command("quit"))
        tick = Tick(now_s, intents, link.statuses(), commands, link.finished)
        effects = self._activity.update(tick)
        for event in effects.events:
            link.publish(event)
        self._pass_on_wishes()
        for attendant in self._attendants:
            attendant.watch(tick, effects, self._activity)
        return tick


@contextmanager
def _interruption() -> Iterator[Callable[[], bool]]:
    """Turn Ctrl-C into a request to conclude, so that what was done is kept. A second one ends all."""
    if threading.current_thread() is not threading.main_thread():
        yield lambda: False
        return
    asked: list[int] = []

    def note(number: int, _frame: object) -> None:
        if asked:
            raise KeyboardInterrupt
        asked.append(number)

    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield lambda: bool(asked)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)


def run_hurried(activity: Activity, link: Link, attendants: Sequence[Attendant] = ()) -> None:
    """Run on a made-up clock, with a stand-in for the patient's key presses. The result is repeatable."""
    play = _Play(activity, link, [Unattended(), *attendants])
    now_s = heard_s = link.start_s
    with _interruption() as interrupted:
        while not activity.finished:
            now_s += _GAP_STEP_S if now_s - heard_s > _GAP_AFTER_S else HURRIED_STEP_S
            if any(status.signal != "lost" for status in play.advance(now_s, interrupted()).statuses):
                heard_s = now_s


def run_in_real_time(
    activity: Activity, link: Link, attendants: Sequence[Attendant] = (), frame_s: float = FRAME_S
) -> None:
    play = _Play(activity, link, attendants)
    start_s = link.start_s
    began_s = due_s = time.perf_counter()
    link.begin(began_s)
    with _interruption() as interrupted:
        while not activity.finished:
            play.advance(start_s + time.perf_counter() - began_s, interrupted())
            clock_s = time.perf_counter()
            due_s = max(due_s + frame_s, clock_s)
            time.sleep(due_s - clock_s)
