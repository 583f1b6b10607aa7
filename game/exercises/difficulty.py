"""Difficulty that follows the patient's success."""

from game.exercises.level import EASIEST, HARDEST, AdaptiveLevel
from game.exercises.results import DifficultyReached

# A weighted up-down staircase settles where the steps cancel: at down / (up + down), or 75%, success.
STEP_UP = 0.5
STEP_DOWN = 1.5


class Difficulty:
    def __init__(self, level: AdaptiveLevel) -> None:
        self._lowest, self._highest = level.difficulty_lowest, level.difficulty_highest
        self.value = level.difficulty_start
        self.change(0)
        self._start = self.value
        self._reached_highest = False
        self._at_lowest: list[bool] = []

    @property
    def hardness(self) -> float:
        """0 at the easiest that any level can be, 1 at the hardest."""
        return (self.value - EASIEST) / (HARDEST - EASIEST)

    def change(self, steps: float) -> None:
        self.value = float(min(max(self.value + steps, self._lowest), self._highest))

    def learn(self, played_at: float, completed: bool) -> None:
        self._reached_highest |= completed and played_at == self._highest
        if played_at == self._lowest:
            self._at_lowest.append(completed)
        self.change(STEP_UP if completed else -STEP_DOWN)

    def reached(self) -> DifficultyReached:
        return DifficultyReached(
            self._start, self.value, self._reached_highest, len(self._at_lowest), sum(self._at_lowest)
        )
