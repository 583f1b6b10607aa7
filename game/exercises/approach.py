"""Steering to a target under velocity control and staying there: what the TAC and Fitts tests share."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Self, TypeVar

from pydantic import model_validator

from game.exercises.attempt import Attempt, Hand, Posture
from game.exercises.level import Level
from game.exercises.phantom import Phantom
from game.exercises.results import Outcome
from game.scene import Limb
from intent.hand.movements import CHANGE_DEG, OPPOSITE, parts_of, pose_of
from intent.messages import ControlMode

Point = Sequence[float]

SPAN_DEG = {movement: float(abs(change).max()) for movement, change in CHANGE_DEG.items()}
"""How far each movement turns the joint that it turns most. Distances are in these degrees."""
ROUNDING_S = 1e-6


def pairs_in(movements: Iterable[str]) -> list[tuple[str, str]]:
    """Return the pairs of opposites that are both present, each in the order given."""
    listed = list(dict.fromkeys(movements))
    return [
        (first, OPPOSITE[first])
        for index, first in enumerate(listed)
        if OPPOSITE.get(first) in listed[index:]
    ]


def check_paired(level: Level) -> None:
    for movement in level.single_movements:
        if OPPOSITE.get(movement) not in level.single_movements:
            advice = f"Add {OPPOSITE[movement]}." if movement in OPPOSITE else "Take it out."
            raise ValueError(f"movements: {movement} needs its opposite, to come back with. {advice}")


class PairedLevel(Level):
    @model_validator(mode="after")
    def _movements_come_in_pairs(self) -> Self:
        check_paired(self)
        return self


class Approach:
    """Measures one path toward a target. Completion time leaves out the hold, as is usual."""

    def __init__(
        self, target: Point, is_inside: Callable[[Point], bool], hold_s: float, limit_s: float
    ) -> None:
        self._is_inside, self._hold_s, self._limit_s = is_inside, hold_s, limit_s
        self._at: Point = [0.0] * len(target)
        self._path = self._held_s = 0.0
        self._overshoots = 0
        self.inside = False

    @property
    def hold(self) -> float:
        return min(self._held_s / self._hold_s, 1.0)

    def move_to(self, point: Point, step_s: float, elapsed_s: float) -> Outcome | None:
        self._path += math.dist(self._at, point)
        was_inside, self.inside, self._at = self.inside, self._is_inside(point), point
        self._overshoots += was_inside and not self.inside
        self._held_s = self._held_s + step_s if was_inside and self.inside else 0.0
        measures = {"overshoots": float(self._overshoots)}
        if self._held_s >= self._hold_s - ROUNDING_S:
            measures["completion_time_s"] = elapsed_s - self._held_s
            measures["path_efficiency_percent"] = 100 * math.hypot(*point) / self._path
            return Outcome(True, 1.0, measures)
        return Outcome(False, 0.0, measures) if elapsed_s >= self._limit_s - ROUNDING_S else None


AnyPairedLevel = TypeVar("AnyPairedLevel", bound=PairedLevel)


class VelocityTest(Attempt[AnyPairedLevel]):
    standard_test = True

    @classmethod
    def reachable(
        cls, level: Level, available: frozenset[str], phantom: Phantom, distance_deg: float
    ) -> tuple[str, ...]:
        """Return the movements that go that far. The others, such as opening the hand, serve to come back."""
        return tuple(
            movement
            for movement in level.movements
            if all(
                {part, OPPOSITE[part]} <= available
                and SPAN_DEG[part] * phantom.range_of(part) >= distance_deg
                for part in parts_of(movement)
            )
        )

    @property
    def control_mode(self) -> ControlMode:
        return "velocity"

    def aim_at(self, distance_deg: float) -> Point:
        self.pairs = pairs_in(self.turn.in_play)
        self.target = {part: distance_deg / SPAN_DEG[part] for part in parts_of(self.task.movement)}
        return self.point_of(self.target)

    def point_of(self, posture: Posture) -> Point:
        """Return the degrees along each pair, positive toward its first movement."""
        return [
            posture.get(first, 0.0) * SPAN_DEG[first] - posture.get(second, 0.0) * SPAN_DEG[second]
            for first, second in self.pairs
        ]

    def limb(self, hand: Hand) -> Limb:
        """Draw only the pairs under test: a stray movement would stay, with no opposite to undo it."""
        posture = {movement: hand.posture.get(movement, 0.0) for pair in self.pairs for movement in pair}
        return Limb(self.turn.phantom.as_felt(pose_of(posture)))
