"""Trades looks for speed when frames come too slowly, as they do on software GL."""

from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True, slots=True)
class Quality:
    samples: int
    """For each pixel, to smooth edges; 0 for none."""
    fine_mesh: bool
    scale: float
    """The 3D picture's size as a share of the window's. The HUD is always drawn at full size."""


LADDER = (
    Quality(4, True, 1.0),
    Quality(0, True, 1.0),
    Quality(0, False, 1.0),
    Quality(0, False, 0.7),
    Quality(0, False, 0.5),
)
BEST = LADDER[0]

SLOW_S = 0.026
"""Leaves the rules and the engine their part of a thirtieth of a second."""
QUICK_S = 0.018
_FRAMES_JUDGED = 9
_FIRST_PATIENCE = 10


class Governor:
    """Picks the quality from how long frames take to draw."""

    def __init__(self, software: bool) -> None:
        # Smoothing edges in software would take the cores that the engine needs.
        self._rung = self._best_rung = int(software)
        self._times_s: list[float] = []
        self._quick_runs = 0
        self._patience = _FIRST_PATIENCE
        self._has_climbed = False

    @property
    def quality(self) -> Quality:
        return LADDER[self._rung]

    def record(self, drawing_s: float) -> None:
        self._times_s.append(drawing_s)
        if len(self._times_s) < _FRAMES_JUDGED:
            return
        # The median ignores a lone slow frame, such as one that compiles a shader.
        usual_s = median(self._times_s)
        self._times_s.clear()
        self._quick_runs = self._quick_runs + 1 if usual_s < QUICK_S else 0
        if usual_s > SLOW_S and self._rung < len(LADDER) - 1:
            self._rung += 1
            # Each climb that fails makes the next one wait longer, so the picture does not keep changing.
            self._patience *= 4 if self._has_climbed else 1
            self._has_climbed = False
        elif self._quick_runs >= self._patience and self._rung > self._best_rung:
            self._rung -= 1
            self._quick_runs, self._has_climbed = 0, True
