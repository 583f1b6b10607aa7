"""Decoding each part of a lesson with a model that never saw it."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.emg.lesson import NEVER_HELD_OUT, Lesson, is_known
from intent.emg.methods import labels_for, learn, reader_for
from intent.emg.onsets import UNKNOWN

SETTLING_S = 0.3
"""After an onset, before decisions are scored."""
_NEARLY_ALL = 0.9
_LEAD_IN_S = 0.4
"""The decoder hears this much before each part, unscored, so that it meets each onset as it would live."""


@dataclass(frozen=True)
class HeldOut:
    """Arrays have one entry for each of the lesson's windows."""

    lesson: Lesson
    folds: Ints
    decisions: Ints
    """`UNKNOWN` where a window was not decoded."""
    activations: Floats
    """(windows, classes)."""
    values: Floats
    """(windows, columns) for continuous cues."""

    @property
    def steady(self) -> Bools:
        """The windows that are scored. A brief movement is scored whole."""
        decoded = self.folds != NEVER_HELD_OUT
        settled = decoded & (self.lesson.since_onset_s >= SETTLING_S)
        brief = decoded & ~np.isin(self.lesson.classes, self.lesson.classes[settled])
        return np.asarray(settled | brief)

    def confusion(self, among: Bools | None = None) -> Floats:
        """Return the share of each class (rows) that was taken for each (columns); zeros if it had none."""
        scored = self.steady if among is None else self.steady & among
        count = len(self.lesson.names)
        pairs = self.lesson.classes[scored] * count + self.decisions[scored]
        counts = np.bincount(pairs, minlength=count**2).reshape(count, count)
        return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))

    def accuracy(self, among: Bools | None = None) -> float:
        """Return the class-balanced share of right decisions."""
        confusion = self.confusion(among)
        return float(confusion.diagonal()[confusion.any(axis=1)].mean())

    def r2(self, truth: Floats) -> Floats:
        """Return each column's R²; 0 for one that never changes."""
        decoded = self.folds != NEVER_HELD_OUT
        variance = truth[decoded].var(axis=0)
        missed = ((self.values - truth)[decoded] ** 2).mean(axis=0)
        return np.asarray(1 - np.divide(missed, variance, out=np.ones_like(variance), where=variance > 0))


def repetition_count(lesson: Lesson) -> int:
    """Return how many times the least repeated movement was made."""
    return min(
        len(np.unique(lesson.repetitions[lesson.classes == kind])) for kind in range(1, len(lesson.names))
    )


def folds_of(lesson: Lesson, count: int) -> Ints:
    """Deal whole repetitions out to the folds. What was done only once is cut in time instead."""
    folds = np.full(len(lesson.classes), NEVER_HELD_OUT)
    if lesson.targets:
        known = np.flatnonzero(is_known(lesson.targets.values))
        # Blocks of ten seconds or so reach every movement even where each was done in a run of its own.
        blocks = count * max(1, round(len(known) * lesson.recording.step_s / 10 / count))
        folds[known] = np.arange(len(known)) * blocks // len(known) % count
        return folds
    for kind in range(len(lesson.names)):
        own = lesson.of_class(kind, lesson.repetitions != NEVER_HELD_OUT)
        dealt = np.unique(lesson.repetitions[own], return_inverse=True)[1] % count
        repeated = np.bincount(dealt, minlength=1).max() < _NEARLY_ALL * len(own)
        folds[own] = dealt if repeated else np.arange(len(own)) * count // max(len(own), 1)
    return folds


def hold_out(method: str, lesson: Lesson, count: int) -> HeldOut:
    folds, labels = folds_of(lesson, count), labels_for(method, lesson)
    number = {name: index for index, name in enumerate(lesson.names)}
    size = len(folds)
    result = HeldOut(
        lesson,
        folds,
        np.full(size, UNKNOWN),
        np.zeros((size, len(number))),
        np.zeros((size, len(number) - 1)),
    )
    sound = is_known(lesson.levels)
    lead_in = round(_LEAD_IN_S / lesson.recording.step_s)
    for fold in range(count):
        scored = folds == fold
        reader = reader_for(method, labels, learn(method, lesson, ~scored), lesson.recording.rate_hz)
        heard = np.convolve(scored, np.ones(lead_in + 1))[lead_in:] > 0
        for lot, windows in lesson.stream(heard & sound):
            for index, reading in zip(lot.tolist(), reader.read(windows), strict=True):
                if scored[index]:
                    result.decisions[index] = number.get(reading.label or "", 0)
                    for label, activation in reading.activations.items():
                        result.activations[index, number.get(label, 0)] = activation
                    if reading.values:
                        result.values[index] = list(reading.values.values())
    return result
