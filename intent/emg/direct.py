"""Direct control, as in a conventional myoelectric arm.

One site drives one movement. Two sites drive a pair, and tensing both moves on to the next pair.
"""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.decoding import Reading
from intent.emg.features import features_for
from intent.emg.form import Form
from intent.emg.lesson import REST_CLASS, Lesson
from intent.emg.ring import turning
from intent.emg.stored import Arrays, Stored
from intent.emg.strength import CALIBRATED_EFFORT, Strength, learn_strength
from intent.emg.windows import Windows
from intent.hand.movements import PAIRS
from intent.hand.spellings import movement_named

SECOND_JOINT = ("pronation", "supination")
"""What two sites switch to when only one pair was calibrated."""
_THRESHOLDS = (0.08, 0.4)
_RELEASE = 0.7
"""Of the threshold: a movement stops lower than it starts, so that it does not chatter."""
_BOTH_TENSE = 0.3
_START_WINDOWS = 3
"""The wait for the other site, in case a co-contraction is on its way."""
_SWITCH_WINDOWS = 4
_DISTINCT_SITES = 0.1
"""The least squared sine of the angle between two sites' patterns."""


@dataclass(frozen=True)
class Sites(Stored):
    sources: Ints
    """(sites,) the class that each site was calibrated by."""
    joints: Ints
    """(joints, sites): the label that each site drives."""
    thresholds: Floats


def _unmixing(patterns: Floats) -> Floats:
    """Return (sites, channels), which takes each site's cross-talk out of the other's effort."""
    return np.asarray(CALIBRATED_EFFORT * np.linalg.pinv(patterns, rcond=1e-3).T)


def _distinctness(patterns: Floats) -> float:
    gram = patterns @ patterns.T
    return float(np.linalg.det(gram) / max(gram.diagonal().prod(), 1e-12))


def pairs_among(labels: tuple[str, ...]) -> list[tuple[int, int]]:
    """Return the opposite movements, as indices, with the hand's pair first."""
    index = {movement_named(label): number for number, label in enumerate(labels)}
    return [(index[one], index[other]) for one, other in PAIRS if one in index and other in index]


def direct_labels(lesson: Lesson) -> tuple[str, ...]:
    """Return the lesson's labels, with a second joint if two sites would have none to switch to."""
    named = {movement_named(name) for name in lesson.names}
    lone = len(pairs_among(lesson.names)) == 1 and named.isdisjoint(SECOND_JOINT)
    two_sites = len(_sources(lesson)) == 2
    return (*lesson.names, *SECOND_JOINT) if lone and two_sites else lesson.names


def _sources(lesson: Lesson) -> list[int]:
    """Choose the first opposite pair whose patterns differ, else any two that do, else one clear movement."""
    strength = learn_strength(lesson, lesson.everything)
    patterns, movements = strength.patterns, range(1, len(lesson.names))
    loudness = np.linalg.norm(patterns, axis=1)
    clear = loudness > max(np.linalg.norm(strength.noise), 0.2 * loudness.max())
    others = sorted(
        ((one, other) for one in movements for other in movements if one < other),
        key=lambda pair: -_distinctness(patterns[list(pair)]),
    )
    for pair in map(list, pairs_among(lesson.names) + others):
        if clear[pair].all() and _distinctness(patterns[pair]) > _DISTINCT_SITES:
            return pair
    closing = [kind for kind in movements if clear[kind] and movement_named(lesson.names[kind]) == "close"]
    return closing[:1] or [1 + int(loudness[1:].argmax())]


def learn_direct(lesson: Lesson, taught: Bools) -> Arrays:
    sources = _sources(lesson)
    pairs = [list(pair) for pair in pairs_among(direct_labels(lesson))] if len(sources) == 2 else []
    joints = [sources, *(pair for pair in pairs if not set(pair) & set(sources))]
    strength = learn_strength(lesson, taught)
    resting = strength.excess(lesson.levels[lesson.of_class(REST_CLASS, taught)])
    restless = np.percentile(resting @ _unmixing(strength.patterns[sources]).T, 85, axis=0)
    return Sites(np.array(sources), np.array(joints), np.clip(2 * restless, *_THRESHOLDS)).arrays()


class DirectReader:
    def __init__(self, labels: tuple[str, ...], arrays: Arrays, rate_hz: float) -> None:
        form, sites = Form.read(arrays), Sites.read(arrays)
        self._features = features_for(form, rate_hz)
        self._undoing = turning(len(form.gains), -form.turn)
        self._strength = Strength.read(arrays)
        self._unmixing = _unmixing(self._strength.patterns[sites.sources])
        self._thresholds = sites.thresholds
        self._rest = labels[REST_CLASS]
        self._joints = [tuple(labels[kind] for kind in joint) for joint in sites.joints.tolist()]
        self._joint = self._active_for = self._both_for = 0
        self._switched = False

    @property
    def steering(self) -> tuple[str, ...]:
        """The labels that the sites drive now, if they can be switched."""
        return self._joints[self._joint] if len(self._joints) > 1 else ()

    def read(self, windows: Windows) -> list[Reading]:
        if windows.first:
            self._active_for = self._both_for = 0
        levels = self._features.levels(windows.values)
        return [
            self._step(time_s, self._unmixing @ self._strength.excess(np.maximum(level @ self._undoing, 0.0)))
            for time_s, level in zip(windows.time_s.tolist(), levels, strict=True)
        ]

    def _step(self, time_s: float, efforts: Floats) -> Reading:
        site = int(efforts.argmax())
        strongest, weakest = float(efforts[site]), float(efforts.min()) if len(efforts) > 1 else 0.0
        active = strongest > self._thresholds[site] * (_RELEASE if self._active_for else 1.0)
        self._active_for = self._active_for + 1 if active else 0
        self._both_for = self._both_for + 1 if weakest > max(_BOTH_TENSE, 0.5 * strongest) else 0
        if not active:
            self._switched = False
        elif self._both_for == _SWITCH_WINDOWS and not self._switched:
            # Nothing moves until both sites have let go, as one always does so before the other.
            self._joint, self._switched = (self._joint + 1) % len(self._joints), True
        if self._switched or self._active_for < _START_WINDOWS or weakest > 0.5 * strongest:
            return Reading(time_s, "ok", self._rest, 1.0)
        label = self._joints[self._joint][site]
        return Reading(time_s, "ok", label, 1 - max(weakest, 0.0) / strongest, {label: min(1.0, strongest)})
