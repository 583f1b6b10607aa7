"""The simulated arm under an eight-channel armband.

Each movement recruits a synergy of muscles. Each muscle is coloured noise that spreads to the nearest
electrodes, and the electrodes add their own noise and mains hum.
"""

import math
from collections.abc import Sequence

import numpy as np

from intent.arrays import Floats
from intent.simulation.person import SINGLE_MOVEMENTS, SimulatedPerson
from intent.sources.source import Samples

RATE_HZ = 1000.0
CHANNELS = 8
MAINS_HZ = 50.0
FULL_EFFORT_UV = 220.0
NOISE_UV = 5.0
HUM_UV = 9.0
RESTING_TONE = 0.012
_BLOCK = 1000
_CO_CONTRACTION = 0.05

# Where each muscle lies around the forearm, in electrode spacings, and its depth from 0 to 1.
_MUSCLES = {
    "pronator": (0.0, 0.4),
    "radial_wrist_flexor": (0.7, 0.1),
    "index_flexor": (1.2, 0.5),
    "middle_flexor": (1.7, 0.3),
    "ring_flexor": (2.3, 0.4),
    "little_flexor": (2.8, 0.6),
    "ulnar_wrist_flexor": (3.1, 0.1),
    "elbow_extensor": (3.7, 0.3),
    "ulnar_wrist_extensor": (4.1, 0.1),
    "little_extensor": (4.5, 0.3),
    "ring_extensor": (4.9, 0.2),
    "middle_extensor": (5.3, 0.2),
    "index_extensor": (5.6, 0.6),
    "supinator": (5.9, 0.8),
    "thumb_extensor": (6.1, 0.5),
    "radial_wrist_extensor": (6.5, 0.1),
    "thumb_abductor": (6.9, 0.6),
    "elbow_flexor": (7.3, 0.1),
    "thumb_flexor": (7.7, 0.7),
}

# A synergy's main muscles, then after the bar those that steady it.
_SYNERGIES = {
    "open": "index_extensor middle_extensor ring_extensor little_extensor thumb_extensor | thumb_abductor",
    "close": "index_flexor middle_flexor ring_flexor little_flexor thumb_flexor | radial_wrist_extensor",
    "pinch": "index_flexor thumb_flexor | thumb_abductor ring_extensor",
    "key_grip": "thumb_flexor | index_flexor middle_flexor ring_flexor ulnar_wrist_extensor",
    "tripod": "index_flexor middle_flexor thumb_flexor | little_extensor",
    "point": "index_extensor middle_flexor ring_flexor | little_flexor thumb_flexor",
    "thumb_up": "thumb_extensor thumb_abductor | index_flexor middle_flexor ring_flexor little_flexor",
    "thumb_abduction": "thumb_abductor | ulnar_wrist_extensor",
    "thumb_adduction": "thumb_extensor thumb_flexor | ulnar_wrist_flexor",
    "thumb_rotation": "thumb_abductor thumb_flexor | middle_flexor",
    "thumb_flexion": "thumb_flexor",
    "thumb_extension": "thumb_extensor",
    "combo": "middle_flexor ring_flexor little_flexor",
    "wrist_flexion": "radial_wrist_flexor ulnar_wrist_flexor",
    "wrist_extension": "radial_wrist_extensor ulnar_wrist_extensor | middle_extensor",
    "radial_deviation": "radial_wrist_flexor radial_wrist_extensor | thumb_abductor",
    "ulnar_deviation": "ulnar_wrist_flexor ulnar_wrist_extensor",
    "pronation": "pronator | radial_wrist_flexor",
    "supination": "supinator | elbow_flexor",
    "elbow_flexion": "elbow_flexor | pronator",
    "elbow_extension": "elbow_extensor",
}


def _recruitment(movement: str) -> list[float]:
    one_finger = movement.replace("flexion", "flexor").replace("extension", "extensor")
    main, _, steadying = _SYNERGIES.get(movement, one_finger).partition("|")
    return [1.0 if name in main.split() else 0.45 if name in steadying.split() else 0.0 for name in _MUSCLES]


class SimulatedEmg:
    """An `EmgSource` that never ends. Its samples do not depend on how they are read."""

    name = "the simulated arm"
    live = False
    start_s = 0.0
    finished = False
    progress = 0.0
    rate_hz = RATE_HZ
    channels = tuple(f"ch{number + 1}" for number in range(CHANNELS))

    def __init__(self, person: SimulatedPerson) -> None:
        self._person = person
        anatomy = np.random.default_rng([person.seed, 2])
        place, depth = np.array(list(_MUSCLES.values())).T
        place = place + anatomy.uniform(0, CHANNELS) + anatomy.normal(0, 0.12, len(place))
        apart = (place[:, None] - np.arange(CHANNELS) + CHANNELS / 2) % CHANNELS - CHANNELS / 2
        spread = np.exp(-np.abs(apart) / (0.6 + 0.6 * depth[:, None]))
        self._pickup = (
            FULL_EFFORT_UV * spread * (1 - 0.6 * depth[:, None]) * anatomy.uniform(0.7, 1.3, CHANNELS)
        )
        recruited = np.array([_recruitment(movement) for movement in SINGLE_MOVEMENTS])
        self._synergies = (recruited + _CO_CONTRACTION) * anatomy.uniform(0.75, 1.25, recruited.shape)
        self._hum = HUM_UV * anatomy.uniform(0.3, 1.5, CHANNELS)

        # Tissue is a low-pass filter, so deeper muscles sound lower.
        ratio = np.fft.rfftfreq(_BLOCK, 1 / RATE_HZ)[:, None] / (110 - 50 * depth)
        colour = ratio / (1 + ratio**2)
        self._colour = colour / np.sqrt((colour**2).mean(axis=0))
        self._random = np.random.default_rng([person.seed, 3])
        self._next = 0
        self._firing, self._background = self._new_block()

    def _new_block(self) -> tuple[Floats, Floats]:
        white = self._random.standard_normal((_BLOCK, len(_MUSCLES)))
        firing = np.fft.irfft(np.fft.rfft(white, axis=0) * self._colour, axis=0)
        # No two contractions share the work among the muscles in quite the same way.
        firing *= self._random.lognormal(0, 0.08, len(_MUSCLES))
        hum = np.sin(2 * np.pi * MAINS_HZ * np.arange(_BLOCK) / RATE_HZ)[:, None] * self._hum
        return firing, hum + self._random.normal(0, NOISE_UV, (_BLOCK, CHANNELS))

    def read(self, until_s: float) -> Sequence[Samples]:
        end = self._next + _BLOCK if math.isinf(until_s) else math.floor(until_s * RATE_HZ + 1e-6) + 1
        runs = []
        while self._next < end:
            first = self._next % _BLOCK
            count = min(end - self._next, _BLOCK - first)
            rows = slice(first, first + count)
            time_s = np.arange(self._next, self._next + count) / RATE_HZ
            drive = RESTING_TONE + self._person.effort(time_s) @ self._synergies
            runs.append(Samples(time_s, (drive * self._firing[rows]) @ self._pickup + self._background[rows]))
            self._next += count
            if self._next % _BLOCK == 0:
                self._firing, self._background = self._new_block()
        return runs

    def cues(self) -> None:
        return None

    def close(self) -> None:
        pass
