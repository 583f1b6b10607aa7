"""Every level played by the simulated arm, through the EMG decoder, and what its rules cost in a frame.

    python benchmarks/game_levels.py

The scores are simulated: they show that each level can be won, and say nothing about patients.
"""

import time
from functools import cache
from statistics import median

from game.exercises.level import builtin_levels, exercise_named
from game.exercises.run import LevelRun
from game.play.loop import run_hurried
from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated


class TimedRun(LevelRun):
    def __init__(self, level, movements):
        super().__init__(level, movements)
        self.frames_s = []

    def update(self, tick):
        began_s = time.thread_time()
        effects = super().update(tick)
        self.scene()
        self.frames_s.append(time.thread_time() - began_s)
        return effects


@cache
def simulated_arm(movements):
    return Setup(("sim",), calibrate_simulated(Setup(("sim",)), sorted(movements)))


def main():
    print(f"{'level':18} completed  score  seconds  rules and scene, ms a frame: median, longest")
    for level in builtin_levels():
        if exercise_named(level.exercise).from_recording:
            continue
        with Engine(simulated_arm(frozenset(level.movements))) as engine:
            run = TimedRun(level, engine.movements)
            run_hurried(run, engine)
        result = run.result
        print(
            f"{level.name:18} {result.completed:3} of {result.trials:2} {result.score:6.0f} "
            f"{result.active_s:8.0f}  {1000 * median(run.frames_s):5.2f} {1000 * max(run.frames_s):6.1f}"
        )


if __name__ == "__main__":
    main()
