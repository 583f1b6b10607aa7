"""One effort for each movement, from several inputs that each have their own error and lag.

An average is steadier than any one input, but as late as they are on average. So the quickest input gives the
changes, and the average, weighted by one over each calibrated error squared, gives the level.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from intent.arrays import Floats
from intent.engine.estimates import MOVING_ABOVE, Estimate, Interpreter
from intent.engine.posture import share_after
from intent.hand.joints import JOINTS
from intent.hand.movements import CHANGE_DEG

LEVELLING_S = 0.5
"""How slowly the average corrects the quickest input. It is long beside any difference in lag."""
_FORESIGHT = 0.3
"""The quickest input's lead over the average shows where a movement is going. This share of it is added."""
_LEAD_MEMORY_S = 60.0
_AGREEMENT_MEMORY_S = 5.0
_AGREES_BELOW = 0.05
"""The share of their energy by which a degraded input may differ from a sound one, and still count."""
_NEGLIGIBLE = 0.01

Efforts = Mapping[str, float]


@dataclass(eq=False)
class Witness:
    """What fusion keeps about one input."""

    interpreter: Interpreter
    intact_side: bool = False
    estimate: Estimate | None = None
    heard_s: float = -math.inf
    lead: float = 0.0
    """Above 0 if it has lately moved ahead of the others."""
    disagreement: float = 0.0
    energy: float = 0.0
    joints: Floats = field(init=False)
    """1 for each joint that its movements turn."""

    def __post_init__(self) -> None:
        changes = [CHANGE_DEG[movement] for movement in self.interpreter.working if movement in CHANGE_DEG]
        self.joints = np.any([np.zeros(len(JOINTS)), *changes], axis=0).astype(np.float64)


Voice = tuple[Witness, Estimate]


def _average(voices: Sequence[Voice], movements: Sequence[str]) -> dict[str, float]:
    """Return the weighted mean of each movement that any of these inputs knows."""
    means = {}
    for movement in movements:
        total = weighted = 0.0
        for witness, estimate in voices:
            weight = witness.interpreter.precision(movement, estimate)
            total += weight
            weighted += weight * estimate.efforts.get(movement, 0.0)
        if total:
            means[movement] = weighted / total
    return means


def _shared(voice: Voice, means: Efforts) -> list[tuple[str, float]]:
    """Return the input's effort for each of these movements that it knows."""
    witness, estimate = voice
    known = (movement for movement in means if witness.interpreter.precision(movement, estimate))
    return [(movement, estimate.efforts.get(movement, 0.0)) for movement in known]


def _agrees(voice: Voice, sound: Efforts, elapsed_s: float) -> bool:
    witness, kept = voice[0], 1.0 - share_after(elapsed_s, _AGREEMENT_MEMORY_S)
    pairs = [(own, sound[movement]) for movement, own in _shared(voice, sound)]
    witness.disagreement = kept * witness.disagreement + elapsed_s * sum((a - b) ** 2 for a, b in pairs)
    witness.energy = kept * witness.energy + elapsed_s * sum(a * a + b * b for a, b in pairs)
    contradicts = any(not own and other > MOVING_ABOVE for own, other in pairs)
    return not contradicts and witness.disagreement < _AGREES_BELOW * witness.energy


class Blend:
    def __init__(self) -> None:
        self.trusted: Sequence[Voice] = ()
        """The inputs that counted in the last result."""
        self._means: Efforts = {}
        self._corrections: Efforts = {}
        self._quickest: Witness | None = None

    def efforts(self, voices: Sequence[Voice], elapsed_s: float) -> Efforts:
        if len(voices) < 2:
            self.trusted, self._corrections = voices, {}
            return voices[0][1].efforts if voices else {}
        heard = (movement for _, estimate in voices for movement in estimate.efforts)
        movements = list(dict.fromkeys((*heard, *self._corrections)))
        sound = [voice for voice in voices if voice[1].reading.signal == "ok"] or voices
        means = _average(sound, movements)
        agreeing = [_agrees(voice, means, elapsed_s) for voice in voices]
        self.trusted = voices
        if len(sound) < len(voices):
            self.trusted = [
                voice
                for voice, agrees in zip(voices, agreeing, strict=True)
                if agrees or voice[1].reading.signal == "ok"
            ]
            # A movement that only a doubtful input knows is still better played than dropped.
            means = _average(voices, movements) | _average(self.trusted, movements)
        self._time_the_inputs(means, elapsed_s)
        return self._quickened(means, elapsed_s)

    def _time_the_inputs(self, means: Efforts, elapsed_s: float) -> None:
        """An input that is early stands above the mean while that rises, and below it while it falls."""
        for voice in self.trusted:
            ahead = sum(
                (own - means[movement]) * (means[movement] - self._means.get(movement, 0.0))
                for movement, own in _shared(voice, means)
            )
            voice[0].lead += ahead - voice[0].lead * share_after(elapsed_s, _LEAD_MEMORY_S)
        self._means = means

    def _quickened(self, means: Efforts, elapsed_s: float) -> Efforts:
        quickest = max(self.trusted, key=lambda voice: voice[0].lead)
        if quickest[0] is not self._quickest:
            self._quickest, self._corrections = quickest[0], {}
        share = share_after(elapsed_s, LEVELLING_S)
        efforts, corrections = dict(means), {}
        for movement, own in _shared(quickest, means):
            was = self._corrections.get(movement, 0.0)
            correction = was + (means[movement] - own - was) * share
            if abs(correction) > _NEGLIGIBLE or means[movement]:
                corrections[movement] = correction
            if means[movement]:  # When every input is at rest, so is the hand.
                levelled = own + correction
                efforts[movement] = min(levelled + _FORESIGHT * (levelled - means[movement]), 1.0)
        self._corrections = corrections
        return {movement: effort for movement, effort in efforts.items() if effort > 0}
