"""A small neural network, with two hidden layers.

It is written in numpy because importing scikit-learn takes longer than training this does.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from intent.arrays import Floats
from intent.emg.stored import Stored

Singles = NDArray[np.float32]

BATCH = 256
_HIDDEN = (128, 64)
_LEARNING_RATE = 0.01
_WARM_UP_STEPS = 30
_WEIGHT_DECAY = 0.1
_INPUT_NOISE = 0.15
"""In standard deviations of each input."""


@dataclass(frozen=True)
class Network(Stored):
    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        hidden = np.maximum(inputs @ self.first + self.first_bias, 0.0)
        hidden = np.maximum(hidden @ self.second + self.second_bias, 0.0)
        return np.asarray(hidden @ self.last + self.last_bias)


def train_network(inputs: Floats, targets: Floats, steps: int, *, classify: bool) -> Network:
    """Fit shuffled (examples, inputs) by AdamW, with cross-entropy if `classify`, else least squares."""
    random = np.random.default_rng(0)
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    spread = np.where(spread > 1e-6, spread, np.inf)
    scaled, wanted = ((inputs - centre) / spread).astype(np.float32), targets.astype(np.float32)
    noise = _INPUT_NOISE * random.standard_normal((8 * BATCH, inputs.shape[1]), np.float32)
    parameters: list[Singles] = []
    for before, after in pairwise((inputs.shape[1], *_HIDDEN, targets.shape[1])):
        parameters += [
            random.standard_normal((before, after), np.float32) / before**0.5,
            np.zeros(after, np.float32),
        ]
    parameters[-2] *= 0.1
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]

    for step in range(steps):
        at, noise_at = random.integers(len(scaled) - BATCH + 1), random.integers(len(noise) - BATCH)
        batch = scaled[at : at + BATCH] + noise[noise_at : noise_at + BATCH]
        gradients = _gradients(parameters, batch, wanted[at : at + BATCH], classify)
        rate = _LEARNING_RATE * min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / steps)
        for parameter, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += max(0.01, 1 / (step + 1)) * (gradient * gradient - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-8) + _WEIGHT_DECAY * parameter)

    first, first_bias, *later = (each.astype(np.float64) for each in parameters)
    return Network(first / spread[:, None], first_bias - (centre / spread) @ first, *later)


def _gradients(parameters: list[Singles], batch: Singles, wanted: Singles, classify: bool) -> list[Singles]:
    weights, biases = parameters[::2], parameters[1::2]
    layers = [batch]
    for weight, bias in zip(weights[:-1], biases, strict=False):
        layers.append(np.maximum(layers[-1] @ weight + bias, 0))
    output = layers[-1] @ weights[-1] + biases[-1]
    if classify:
        output = np.exp(np.maximum(output - output.max(axis=1, keepdims=True), -20))
        output /= output.sum(axis=1, keepdims=True)
    error: Singles = (output - wanted) / np.float32(len(batch))
    gradients: list[Singles] = []
    for layer, weight in zip(layers[::-1], weights[::-1], strict=True):
        gradients = [layer.T @ error, error.sum(axis=0), *gradients]
        if layer is not batch:
            error = (error @ weight.T) * (layer > 0)
    return gradients
