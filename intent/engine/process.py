"""The engine in a process of its own, so that drawing never delays decoding or OSC.

The game asks and the engine answers, so a stalled game cannot fill the pipe and block the engine.
"""

import math
import multiprocessing
import signal
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.shared_memory import SharedMemory
from types import TracebackType
from typing import Any, Self, cast

import numpy as np

from intent.calibration.cues import Cues
from intent.calibration.trainer import Manner
from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.errors import UserError
from intent.learning.model import Model
from intent.messages import Command, Control, Event, Intent, Prompt, Status
from intent.sources.source import Frame

MOST_PICTURE_BYTES = 3840 * 2160 * 3
_DEVICE_POLL_S = 0.0003
_POLL_S = 0.002
_KEPT_INTENTS = 2000
_THREAD_SWITCH_S = 0.0005
_CLOSING_S = 5.0


@dataclass(frozen=True)
class _News:
    intents: Sequence[Intent]
    statuses: Sequence[Status]
    commands: Sequence[Command]
    finished: bool


class _Server:
    """The engine's side of the pipe. Requests name a method here or on the engine."""

    def __init__(self, engine: Engine, pictures: SharedMemory) -> None:
        self._engine = engine
        self._pictures = pictures
        self._intents: deque[Intent] = deque(maxlen=_KEPT_INTENTS)
        self._clock_s: float | None = None
        self._shared_frame: Frame | None = None

    def serve(self, pipe: Connection) -> None:
        engine = self._engine
        hurried = any(each.source.live and not each.kind.video for each in engine.inputs)
        while True:
            if self._clock_s is not None:
                self._intents += engine.step(engine.start_s + time.perf_counter() - self._clock_s)
            # Waiting on the pipe rounds up to a whole millisecond, which is all that a sample may take.
            if pipe.poll(0 if hurried else _POLL_S):
                self._answer(pipe)
            elif hurried:
                time.sleep(_DEVICE_POLL_S)

    def _answer(self, pipe: Connection) -> None:
        name, arguments, wants_answer = pipe.recv()
        method = getattr(self, name, None) or getattr(self._engine, name)
        if not wants_answer:
            method(*arguments)
            return
        try:
            pipe.send(method(*arguments))
        except UserError as error:
            pipe.send(error)

    def facts(self) -> tuple[float, bool, frozenset[str], Model]:
        return self._engine.start_s, self._engine.live, self._engine.movements, self._engine.model

    def begin(self, clock_s: float) -> None:
        self._engine.begin(clock_s)
        self._clock_s = clock_s

    def news(self) -> _News:
        intents = list(self._intents)
        self._intents.clear()
        return _News(intents, self._engine.statuses(), self._engine.commands(), self._engine.finished)

    def share_frame(self) -> tuple[float, tuple[int, ...]] | None:
        """Copy the newest picture into shared memory, unless it is there already."""
        frame = self._engine.frame()
        if frame is None or frame is self._shared_frame:
            return None
        self._shared_frame = frame
        stride = math.ceil(math.sqrt(frame.image.nbytes / MOST_PICTURE_BYTES))
        image = frame.image[::stride, ::stride]
        np.ndarray(image.shape, np.uint8, self._pictures.buf)[:] = image
        return frame.time_s, image.shape


def _run(pipe: Connection, setup: Setup, pictures: SharedMemory) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the game's to handle; it then closes the pipe.
    sys.setswitchinterval(_THREAD_SWITCH_S)
    with suppress(EOFError, ConnectionError):
        try:
            with Engine(setup) as engine:
                _Server(engine, pictures).serve(pipe)
        except UserError as error:
            pipe.send(error)
        except (EOFError, ConnectionError):
            raise
        except OSError as error:
            pipe.send(error)
        except Exception:
            pipe.send(RuntimeError(f"The engine failed:\n{traceback.format_exc()}"))


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, which keeps it quiet through a Ctrl-C that comes while it is still loading."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class EngineProcess:
    """A `Link` to an engine in a spawned process."""

    def __init__(self, setup: Setup) -> None:
        context = multiprocessing.get_context("spawn")
        with ExitStack() as stack:
            self._pictures = SharedMemory(create=True, size=MOST_PICTURE_BYTES)
            stack.callback(self._pictures.unlink)
            stack.callback(self._pictures.close)
            self._pipe, far_end = context.Pipe()
            process = context.Process(target=_run, args=(far_end, setup, self._pictures), daemon=True)
            with _ctrl_c_held_back(), far_end:
                process.start()
                stack.callback(process.kill)
                stack.callback(process.join, _CLOSING_S)
                stack.callback(self._pipe.close)
            self._close = stack.pop_all().close
        self._known: tuple[float, bool, frozenset[str], Model] | None = None
        self._news = _News((), (), (), False)
        self._commands: list[Command] = []
        self._frame: Frame | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def _tell(self, name: str, *arguments: object, wants_answer: bool = False) -> None:
        # If the engine has gone, its last words are still in the pipe for the next question.
        with suppress(ConnectionError):
            self._pipe.send((name, arguments, wants_answer))

    def _ask(self, name: str, *arguments: object) -> Any:
        self._tell(name, *arguments, wants_answer=True)
        return self._answer()

    def wait_until_open(self, meanwhile: Callable[[], None]) -> None:
        """A device can take seconds to open, and the camera's networks longer to fetch."""
        self._tell("facts", wants_answer=True)
        with suppress(ConnectionError):
            while not self._pipe.poll(_POLL_S * 10):
                meanwhile()
        self._known = self._answer()

    def _answer(self) -> Any:
        try:
            answer = self._pipe.recv()
        except (EOFError, ConnectionError) as error:
            raise UserError(
                "The part of mirrorhand that reads the sensors has stopped. Start again."
            ) from error
        if isinstance(answer, Exception):
            raise answer
        return answer

    @property
    def _facts(self) -> tuple[float, bool, frozenset[str], Model]:
        self._known = self._known or self._ask("facts")
        return self._known

    @property
    def start_s(self) -> float:
        return self._facts[0]

    @property
    def live(self) -> bool:
        return self._facts[1]

    @property
    def movements(self) -> frozenset[str]:
        return self._facts[2]

    @property
    def model(self) -> Model:
        return self._facts[3]

    @property
    def finished(self) -> bool:
        return self._news.finished

    def can_combine(self, movement: str) -> bool:
        return bool(self._ask("can_combine", movement))

    def begin(self, clock_s: float) -> None:
        self._tell("begin", clock_s)

    def step(self, now_s: float) -> Sequence[Intent]:
        self._news = cast(_News, self._ask("news"))
        self._commands += self._news.commands
        return self._news.intents

    def statuses(self) -> Sequence[Status]:
        return self._news.statuses

    def frame(self) -> Frame | None:
        if shared := self._ask("share_frame"):
            time_s, shape = shared
            self._frame = Frame(time_s, np.ndarray(shape, np.uint8, self._pictures.buf).copy())
        return self._frame

    def commands(self) -> Sequence[Command]:
        commands, self._commands = self._commands, []
        return commands

    def prompt(self, prompt: Prompt) -> None:
        self._tell("prompt", prompt)

    def set_control(self, control: Control) -> None:
        self._tell("set_control", control)

    def steer(self, efforts: Mapping[str, float]) -> None:
        self._tell("steer", efforts)

    def publish(self, event: Event) -> None:
        self._tell("publish", event)

    def begin_calibration(self, manner: Manner) -> None:
        self._ask("begin_calibration", manner)

    def learn(self, cues: Cues | None) -> Model:
        return cast(Model, self._ask("learn", cues))

    def end_calibration(self, keep: bool) -> None:
        self._ask("end_calibration", keep)
        self._known = None
