"""From EMG samples to readings, by whichever method a model was calibrated with."""

from itertools import groupby

import numpy as np

from intent.arrays import Floats
from intent.decoding import Reading
from intent.emg.direct import DirectReader
from intent.emg.features import features_for
from intent.emg.form import Form
from intent.emg.health import readable
from intent.emg.lesson import REST_CLASS
from intent.emg.methods import PROPORTIONAL, reader_for
from intent.emg.pattern import PatternReader
from intent.emg.proportional import Columns, ProportionalReader
from intent.emg.strength import Strength
from intent.emg.watch import WELL, Limits, Verdict, Watch
from intent.emg.windows import WINDOW_S, Windower, Windows, window_samples
from intent.hand.spellings import movement_named
from intent.learning.model import Section
from intent.messages import Prompt, Status
from intent.sources.source import Samples


class EmgDecoder:
    """A window that is in any doubt reads as rest, and teaches the method nothing."""

    def __init__(self, section: Section, rate_hz: float) -> None:
        self._section, self._rate_hz = section, rate_hz
        self._form = Form.read(section.arrays)
        self._features = features_for(self._form, rate_hz)
        self._windower = Windower(rate_hz, section.settings["channels"])
        self._watch = Watch(Limits.read(section.arrays), self._form)
        self._reader = reader_for(section.method, section.labels, section.arrays, rate_hz)
        strength = Strength.read(section.arrays)
        self._full_bar = max(float(np.hypot(strength.patterns, strength.noise).max()), 1.0)
        self._resting_values = None
        if section.method == PROPORTIONAL:
            at_rest = Columns.read(section.arrays).at_rest.tolist()
            self._resting_values = dict(zip(section.labels, at_rest, strict=True))
        self._verdict = WELL
        self._doubt, self._doubt_until_s = "", -np.inf
        self._newest: Floats | None = None
        self._rehearse()

    def _rehearse(self) -> None:
        """Decode one made-up window, so that a damaged model fails now and not in mid-exercise."""
        section = self._section
        window = np.zeros((1, section.settings["channels"], window_samples(self._rate_hz)))
        Watch(Limits.read(section.arrays), self._form).verdicts(window)
        reader = reader_for(section.method, section.labels, section.arrays, self._rate_hz)
        reader.read(Windows(np.zeros(1), self._form.prepared(window), True))

    def push(self, item: Samples) -> list[Reading]:
        if item.advice and len(item.time_s):
            self._doubt, self._doubt_until_s = item.advice, float(item.time_s[-1]) + WINDOW_S
        readings: list[Reading] = []
        for windows in self._windower.push(item.time_s, readable(item.values)):
            verdicts = self._watch.verdicts(windows.values)
            for index, time_s in enumerate(windows.time_s.tolist()):
                if time_s < self._doubt_until_s and verdicts[index] == WELL:
                    verdicts[index] = ("degraded", self._doubt)
            prepared = self._form.prepared(windows.values)
            start = 0
            for verdict, alike in groupby(verdicts):
                part = slice(start, start + len(list(alike)))
                first = (windows.first and start == 0) or self._verdict != WELL
                readings += self._read(Windows(windows.time_s[part], prepared[part], first), verdict)
                start, self._verdict = part.stop, verdict
            self._newest = prepared[-1:]
        return readings

    def _read(self, windows: Windows, verdict: Verdict) -> list[Reading]:
        if verdict == WELL:
            return self._reader.read(windows)
        label = None if self._resting_values else self._section.labels[REST_CLASS]
        return [
            Reading(time_s, verdict[0], label, values=self._resting_values)
            for time_s in windows.time_s.tolist()
        ]

    def prompt(self, prompt: Prompt) -> None:
        """EMG needs no re-zeroing, and a prompt is never evidence."""

    def status(self) -> Status:
        levels = np.empty(0) if self._newest is None else self._features.levels(self._newest)[0]
        bars = np.minimum(np.nan_to_num(levels) / self._full_bar, 1.0)
        signal, advice = self._verdict
        if (
            isinstance(self._reader, PatternReader | ProportionalReader)
            and self._reader.straightener.far_round
        ):
            advice = advice or "refresh"
        pair = self._reader.steering if isinstance(self._reader, DirectReader) else ()
        return Status(
            "emg",
            signal,
            self._rate_hz,
            self._section.method,
            advice=advice,
            levels=tuple(bars.tolist()),
            steering=tuple(movement_named(label) or label for label in pair),
        )
