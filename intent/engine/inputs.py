"""One input: a source, and the decoder or learner that it feeds, on the engine's clock."""

import dataclasses
import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from intent.decoding import Decoder, Learner, Reading
from intent.engine.kinds import Options, kind_named
from intent.errors import UserError
from intent.learning.model import Model
from intent.learning.model_file import DAMAGE, damaged
from intent.messages import Prompt, Status
from intent.simulation.person import SimulatedPerson
from intent.sources.source import Frame, Source

SILENT_S = 0.3
"""An input that gives nothing for this long is lost."""
_FRAME_POLL_S = 0.002


def kind_and_place(text: str) -> tuple[str, str]:
    """Split `KIND:WHERE`. `sim` is the simulated arm's EMG."""
    kind, _, where = ("emg:sim" if text.casefold() == "sim" else text).partition(":")
    kind = kind.casefold()
    kind_named(kind)
    if not where and kind != "keys":
        raise UserError(f"'{text}' does not say where to read. Write a file or a device after '{kind}:'.")
    return kind, where


class Input:
    def __init__(self, text: str, options: Options, person: SimulatedPerson) -> None:
        self.kind_name, where = kind_and_place(text)
        self.kind = kind_named(self.kind_name)
        self.source: Source[Any] = self.kind.open(where, options, person)
        self.recorded = not (self.source.live or where == "sim" or self.kind_name == "keys")
        self.offset_s = 0.0
        """The input's own time less the engine's."""
        self.decoder: Decoder[Any] | None = None
        self.learner: Learner[Any] | None = None
        self.frame: Frame | None = None
        self.options = options
        self._heard_s = -math.inf
        self._status = Status(self.kind_name, "lost")

    def use(self, model: Model) -> None:
        """Decode with this model from now on."""
        calibrated = self.kind_name in model.sections
        if self.kind.needs_model and not calibrated:
            lack = (
                f"{model.name} was not calibrated for {self.kind_name}"
                if model.sections
                else "there is no model"
            )
            raise UserError(
                f"Cannot decode {self.source.name}, because {lack}. "
                "Make one with `mirrorhand calibrate`, and name it with --model."
            )
        try:
            self.decoder = self.kind.decoder(self.source, model, self.options)
        except DAMAGE as error:
            if calibrated:
                raise damaged(model.name) from error
            raise

    def prompt(self, prompt: Prompt) -> None:
        # The person in a recording never heard today's prompts.
        if self.decoder and not self.recorded:
            self.decoder.prompt(prompt)

    def poll(self, now_s: float) -> Sequence[Reading]:
        """Take in all that has come by `now_s`, and return the readings, on the input's own clock."""
        items = self.source.read(now_s + self.offset_s)
        return self._take(items, now_s) if items else ()

    def _take(self, items: Sequence[Any], now_s: float) -> list[Reading]:
        decoder, learner = self.decoder, self.learner
        readings: list[Reading] = []
        for item in items:
            if learner:
                learner.push(item)
            elif decoder:
                readings += decoder.push(item)
        if self.kind.video:
            self.frame = items[-1]
        self._heard_s = now_s
        return readings

    def _present_status(self) -> Status:
        consumer = self.learner or self.decoder
        return consumer.status() if consumer else self._status

    def status(self, now_s: float) -> Status:
        status = self._present_status()
        if now_s - self._heard_s > SILENT_S:
            advice = "no_picture" if self.kind.video else "no_signal"
            return dataclasses.replace(
                status, signal="lost", advice=advice, levels=(), tags={}, landmarks=None
            )
        return status

    def close(self) -> None:
        self.source.close()


class VideoInput(Input):
    """In real time it works in a thread of its own, on the newest frame, so that no other input waits."""

    def __init__(self, text: str, options: Options, person: SimulatedPerson) -> None:
        super().__init__(text, options, person)
        self._now_s: float | None = None
        self._readings: deque[Reading] = deque()
        self._failure: Exception | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._work, name=self.kind_name, daemon=True)

    def go_real_time(self) -> None:
        self._thread.start()

    def poll(self, now_s: float) -> Sequence[Reading]:
        if self._thread.ident is None:
            return super().poll(now_s)
        if self._failure:
            raise self._failure
        self._now_s = now_s
        return [self._readings.popleft() for _ in range(len(self._readings))]

    def _present_status(self) -> Status:
        return super()._present_status() if self._thread.ident is None else self._status

    def _work(self) -> None:
        try:
            while not self._closing:
                now_s = self._now_s
                if now_s is not None and (frames := self.source.read(now_s + self.offset_s)):
                    self._readings.extend(self._take(frames[-1:], now_s))
                    self._status = super()._present_status()
                else:
                    time.sleep(_FRAME_POLL_S)
        except Exception as error:
            self._failure = error

    def close(self) -> None:
        self._closing = True
        if self._thread.is_alive():
            self._thread.join()
        super().close()


def open_input(text: str, options: Options, person: SimulatedPerson) -> Input:
    video = kind_named(kind_and_place(text)[0]).video
    return (VideoInput if video else Input)(text, options, person)
