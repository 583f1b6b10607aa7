"""A recording joined with its cues: what every method learns from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.emg.features import Features, features_for
from intent.emg.form import Form
from intent.emg.onsets import UNKNOWN, stretch_starts
from intent.emg.recording import Recording
from intent.emg.windows import Windows

REST_CLASS = 0
NEVER_HELD_OUT = -1
_MOST_EXAMPLES = 12_000


@dataclass(frozen=True)
class Targets:
    """Continuous cues. Each column runs from its value at rest to its value at full effort."""

    values: Floats
    """(windows, columns); NaN where unknown."""
    at_rest: Floats
    at_full: Floats

    @property
    def amounts(self) -> Floats:
        return np.clip((self.values - self.at_rest) / (self.at_full - self.at_rest), 0.0, 1.0)


@dataclass(frozen=True)
class Lesson:
    """Arrays have one entry for each of the recording's windows."""

    recording: Recording
    form: Form
    names: tuple[str, ...]
    """Of the classes; rest is first. With continuous cues, the others are the columns."""
    classes: Ints
    """Aligned with the muscles' onsets; `UNKNOWN` where nothing may be learnt."""
    repetitions: Ints
    levels: Floats
    """(windows, channels); NaN where the signal was faulty."""
    targets: Targets | None = None

    @property
    def everything(self) -> Bools:
        """The mask that holds no window out."""
        return np.ones(len(self.classes), bool)

    @cached_property
    def features(self) -> Features:
        return features_for(self.form, self.recording.rate_hz)

    @cached_property
    def since_onset_s(self) -> Floats:
        starts = stretch_starts(self.classes, self.recording.first)
        onsets = np.repeat(starts, np.diff(starts, append=len(self.classes)))
        return np.asarray((np.arange(len(self.classes)) - onsets) * self.recording.step_s)

    @cached_property
    def examples(self) -> Ints:
        """The windows worth describing in full: neighbours are nearly the same, so some are passed over."""
        usable = is_known(self.targets.values) if self.targets else self.classes != UNKNOWN
        stride = max(2, int(usable.sum()) // _MOST_EXAMPLES)
        own = [np.flatnonzero(usable & (self.classes == kind)) for kind in np.unique(self.classes)]
        return np.sort(np.concatenate([index[:: stride if len(index) > 50 * stride else 1] for index in own]))

    @cached_property
    def rows(self) -> Floats:
        """(examples, rows, channels)."""
        lots = self.recording.batches(self.examples)
        return np.concatenate([self.features.describe(self.windows(lot)).rows for lot in lots])

    def windows(self, index: Ints) -> Floats:
        return self.form.prepared(self.recording.cut(index))

    def stream(self, wanted: Bools) -> Iterator[tuple[Ints, Windows]]:
        """Yield the wanted windows with their indices, as a decoder would get them. They must be sound."""
        first = self.recording.first | ~np.roll(wanted, 1)
        index = np.flatnonzero(wanted)
        for run in np.split(index, np.flatnonzero(first[index])):
            for lot in self.recording.batches(run):
                yield lot, Windows(self.recording.time_s[lot], self.windows(lot), bool(first[lot[0]]))

    def of_class(self, kind: int, taught: Bools) -> Ints:
        return np.flatnonzero(taught & (self.classes == kind))

    def classified(self, taught: Bools) -> tuple[Floats, Ints]:
        """Return the rows and the classes of the examples that have one."""
        chosen = (taught & (self.classes != UNKNOWN))[self.examples]
        return self.rows[chosen], self.classes[self.examples][chosen]

    def with_form(self, form: Form) -> "Lesson":
        return replace(self, form=form, levels=measure_levels(self.recording, form))


def is_known(rows: Floats) -> Bools:
    return np.asarray(np.isfinite(rows).all(axis=1))


def measure_levels(recording: Recording, form: Form) -> Floats:
    """Return each window's level in each channel; NaN where a sample is missing or all have stopped."""
    features = features_for(form, recording.rate_hz)
    levels = []
    for lot in recording.batches(np.arange(len(recording))):
        windows = form.prepared(recording.cut(lot))
        swing = np.ptp(windows, axis=2).max(axis=1)
        sound = swing >= 0 if form.envelope else swing > 0
        levels.append(np.where(sound[:, None], features.levels(windows), np.nan))
    return np.concatenate(levels)
