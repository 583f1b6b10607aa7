"""The recent past of each channel's level, as a network's inputs.

An envelope says little in one window, but the course of a contraction says which finger it is.
"""

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.emg.lesson import REST_CLASS, Lesson, is_known
from intent.emg.network import BATCH

_CONTACT_SPREAD = 0.22
_EFFORT_SPREAD = 0.18
"""Both are of the logarithm of a gain."""
_EXAMPLES_A_STEP = 50
_STEPS = (300, 1200)


class History:
    """Running means of the levels, each forgetting at its own pace."""

    def __init__(self, memories_s: tuple[float, ...], step_s: float) -> None:
        self._paces = np.array([1.0, *(min(1.0, step_s / memory_s) for memory_s in memories_s)])[:, None]
        self._means: Floats | None = None

    def restart(self) -> None:
        self._means = None

    def update(self, levels: Floats) -> Floats:
        """Return (1 + memories, channels): the levels now, then their means."""
        means = levels if self._means is None else self._means
        updated: Floats = means + self._paces * (levels - means)
        self._means = updated
        return updated


def inputs_from(means: Floats) -> Floats:
    """Flatten (..., memories, channels) two ways: logarithms show the pattern, roots the effort."""
    both = np.concatenate((np.log(means + 1), np.sqrt(means)), axis=-1)
    return both.reshape(*means.shape[:-2], -1)


def histories(lesson: Lesson, memories_s: tuple[float, ...]) -> Floats:
    """Return (examples, 1 + memories, channels), as a decoder would have had them."""
    history = History(memories_s, lesson.recording.step_s)
    means = np.zeros((len(lesson.levels), 1 + len(memories_s), lesson.levels.shape[1]))
    sound = is_known(lesson.levels)
    for index, (first, is_sound) in enumerate(
        zip(lesson.recording.first.tolist(), sound.tolist(), strict=True)
    ):
        if first or not is_sound:
            history.restart()
        if is_sound:
            means[index] = history.update(lesson.levels[index])
    return means[lesson.examples]


def training_steps(lesson: Lesson, taught: Bools) -> int:
    """One step for each half second of signal."""
    return int(np.clip(2 * taught.sum() * lesson.recording.step_s, *_STEPS))


def drawn(lesson: Lesson, taught: Bools, balance: float, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Draw positions in `lesson.examples`, and for each the (1, channels) gains of another day.

    At a `balance` of 0 classes come as often as they were recorded; at 1, all equally often.
    """
    _, own, counts = np.unique(lesson.classes[lesson.examples], return_inverse=True, return_counts=True)
    chance = taught[lesson.examples] * counts[own].astype(float) ** -balance
    count = BATCH + _EXAMPLES_A_STEP * training_steps(lesson, taught)
    contact = random.normal(0, _CONTACT_SPREAD, (count, 1, lesson.levels.shape[1]))
    effort = random.normal(0, _EFFORT_SPREAD, (count, 1, 1))
    return random.choice(len(chance), count, p=chance / chance.sum()), np.exp(contact + effort)


def resting_histories(lesson: Lesson, taught: Bools) -> Ints:
    """Return the positions in `lesson.examples` that show rest."""
    return np.flatnonzero((taught & (lesson.classes == REST_CLASS))[lesson.examples])
