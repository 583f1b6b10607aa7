"""Decoding by synergies: NNLS activations, a Gaussian mixture for each class, and accumulated evidence."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from intent.arrays import Bools, Floats, Ints
from intent.decoding import Reading
from intent.emg.envelopes import Envelopes
from intent.emg.features import features_for
from intent.emg.form import Form
from intent.emg.lesson import REST_CLASS, Lesson, is_known
from intent.emg.onsets import UNKNOWN
from intent.emg.ring import turning
from intent.emg.stored import Arrays, Stored
from intent.emg.strength import Strength
from intent.emg.synergies import Synergies, extract
from intent.emg.windows import Windows

_COMPONENTS = 3
_LEAST_VARIANCE = 2e-4
"""An activation is often exactly zero, which would collapse a Gaussian."""
_PEAK_PERCENTILE = 99.5
_DECIDED = 0.5
"""The share of the accumulated evidence at which a movement is made."""
_ONSET_EVIDENCE = 1.5
_CHANGE_EVIDENCE = 3.0
"""Windows' worth of certainty in a rival, after which the old evidence is dropped."""
_SLACK = 0.1


@dataclass(frozen=True)
class Mixtures(Stored):
    classes: Ints
    """(components,)."""
    means: Floats
    whitenings: Floats
    """(components, synergies, synergies)."""
    log_weights: Floats

    def chances(self, activations: Floats) -> Floats:
        """Return each class's probability."""
        apart = (activations - self.means)[:, None] @ self.whitenings
        fits = self.log_weights - 0.5 * (apart * apart).sum(axis=(1, 2))
        likelihoods = np.bincount(self.classes, np.exp(fits - fits.max()))
        return np.asarray(likelihoods / likelihoods.sum())


def learn_synergy(lesson: Lesson, taught: Bools) -> Arrays:
    filters = Envelopes(lesson.form, lesson.recording.rate_hz)
    envelopes = np.zeros_like(lesson.levels)
    for index, windows in lesson.stream(is_known(lesson.levels)):
        envelopes[index] = filters(windows)
    chosen = lesson.examples[(taught & (lesson.classes != UNKNOWN))[lesson.examples]]
    envelopes, classes = envelopes[chosen], lesson.classes[chosen]
    peaks = np.maximum(np.percentile(envelopes, _PEAK_PERCENTILE, axis=0), 1.0)
    envelopes /= peaks
    moving = classes != REST_CLASS
    weights, vaf = extract(envelopes[moving], classes[moving])
    activations = np.array([nnls(weights.T, envelope)[0] for envelope in envelopes])
    own = [activations[classes == kind] for kind in range(len(lesson.names))]
    use = np.array([each.mean(axis=0) for each in own])
    return {**Synergies(weights, peaks, vaf, use).arrays(), **_mixtures(own).arrays()}


def _mixtures(activations_by_class: list[Floats]) -> Mixtures:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    components = []
    for kind, activations in enumerate(activations_by_class):
        mixture = GaussianMixture(
            min(_COMPONENTS, len(activations)), reg_covar=_LEAST_VARIANCE, random_state=0
        )
        with warnings.catch_warnings():
            # A rest that is exactly flat has fewer distinct points than components, which does no harm.
            warnings.simplefilter("ignore", ConvergenceWarning)
            mixture.fit(activations)
        for weight, mean, whitening in zip(
            mixture.weights_, mixture.means_, mixture.precisions_cholesky_, strict=True
        ):
            components.append((kind, mean, whitening, np.log(weight) + np.log(whitening.diagonal()).sum()))
    return Mixtures(*map(np.array, zip(*components, strict=True)))


class Evidence:
    """Sums each class's probability from the onset, and decides as soon as one holds most of the sum.

    A plain sum would take as long to overturn as it took to build. So each rival also has a CUSUM of its
    lead, and when one grows large the person has changed their mind, and the sum starts again from there.
    """

    def __init__(self, classes: int) -> None:
        self._sums, self._leads = np.zeros(classes), np.zeros(classes)
        self._decision = REST_CLASS

    def add(self, chances: Floats) -> tuple[int, float]:
        """Return the decision and its share of the evidence."""
        self._sums += chances
        leader = int(self._sums.argmax())
        self._leads = np.maximum(self._leads + chances - chances[leader] - _SLACK, 0.0)
        if self._leads.max() > (_ONSET_EVIDENCE if leader == REST_CLASS else _CHANGE_EVIDENCE):
            self._sums, self._leads = self._leads, np.zeros_like(self._leads)
        shares = self._sums / self._sums.sum()
        if shares.max() > _DECIDED:
            self._decision = int(shares.argmax())
        return self._decision, float(shares[self._decision])


class SynergyReader:
    def __init__(self, labels: tuple[str, ...], arrays: Arrays, rate_hz: float) -> None:
        form = Form.read(arrays)
        self._labels = labels
        self._envelopes, self._features = Envelopes(form, rate_hz), features_for(form, rate_hz)
        self._undoing = turning(len(form.gains), -form.turn)
        self._synergies, self._mixtures = Synergies.read(arrays), Mixtures.read(arrays)
        self._strength = Strength.read(arrays)
        self._gauges = self._strength.gauges
        self._evidence = Evidence(len(labels))

    def read(self, windows: Windows) -> list[Reading]:
        if windows.first:
            self._evidence = Evidence(len(self._labels))
        envelopes = self._envelopes(windows) / self._synergies.peaks
        levels = self._features.levels(windows.values)
        return [self._step(*each) for each in zip(windows.time_s.tolist(), envelopes, levels, strict=True)]

    def _step(self, time_s: float, envelope: Floats, levels: Floats) -> Reading:
        activations = nnls(self._synergies.weights.T, envelope)[0]
        decision, share = self._evidence.add(self._mixtures.chances(activations))
        label = self._labels[decision]
        effort = float(
            self._gauges[decision] @ self._strength.excess(np.maximum(levels @ self._undoing, 0.0))
        )
        return Reading(
            time_s, "ok", label, share, {} if decision == REST_CLASS else {label: min(1.0, effort)}
        )
