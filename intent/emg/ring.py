"""Finding, with no labels, how far an armband has been turned."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.emg.features import Described
from intent.emg.form import Form
from intent.emg.lesson import REST_CLASS, Lesson
from intent.emg.scatter import class_means, clusters, loosened, within_classes
from intent.emg.stored import Arrays, Stored

_RING_CHANNELS = range(6, 17)
_NEIGHBOURS_ALIKE = 0.1
"""How much better neighbours must correlate than channels further apart."""
_TURNS = np.arange(-10, 11) / 32
"""Shares of the way round. Beyond these, a flexor would be taken for an extensor."""
_HEARD_EVERY = 4
"""Windows. Those between overlap too much to add evidence."""
_MOST_EVIDENCE = 20.0
"""Nats from one movement, however long or often it is made."""
_PACE = 0.08
_MEMORY = 0.999
"""For a movement that is not being made."""
_RELUCTANCE = 2.0
_RELUCTANCE_A_SPACING = 5.0
"""Both in nats."""
_POSTURES = 12
_FAINT = 0.4
"""Of the usual effort."""
_FAR_ROUND = 0.24


def turning(channels: int, turn: float) -> Floats:
    """Return the matrix that shifts a row round the ring by `turn` spacings, whole or not."""
    if turn == 0:
        return np.eye(channels)
    phase = np.exp(-2j * np.pi * np.arange(channels // 2 + 1) * turn / channels)
    return np.fft.irfft(np.fft.rfft(np.eye(channels)) * phase, channels)


def is_ring(levels: Floats) -> bool:
    """Tell from (windows, channels) whether each lies beside the next, and the last beside the first."""
    channels = levels.shape[1]
    if channels not in _RING_CHANNELS or not levels.std(axis=0).all():
        return False
    loudness = np.log(levels + 1)
    loudness = (loudness - loudness.mean(axis=0)) / loudness.std(axis=0)
    shape = loudness - loudness.mean(axis=1, keepdims=True)
    if not shape.std(axis=0).all():
        return False
    alike = np.corrcoef(shape.T)
    apart = [np.roll(alike, -distance, axis=1).diagonal() for distance in range(1, channels // 2 + 1)]
    distant = float(np.mean(apart[1:]))
    return bool(apart[0].mean() > distant + _NEIGHBOURS_ALIKE and apart[0][-1] > np.mean(apart[-1]))


@dataclass(frozen=True)
class Ring(Stored):
    means: Floats
    """(classes, rows, channels), rest first."""
    precision: Floats
    """Of flattened rows; the same at every whole turn."""
    faint: float
    """Below this sum of levels, noise shapes the features more than the turn does."""

    def discriminant(self, turns: Floats) -> tuple[Floats, Floats]:
        """Return (turns × classes, features) weights and their offsets, which give log-likelihoods."""
        turned = np.array([self.means @ turning(self.means.shape[2], turn) for turn in turns])
        flat = turned.reshape(-1, len(self.precision))
        weights = flat @ self.precision
        return weights, -0.5 * (weights * flat).sum(axis=1)


def learn_ring(lesson: Lesson, taught: Bools) -> Arrays:
    """Return nothing unless the channels look like an armband's."""
    rows, classes = _postures(lesson, taught) if lesson.targets else lesson.classified(taught)
    moving = lesson.levels[taught & (lesson.classes > REST_CLASS)]
    if len(np.unique(classes)) < 3 or REST_CLASS not in classes or not is_ring(moving):
        return {}
    _, count, channels = rows.shape
    within = within_classes(rows, classes).reshape(count, channels, count, channels)
    circular = np.mean([np.roll(within, (turn, turn), axis=(1, 3)) for turn in range(channels)], axis=0)
    flat = circular.reshape(count * channels, -1)
    loose = loosened(flat, lesson.features.gain_rows, shrinkage=0.1, effort_spread=0.5, contact_spread=0.15)
    faint = _FAINT * float(np.median(moving.sum(axis=1)))
    return Ring(class_means(rows, classes), np.linalg.inv(loose).astype(float), faint).arrays()


def _postures(lesson: Lesson, taught: Bools) -> tuple[Floats, Ints]:
    """Fingers that move together have no classes, so their usual postures stand in."""
    chosen = taught[lesson.examples]
    rows, moving = lesson.rows[chosen], lesson.classes[lesson.examples][chosen] != REST_CLASS
    classes = np.zeros(len(rows), np.int64)
    if moving.any():
        classes[moving] = 1 + clusters(rows[moving, 0], _POSTURES)
    return rows, classes


class Straightener:
    """Keeps a running fit for each turn of the armband, and undoes the best.

    One movement, turned, can look like another, so repeating it proves little. Each movement therefore keeps
    a bounded running mean of its own, and a large turn needs several to agree.
    """

    def __init__(self, arrays: Arrays, form: Form) -> None:
        channels = len(form.gains)
        ring = Ring.read(arrays) if Ring.is_in(arrays) else None
        further = _TURNS * channels if ring else np.zeros(1)
        self._turns = form.turn + further
        self._undoings = [turning(channels, -turn) for turn in self._turns]
        self._discriminant = ring.discriminant(self._turns) if ring else None
        self._faint = ring.faint if ring else 0.0
        self._far_round = np.abs(further) > _FAR_ROUND * channels
        self._prior = -_RELUCTANCE * (further != 0) - _RELUCTANCE_A_SPACING * np.abs(further)
        self._evidence = np.zeros((len(ring.means) - 1 if ring else 0, len(further)))
        self._best = self._home = len(further) // 2
        self._count = 0

    @property
    def far_round(self) -> bool:
        """The armband is near the end of what can be undone with no labels."""
        return bool(self._far_round[self._best])

    def straightened(self, described: Described, index: int) -> tuple[Floats, Floats]:
        """Hear one window, and return its rows and levels as they would have been at the calibration."""
        rows, levels = described.rows[index], described.levels[index]
        self._count += 1
        if self._discriminant and self._count % _HEARD_EVERY == 0 and levels.sum() > self._faint:
            weights, offsets = self._discriminant
            fits = (weights @ rows.ravel() + offsets).reshape(len(self._turns), -1)
            if fits.argmax() % fits.shape[1] != REST_CLASS:
                best = fits.max(axis=1)
                self._evidence *= _MEMORY
                own = self._evidence[fits[self._home, 1:].argmax()]
                own += _PACE * (np.maximum(best - best.max(), -_MOST_EVIDENCE) - own)
                self._best = int((self._evidence.sum(axis=0) + self._prior).argmax())
        if self._turns[self._best] == 0:
            return rows, levels
        undoing = self._undoings[self._best]
        return rows @ undoing, np.maximum(levels @ undoing, 0.0)
