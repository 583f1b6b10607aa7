"""Learning the default method's states: a few kinds of rest, and each movement at several efforts."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.emg.history import drawn, histories, inputs_from, resting_histories, training_steps
from intent.emg.lesson import REST_CLASS, Lesson
from intent.emg.network import Network, train_network
from intent.emg.scatter import class_means, clusters, loosened, within_classes
from intent.emg.stored import Arrays, Stored

MEMORIES_S = (0.1, 0.3, 1.0)
_KINDS_OF_REST = 4
_FAINT_SHARES = (0.27, 0.13)
_FAINT_WINDOWS = 40
_FAINT_ABOVE_REST = 2.7
"""A faint effort is learnt only where some channel is this many times louder than a restless rest."""
_WEAKENED_SHARE = 0.1
_OTHER_PAST_SHARE = 0.1


@dataclass(frozen=True)
class States(Stored):
    whitening: Floats
    """(features, features): after it, every state is a unit sphere."""
    means: Floats
    """(states, features), whitened."""
    classes: Ints
    faint: Bools
    """The state was made by weakening the calibration's signal, not recorded."""


def learn_pattern(lesson: Lesson, taught: Bools) -> Arrays:
    rows, classes = lesson.classified(taught)
    within = loosened(
        within_classes(rows, classes),
        lesson.features.gain_rows,
        shrinkage=0.012,
        effort_spread=0.25,
        contact_spread=0.06,
    )
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    resting = rows[classes == REST_CLASS]
    # Rest is not one thing: the arm lies slack, holds a posture, or is still letting go.
    rests = class_means(resting, clusters(resting[:, 0], _KINDS_OF_REST))
    states = [(mean, REST_CLASS, False) for mean in rests]
    for kind in range(1, len(lesson.names)):
        mean = rows[classes == kind].mean(axis=0)
        states += [
            (mean, kind, False),
            *((mean + change, kind, True) for change in _fadings(lesson, taught, kind)),
        ]
    means, owners, faint = map(np.array, zip(*states, strict=True))
    arrays = States(whitening, means.reshape(len(means), -1) @ whitening, owners, faint).arrays()
    network = _learn_course(lesson, taught).arrays() if lesson.form.envelope else {}
    return {**arrays, **network}


def _fadings(lesson: Lesson, taught: Bools, kind: int) -> list[Floats]:
    """Return how a movement's rows change as its effort falls, for as long as it stands clear of rest."""
    resting = lesson.of_class(REST_CLASS, taught)
    restless = np.percentile(lesson.levels[resting], 75, axis=0) + 1
    slack = resting[lesson.levels[resting].sum(axis=1).argsort()[: (len(resting) + 1) // 2]]
    own, quiet = (
        lesson.windows(index[np.linspace(0, len(index) - 1, _FAINT_WINDOWS, dtype=int)])
        for index in (lesson.of_class(kind, taught), slack)
    )
    full = lesson.features.describe(own).rows.mean(axis=0)
    changes = []
    for share in _FAINT_SHARES:
        rows, levels = lesson.features.describe(lesson.features.weakened(own, quiet, share))
        if not (np.median(levels, axis=0) > _FAINT_ABOVE_REST * restless).any():
            break
        changes.append(rows.mean(axis=0) - full)
    return changes


def _learn_course(lesson: Lesson, taught: Bools) -> Network:
    """Teach a network each movement's course in time, also when it is faint or follows another."""
    random = np.random.default_rng(0)
    past = histories(lesson, MEMORIES_S)
    chosen, gains = drawn(lesson, taught, 0.55, random)
    classes, means = lesson.classes[lesson.examples][chosen], past[chosen]

    weak = np.flatnonzero((random.random(len(chosen)) < _WEAKENED_SHARE) & (classes != REST_CLASS))
    share = _FAINT_SHARES[-1] ** random.random((len(weak), 1, 1))
    quiet = past[random.choice(resting_histories(lesson, taught), len(weak))]
    means[weak] = share * means[weak] + (1 - share) * quiet

    sudden = np.flatnonzero(random.random(len(chosen)) < _OTHER_PAST_SHARE)
    remembered = np.exp(-random.uniform(0.2, 0.8, (len(sudden), 1)) / np.array(MEMORIES_S))[:, :, None]
    means[sudden, 1:] += remembered * (past[random.choice(chosen, len(sudden)), 1:] - means[sudden, 1:])

    one_hot = np.eye(len(lesson.names))[classes]
    return train_network(inputs_from(means * gains), one_hot, training_steps(lesson, taught), classify=True)
