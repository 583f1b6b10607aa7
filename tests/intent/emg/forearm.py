"""A made-up forearm whose every property a test can set, apart from the product's own simulation."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

from intent.calibration.cues import Amounts, Labels
from intent.emg.decoder import EmgDecoder
from intent.emg.learner import EmgLearner
from intent.sources.source import Samples

# Where each movement's muscles lie, as a share of the way round the arm, and how strong they are.
MUSCLES = {
    "close": [(0.05, 1.0), (0.2, 0.6)],
    "open": [(0.55, 0.9), (0.8, 0.3)],
    "wrist_flexion": [(0.3, 1.2)],
    "wrist_extension": [(0.72, 1.0), (0.42, 0.45)],
    "pronation": [(0.92, 0.7)],
    "supination": [(0.45, 0.6), (0.1, 0.25)],
}
FOUR = tuple(MUSCLES)[:4]
FINGERS = {"index_flexion": [(0.1, 1.0)], "middle_flexion": [(0.4, 1.0)], "ring_flexion": [(0.7, 1.0)]}
LOUDNESS = 100.0


@dataclass
class Forearm:
    channels: int = 8
    rate_hz: float = 200.0
    noise: float = 2.0
    envelope: bool = False
    mains_hz: float = 0.0
    turn: float = 0.0
    """Shares of the way round."""
    gains: float | np.ndarray = 1.0
    muscles: dict = field(default_factory=lambda: MUSCLES)
    seed: int = 0

    def signal(self, efforts):
        """Return (samples, channels), given each movement's effort at each sample."""
        random = np.random.default_rng(self.seed)
        count = len(next(iter(efforts.values())))
        places = np.arange(self.channels) / self.channels + self.turn
        values = self.noise * random.standard_normal((count, self.channels))
        for movement, effort in efforts.items():
            for place, strength in self.muscles.get(movement, []):
                apart = (places - place + 0.5) % 1 - 0.5
                pickup = LOUDNESS * strength * (0.05 + np.exp(-((apart / 0.14) ** 2)))
                firing = random.standard_normal((count, 1)) + 0.6 * random.standard_normal(values.shape)
                values += effort[:, None] * firing * pickup
        if self.envelope:
            width = round(0.08 * self.rate_hz)
            padded = np.abs(np.vstack([values[:width], values])).cumsum(axis=0)
            values = 40 + (padded[width:] - padded[:-width]) / width
        if self.mains_hz:
            hum = np.sin(2 * np.pi * self.mains_hz * np.arange(count) / self.rate_hz + 1)
            values += 60 * hum[:, None] * random.uniform(0.5, 1.5, self.channels)
        return values * self.gains

    def perform(self, steps, late_s=0.0):
        """Follow (label, seconds[, effort]) steps. Return the samples and the prompts."""
        starts_s = np.cumsum([0.0] + [step[1] for step in steps])
        time_s = np.arange(round(starts_s[-1] * self.rate_hz)) / self.rate_hz
        efforts = {"rest": np.zeros(len(time_s))}
        for start_s, (label, length_s, *effort) in zip(starts_s, steps, strict=False):
            during = (time_s >= start_s + late_s) & (time_s < start_s + length_s + late_s)
            for part in label.split("+"):
                efforts.setdefault(part, np.zeros(len(time_s)))[during] = effort[0] if effort else 1.0
        labels = Labels(starts_s[:-1], np.array([step[0] for step in steps]))
        return Samples(time_s, self.signal(efforts)), labels

    def source(self):
        names = tuple(f"ch{number + 1}" for number in range(self.channels))
        return SimpleNamespace(name="arm.csv", rate_hz=self.rate_hz, channels=names)

    def learn(self, samples, cues, method=None, earlier=None):
        learner = EmgLearner(self.source(), method, earlier)
        learner.push(samples)
        return learner.fit(cues)

    def calibrate(self, movements=FOUR, method=None, late_s=0.25):
        return self.learn(*self.perform(rounds(movements), late_s), method)

    def decode(self, section, steps):
        """Return the readings from the second half of each step."""
        samples, _ = self.perform(steps)
        return by_step(EmgDecoder(section, self.rate_hz).push(samples), steps)

    def share_right(self, section, steps):
        decoded = self.decode(section, steps)
        return np.mean([share(readings, step[0]) for step, readings in zip(steps, decoded, strict=True)])


def rounds(movements=FOUR, count=3, hold_s=2.0, rest_s=1.5, effort=1.0):
    return [step for name in movements * count for step in (("rest", rest_s), (name, hold_s, effort))]


def wiggle(arm, length_s, late_s=0.0):
    """Move three fingers at once, each at its own pace. Return the samples and the amounts asked."""
    time_s = np.arange(round(length_s * arm.rate_hz)) / arm.rate_hz

    def amounts(at_s):
        return np.clip(0.2 + np.sin(np.outer(at_s, [1.1, 1.57, 0.83]) + arm.seed), 0, 1)

    efforts = dict(zip(FINGERS, amounts(time_s - late_s).T, strict=True))
    return Samples(time_s, arm.signal(efforts)), Amounts(time_s, tuple(FINGERS), amounts(time_s))


def by_step(readings, steps):
    ends_s = np.cumsum([step[1] for step in steps])
    return [
        [reading for reading in readings if end_s - step[1] / 2 <= reading.time_s < end_s]
        for step, end_s in zip(steps, ends_s, strict=True)
    ]


def share(readings, label):
    return np.mean([reading.label == label for reading in readings])


def mean_effort(readings, label):
    return np.mean([reading.activations.get(label, 0.0) for reading in readings])


def write_csv(path, samples, labels=None):
    header = ["time_s", *(f"ch{number + 1}" for number in range(samples.values.shape[1]))]
    cells = np.column_stack([samples.time_s, samples.values]).round(4).astype(str)
    if labels:
        header, cells = [*header, "label"], np.column_stack([cells, labels.at(samples.time_s)])
    path.write_text("\n".join(map(",".join, [header, *cells.tolist()])), encoding="utf-8")
    return path
