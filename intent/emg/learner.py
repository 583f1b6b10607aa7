"""Gathering an EMG calibration."""

import numpy as np

from intent.calibration.cues import Cues
from intent.emg.bars import Bars
from intent.emg.calibration import calibrate
from intent.emg.recording import Recording
from intent.emg.refresh import refreshed
from intent.errors import UserError
from intent.learning.model import Section
from intent.messages import Status
from intent.sources.source import EmgSource, Samples

MOST_VALUES = 60_000_000
"""Two hours of eight channels at 1 kHz, or four minutes of 64 at 4 kHz."""


class EmgLearner:
    def __init__(self, source: EmgSource, method: str | None, earlier: Section | None = None) -> None:
        self._source, self._method, self._earlier = source, method, earlier
        self._runs: list[Samples] = []
        self._count = 0
        self._bars = Bars(source.rate_hz)

    def push(self, item: Samples) -> None:
        self._count += item.values.size
        if self._count > MOST_VALUES:
            minutes = MOST_VALUES / len(self._source.channels) / self._source.rate_hz / 60
            raise UserError(
                f"{self._source.name} is too long to learn from. Use at most {minutes:.0f} minutes of it."
            )
        if len(item.time_s):
            self._runs.append(item)

    def status(self) -> Status:
        rate_hz = self._source.rate_hz
        levels = self._bars.levels(self._runs, self._count // len(self._source.channels))
        missing = np.isnan(levels)
        advice = self._runs[-1].advice if self._runs else ""
        if len(levels) and missing.all():
            return Status("emg", "lost", rate_hz, advice="no_signal")
        advice = advice or ("check_contact" if missing.any() else "")
        bars = tuple(np.nan_to_num(levels).tolist())
        return Status("emg", "degraded" if advice else "ok", rate_hz, advice=advice, levels=bars)

    def recording(self) -> Recording:
        return Recording(self._source.name, self._source.rate_hz, self._runs)

    def fit(self, cues: Cues) -> Section:
        if self._earlier:
            return refreshed(self._earlier, self.recording(), cues, self._source.channels)
        return calibrate(self.recording(), cues, self._source.channels, self._method)
