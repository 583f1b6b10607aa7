"""The default method for labelled movements: a hidden Markov model over linear discriminant states."""

import numpy as np

from intent.arrays import Floats, Ints
from intent.decoding import Reading
from intent.emg.drift import Drift
from intent.emg.features import features_for
from intent.emg.form import Form
from intent.emg.history import History, inputs_from
from intent.emg.lesson import REST_CLASS
from intent.emg.network import Network
from intent.emg.pattern_learning import MEMORIES_S, States
from intent.emg.ring import Straightener
from intent.emg.stored import Arrays
from intent.emg.strength import Strength
from intent.emg.windows import Windows, step_samples

_TEMPER = 0.15
"""Windows overlap and are not Gaussian, so their likelihoods claim far more than they know."""
_TEMPER_BESIDE_NETWORK = 0.02
_NETWORK_WEIGHT = 0.4
_MOST_EVIDENCE = 3.0
"""Nats from one window, so that no single one can change the movement."""
_FAINT_EFFORT = 0.25
_FAINT_HANDICAP = 2.0
_HANDICAP_AN_EFFORT = 20.0
"""Nats against faint states. Where a recorded movement would be this loud, it is the likelier reading."""
_CHANGE_CHANCE = 0.02
_REST_GATE = 0.05
"""No movement can lead with less effort than this."""


def _transitions(classes: Ints) -> Floats:
    same = classes[:, None] == classes
    siblings = same.sum(axis=1)
    staying = 0.8 * np.eye(len(classes)) + 0.2 * same / siblings
    return np.asarray((1 - _CHANGE_CHANCE) * staying + _CHANGE_CHANCE / (classes.max() + 1) / siblings)


class PatternReader:
    def __init__(self, labels: tuple[str, ...], arrays: Arrays, rate_hz: float) -> None:
        form, states = Form.read(arrays), States.read(arrays)
        self._labels, self._states = labels, states
        self._features = features_for(form, rate_hz)
        self.straightener = Straightener(arrays, form)
        self._strength = Strength.read(arrays)
        self._gauges = self._strength.gauges
        self._drift = Drift(states)
        self._network = Network.read(arrays) if form.envelope else None
        self._history = History(MEMORIES_S, step_samples(rate_hz) / rate_hz)
        self._faint = states.faint.astype(float)
        self._gates = np.where(states.classes == REST_CLASS, -np.inf, _REST_GATE)
        self._transitions = _transitions(states.classes)
        self._members = np.eye(len(labels))[:, states.classes]
        self._unknowing = self._belief = 1 / (self._members.sum(axis=1) * len(labels))[states.classes]

    def read(self, windows: Windows) -> list[Reading]:
        if windows.first:
            self._belief = self._unknowing
            self._history.restart()
        described = self._features.describe(windows.values)
        return [
            self._step(time_s, *self.straightener.straightened(described, index))
            for index, time_s in enumerate(windows.time_s.tolist())
        ]

    def _step(self, time_s: float, rows: Floats, levels: Floats) -> Reading:
        classes = self._states.classes
        point = rows.ravel() @ self._states.whitening
        efforts = self._gauges @ self._strength.excess(levels)
        if self._network:
            course = self._network(inputs_from(self._history.update(levels)))
            scores = _TEMPER_BESIDE_NETWORK * self._drift.fits(point) + _NETWORK_WEIGHT * course[classes]
        else:
            loudness = min(max(max(efforts.tolist()) - _FAINT_EFFORT, 0.0), 1.0)
            handicap = _FAINT_HANDICAP + _HANDICAP_AN_EFFORT * loudness
            scores = _TEMPER * self._drift.fits(point) - handicap * self._faint
        scores[efforts[classes] < self._gates] = -np.inf
        nearest = int(scores.argmax())
        belief = (self._belief @ self._transitions) * np.exp(
            np.maximum(scores - scores[nearest], -_MOST_EVIDENCE)
        )
        self._belief = belief / belief.sum()
        chances = self._members @ self._belief
        leader = int(chances.argmax())
        chance, effort = min(1.0, float(chances[leader])), float(efforts[leader])
        self._drift.follow(point, nearest, leader, chance, effort)
        label = self._labels[leader]
        return Reading(time_s, "ok", label, chance, {} if leader == REST_CLASS else {label: min(1.0, effort)})
