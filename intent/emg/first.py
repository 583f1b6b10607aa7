"""Covariance features, a linear discriminant and a forward HMM."""

import numpy as np

from intent.arrays import Floats
from intent.calibration.cues import Cues, Labels
from intent.calibration.signal_check import SignalCheck
from intent.decoding import Reading
from intent.emg.windows import WINDOW_S, Windower
from intent.errors import UserError
from intent.hand.spellings import movement_named
from intent.learning.model import Section
from intent.messages import Prompt, Status
from intent.sources.source import Samples


def _basis(length: int) -> Floats:
    phase = np.pi * (np.arange(length) + 0.5) / length
    basis = np.cos(np.outer(phase, np.arange(4, min(length, 180)))) * np.sqrt(2) / length
    if length > 80:
        angle = np.outer(np.arange(length) / length * WINDOW_S, [50, 60]) * 2 * np.pi
        hum = np.linalg.qr(np.hstack([np.sin(angle), np.cos(angle)]))[0]
        basis -= hum @ (hum.T @ basis)
    return np.asarray(basis)


def _features(spectra: Floats, floor: float) -> Floats:
    covariance = spectra @ spectra.transpose(0, 2, 1)
    powers, axes = np.linalg.eigh(covariance)
    logarithm = (axes * np.log(np.abs(powers) + floor)[:, None]) @ axes.transpose(0, 2, 1)
    rows, columns = np.triu_indices(spectra.shape[1])
    return np.ascontiguousarray(logarithm[:, rows, columns])


class EmgLearner:
    def __init__(self, rate_hz: float, channels: int) -> None:
        self._rate_hz, self._channels = rate_hz, channels
        self._pushed: list[Samples] = []

    def push(self, item: Samples) -> None:
        self._pushed.append(item)

    def status(self) -> Status:
        return Status("emg", "ok", self._rate_hz)

    def fit(self, cues: Cues) -> Section:
        if not isinstance(cues, Labels):
            raise UserError("EMG needs labels to learn from.")
        time_s = np.concatenate([item.time_s for item in self._pushed])
        values = np.nan_to_num(np.concatenate([item.values for item in self._pushed]))
        batches = list(Windower(self._rate_hz, self._channels).push(time_s, values))
        basis = _basis(batches[0].values.shape[2])
        spectra = np.concatenate([batch.values @ basis for batch in batches])
        time_s = np.concatenate([batch.time_s for batch in batches])
        labels = np.where(cues.at(time_s) == cues.at(time_s - 0.7), cues.at(time_s), "")
        names = [name for name in cues.names if (labels == name).any()]
        power = (spectra**2).sum(2)
        named = [name for name in names if movement_named(name) == "rest"]
        rest = named[0] if named else min(names, key=lambda name: power[labels == name].mean())
        names = [rest, *(name for name in names if name != rest)]
        quiet = spectra[labels == rest]
        noise = np.median(power[labels == rest], 0)
        floor = float(noise.mean()) * 1e-2 + 1e-30
        groups, owners = [_features(quiet, floor)], [0]
        for index, name in enumerate(names[1:], 1):
            own = spectra[labels == name]
            for gain in (1.0, 0.5, 0.25, 0.13):
                mixed = gain * own + np.sqrt(1 - gain**2) * np.resize(quiet, own.shape)
                groups.append(_features(mixed, floor))
                owners.append(index)
        means = np.array([group.mean(0) for group in groups])
        within = np.mean([np.atleast_2d(np.cov(group.T)) for group in groups], axis=0)
        within += 0.05 * np.trace(within) / len(within) * np.eye(len(within))
        weights = np.linalg.solve(within, means.T)
        excess = np.sqrt(np.maximum(power - noise, 0))
        templates = np.array([excess[labels == name].mean(0) for name in names])
        arrays = {
            "weights": weights,
            "bias": -0.5 * (means * weights.T).sum(1),
            "owners": np.array(owners),
            "noise": noise,
            "templates": templates / (templates**2).sum(1, keepdims=True),
        }
        settings = {"rate_hz": self._rate_hz, "channels": self._channels, "floor": floor}
        return Section("pattern", tuple(names), settings, arrays, SignalCheck(tuple(names[1:])))


class EmgDecoder:
    def __init__(self, section: Section, rate_hz: float) -> None:
        self._section, self._rate_hz = section, rate_hz
        self._windower = Windower(rate_hz, section.settings["channels"])
        self._basis = _basis(round(WINDOW_S * rate_hz))
        self._belief = np.ones(len(section.arrays["owners"]))

    def push(self, item: Samples) -> list[Reading]:
        arrays, readings = self._section.arrays, []
        for batch in self._windower.push(item.time_s, np.nan_to_num(item.values)):
            spectra = batch.values @ self._basis
            features = _features(spectra, self._section.settings["floor"])
            excess = np.sqrt(np.maximum((spectra**2).sum(2) - arrays["noise"], 0))
            for time_s, row, level in zip(batch.time_s.tolist(), features, excess, strict=True):
                score = row @ arrays["weights"] + arrays["bias"]
                belief = (self._belief + 0.002) * np.exp(np.maximum(0.2 * (score - score.max()), -2.5))
                self._belief = belief / belief.sum()
                chances = np.bincount(arrays["owners"], self._belief)
                best = int(chances.argmax())
                label = self._section.labels[best]
                effort = {label: min(1.0, 0.75 * float(level @ arrays["templates"][best]))} if best else {}
                readings.append(Reading(time_s, "ok", label, float(chances[best]), effort))
        return readings

    def prompt(self, prompt: Prompt) -> None:
        """Prompts are never evidence."""

    def status(self) -> Status:
        return Status("emg", "ok", self._rate_hz, self._section.method)
