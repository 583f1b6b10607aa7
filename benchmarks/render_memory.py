"""Memory over a simulated hour of play through every level, with a frame drawn for each second of it.

python benchmarks/render_memory.py
"""

import sys
from contextlib import closing
from itertools import chain, cycle, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import psutil

from game.exercises.level import builtin_levels
from game.render.headless import HeadlessView
from tests.game.exercises.playing import STEP_S
from tests.game.render.playthrough import scenes_of

TICKS_A_SECOND = round(1 / STEP_S)
SECONDS_A_LEVEL = 15
"""So that every level has been seen in the first ten minutes."""


def main() -> None:
    turns = (islice(scenes_of(level), SECONDS_A_LEVEL * TICKS_A_SECOND) for level in cycle(builtin_levels()))
    each_second = islice(chain.from_iterable(turns), 0, 3600 * TICKS_A_SECOND, TICKS_A_SECOND)
    with closing(HeadlessView((320, 180))) as view:
        for second, scene in enumerate(each_second, start=1):
            view.draw(scene)
            view.image()
            if second % 600 == 0:
                print(f"{second // 60} min: {psutil.Process().memory_info().rss / 1e6:.1f} MB", flush=True)


if __name__ == "__main__":
    main()
