"""How hard a movement is being made."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats
from intent.emg.lesson import REST_CLASS, Lesson
from intent.emg.stored import Stored

CALIBRATED_EFFORT = 0.95
"""A comfortable effort all but completes the movement."""
_HELD_PERCENTILE = 60


@dataclass(frozen=True)
class Strength(Stored):
    noise: Floats
    """(channels,) the level at rest."""
    patterns: Floats
    """(classes, channels): the level above the noise at the calibration's effort. Zero if never seen."""

    def excess(self, levels: Floats) -> Floats:
        return np.sqrt(np.maximum(levels * levels - self.noise * self.noise, 0.0))

    @property
    def gauges(self) -> Floats:
        """(classes, channels), which times an excess gives each class's effort."""
        energy = (self.patterns**2).sum(axis=1, keepdims=True)
        return np.asarray(CALIBRATED_EFFORT * self.patterns / np.maximum(energy, 1e-6))


def learn_strength(lesson: Lesson, taught: Bools) -> Strength:
    own = [lesson.levels[lesson.of_class(kind, taught)] for kind in range(len(lesson.names))]
    usual = np.array([np.median(levels, axis=0) for levels in own if len(levels)])
    noise = usual[REST_CLASS]
    if np.median(usual.sum(axis=1)) < noise.sum():
        # The arm was held up, not relaxed, so this rest says nothing of the noise.
        noise = usual.min(axis=0) / 2
    strength = Strength(noise, np.zeros((len(lesson.names), len(noise))))
    for kind in range(1, len(lesson.names)):
        excess = strength.excess(own[kind])
        if excess.any():
            shape = excess.mean(axis=0)
            strength.patterns[kind] = (
                shape * np.percentile(excess @ shape, _HELD_PERCENTILE) / (shape @ shape)
            )
    return strength
