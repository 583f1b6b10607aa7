"""The default method for continuous cues: a network regresses every column at once."""

from dataclasses import dataclass

import numpy as np

from intent.arrays import Bools, Floats
from intent.decoding import Reading
from intent.emg.features import features_for
from intent.emg.form import Form
from intent.emg.history import History, drawn, histories, inputs_from, training_steps
from intent.emg.lesson import REST_CLASS, Lesson, Targets
from intent.emg.network import Network, train_network
from intent.emg.ring import Straightener
from intent.emg.stored import Arrays, Stored
from intent.emg.windows import Windows, step_samples

_MEMORIES_S = (0.15, 0.4, 1.0, 2.5)
_MOST_ROW_INPUTS = 256
_HELD_SHARE = 0.25
_PACE = 0.4
"""The share of each new estimate that is taken; the rest is the last one."""
_DEAD_ZONE = 0.06


@dataclass(frozen=True)
class Columns(Stored):
    """Each cue column's scale, in its own unit."""

    centre: Floats
    spread: Floats
    at_rest: Floats
    at_full: Floats
    quiet: Floats
    """(channels,) the rest gate: with no level above its own, nothing moves."""
    rows: int
    """How many rows of features the network sees beside the levels."""


def learn_proportional(lesson: Lesson, taught: Bools, targets: Targets) -> Arrays:
    random = np.random.default_rng(0)
    chosen, gains = drawn(lesson, taught, 0.3, random)
    means = histories(lesson, _MEMORIES_S)[chosen]
    # Cues seldom stand still for long, so without made-up holds a bent finger would fade or wander.
    held = np.flatnonzero(random.random(len(chosen)) < _HELD_SHARE)
    means[held, 2:] += np.minimum(random.uniform(0.3, 1.5, (len(held), 1, 1)), 1) * (
        means[held, 1:2] - means[held, 2:]
    )
    values = targets.values[lesson.examples][chosen]
    rows = 0 if lesson.form.envelope else min(lesson.rows.shape[1], _MOST_ROW_INPUTS // lesson.rows.shape[2])
    seen = lesson.rows[:, :rows][chosen] + lesson.features.gain_rows[:rows, None] * np.log(gains)
    inputs = np.hstack([inputs_from(means * gains), seen.reshape(len(seen), -1)])
    resting = lesson.levels[lesson.classes == REST_CLASS]
    columns = Columns(
        values.mean(axis=0),
        values.std(axis=0),
        targets.at_rest,
        targets.at_full,
        np.percentile(resting, 90, axis=0),
        rows,
    )
    scaled = (values - columns.centre) / np.where(columns.spread > 0, columns.spread, 1.0)
    network = train_network(inputs, scaled, training_steps(lesson, taught), classify=False)
    return {**columns.arrays(), **network.arrays()}


class ProportionalReader:
    def __init__(self, labels: tuple[str, ...], arrays: Arrays, rate_hz: float) -> None:
        form = Form.read(arrays)
        self._labels = labels
        self._features = features_for(form, rate_hz)
        self.straightener = Straightener(arrays, form)
        self._history = History(_MEMORIES_S, step_samples(rate_hz) / rate_hz)
        self._network, self._columns = Network.read(arrays), Columns.read(arrays)
        self._values: Floats | None = None

    def read(self, windows: Windows) -> list[Reading]:
        if windows.first:
            self._values = None
            self._history.restart()
        described = self._features.describe(windows.values)
        return [
            self._step(time_s, *self.straightener.straightened(described, index))
            for index, time_s in enumerate(windows.time_s.tolist())
        ]

    def _step(self, time_s: float, rows: Floats, levels: Floats) -> Reading:
        columns = self._columns
        inputs = np.concatenate((inputs_from(self._history.update(levels)), rows[: columns.rows].ravel()))
        values = columns.centre + columns.spread * self._network(inputs)
        if self._values is not None:
            values = self._values + _PACE * (values - self._values)
        self._values = values
        activations: dict[str, float] = {}
        if (levels > columns.quiet).any():
            amounts = (values - columns.at_rest) / (columns.at_full - columns.at_rest)
            # Twice the slope from the dead zone's edge meets the true amount again, with no jump.
            amounts = np.minimum(np.minimum(amounts, 2 * (amounts - _DEAD_ZONE)), 1.0)
            activations = {
                name: each for name, each in zip(self._labels, amounts.tolist(), strict=True) if each > 0
            }
        return Reading(
            time_s,
            "ok",
            activations=activations,
            values=dict(zip(self._labels, values.tolist(), strict=True)),
        )
