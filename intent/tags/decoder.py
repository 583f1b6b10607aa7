"""Frames in, readings out, by whichever method the model was calibrated with."""

import math
from typing import Protocol

import numpy as np

from intent.arrays import Floats
from intent.decoding import Reading
from intent.errors import UserError
from intent.learning.model import Section
from intent.learning.regression import Regression
from intent.messages import Prompt, Signal, Status
from intent.sources.source import Frame
from intent.tags.lens import Lens, lens_from_json
from intent.tags.skin_model import SkinModel
from intent.tags.skin_reader import SkinReader
from intent.tags.take import corners_of
from intent.tags.targets import Scale
from intent.tags.watcher import Watcher

RELAXING_S = 1.5
"""How long after being told to relax a hand is taken to have done so."""
_ENOUGH_SEEN = 0.75


class Reader(Protocol):
    @property
    def advice(self) -> str: ...

    def read(self, time_s: float, corners: Floats, resting: bool) -> Floats | None: ...


def reader_for(section: Section, lens: Lens) -> Reader:
    tags, movements = len(section.settings["ids"]), len(section.settings["scale"]["names"])
    if "weights" not in section.arrays:
        return SkinReader(SkinModel.from_arrays(section.arrays, tags, movements), lens)
    from intent.tags.paper import PaperReader  # scipy.signal is slow to import.

    return PaperReader(
        Regression.from_arrays(section.arrays), tags, lens, float(section.settings["period_s"])
    )


class TagDecoder:
    """A recording at another picture size is refused; a live camera is `lost` until it is set back."""

    def __init__(self, section: Section, name: str, live: bool) -> None:
        self._section, self._name, self._live = section, name, live
        self._ids = tuple(map(int, section.settings["ids"]))
        self._lens = lens_from_json(section.settings["lens"])
        self._scale = Scale.from_json(section.settings["scale"])
        played = ~np.isin(self._scale.names, section.check.weak)
        self._least, self._most = np.array(self._scale.least) * played, 1.0 * played
        self._watcher = Watcher(frozenset(self._ids))
        self._reader = reader_for(section, self._lens)
        self._signal: Signal = "lost"
        self._advice = self._watcher.advice
        self._told_to_rest = False
        self._working_s = -math.inf

    def prompt(self, prompt: Prompt) -> None:
        self._told_to_rest = prompt.resting

    def status(self) -> Status:
        return self._watcher.status(self._signal, self._advice, self._section.method)

    def push(self, item: Frame) -> list[Reading]:
        if item.file is not None:
            raise UserError(f"Tags are read from a camera or a video, and {self._name} is not one.")
        self._watcher.look(item)
        if not self._told_to_rest or math.isinf(self._working_s):
            self._working_s = item.time_s
        amounts = self._read(item.time_s)
        if amounts is None:
            self._signal = "lost"
            return [Reading(item.time_s, "lost")]
        doubtful = self._advice or len(self._watcher.tags) < _ENOUGH_SEEN * len(self._ids)
        self._signal = "degraded" if doubtful else "ok"
        amounts = np.minimum(np.maximum(amounts, self._least), self._most)
        activations, values = self._scale.activations(amounts), self._scale.values(amounts)
        return [Reading(item.time_s, self._signal, activations=activations, values=values)]

    def _read(self, time_s: float) -> Floats | None:
        watcher, lens = self._watcher, self._lens
        if watcher.size and watcher.size != (lens.width, lens.height):
            if not self._live:
                raise UserError(
                    f"{self._name} is {watcher.size[0]}×{watcher.size[1]}, but the model was calibrated at a "
                    f"resolution of {lens.width}×{lens.height}. Record at that size, or calibrate again."
                )
            self._advice = "picture_changed"
            return None
        self._advice = watcher.advice
        if not watcher.usable:
            return None
        resting = time_s - self._working_s > RELAXING_S
        amounts = self._reader.read(time_s, corners_of(watcher.tags, self._ids), resting)
        self._advice = self._reader.advice or watcher.advice
        return amounts
