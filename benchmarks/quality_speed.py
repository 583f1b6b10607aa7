"""CPU time of a study of 2,520 clusterings beside a scikit-learn loop, and of scoring one repetition."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.cluster import KMeans

from game.scoring.comparison import compare_groups
from game.scoring.distance_from_chance import DRAWS
from game.scoring.group_features import six_features
from game.scoring.repetition import judge_repetition, prepare_references
from game.scoring.smooth_model import minimum_jerk
from game.scoring.trial import Measurement, Trial
from intent.hand.joints import JOINTS

TASKS, ANGLES, TRIALS_EACH, ROUNDS = 9, 14, 3, 3
RANDOM = np.random.default_rng(0)


def reach(person: int, task: int, joints: int, duration_s: float = 4.0, rate_hz: float = 100.0) -> Trial:
    time_s = np.arange(0, duration_s, 1 / rate_hz)
    course = minimum_jerk(time_s / duration_s * RANDOM.uniform(1, 1.5))
    angles = course[:, None] * RANDOM.normal(50, 8, joints) + RANDOM.normal(0, 0.2, (len(time_s), joints))
    return Trial(str(person), str(task), "", time_s, JOINTS[:joints], angles, Measurement("camera", rate_hz))


def people(numbers: range) -> list[Trial]:
    return [reach(n, task, ANGLES) for n in numbers for task in range(TASKS) for _ in range(TRIALS_EACH)]


def plain_loop(controls: list[Trial], others: list[Trial]) -> None:
    for task in map(str, range(TASKS)):
        first, second = (
            np.array([six_features(t.time_s, t.angles_deg) for t in group if t.task == task])
            for group in (controls, others)
        )
        by_person = first.reshape(-1, TRIALS_EACH, *first.shape[1:])
        for _ in range(DRAWS):
            drawn = np.concatenate([*RANDOM.permutation(by_person)[: len(second) // TRIALS_EACH], second])
            for points in drawn.transpose(1, 0, 2):
                KMeans(2, n_init=5).fit(points / np.maximum(np.abs(points).max(axis=0), 1e-12))


def cpu_s(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def time_study() -> None:
    controls, devices = people(range(12)), [people(range(12, 18)), people(range(18, 24))]
    ways = {
        "scikit-learn loop": plain_loop,
        "compare --method paper": partial(compare_groups, method="paper"),
        "compare": compare_groups,
    }
    rounds = [
        [sum(cpu_s(partial(way, controls, others)) for others in devices) for way in ways.values()]
        for _ in range(ROUNDS)
    ]
    times_s = np.median(rounds, axis=0)
    print(f"{TASKS * ANGLES * DRAWS * len(devices)} clusterings, from angles in memory")
    for name, spent_s in zip(ways, times_s, strict=True):
        print(f"  {name}: {spent_s:.2f} s, {spent_s / times_s[0]:.2f} of the loop's time")


def time_repetitions() -> None:
    print("One repetition with all 24 joints moving, at 60 Hz (a frame is 16.7 ms)")
    for duration_s in (3.0, 30.0):
        repetitions = [reach(0, 0, len(JOINTS), duration_s, 60.0) for _ in range(220)]
        for name, baseline in (("built-in model", []), ("baseline", repetitions[:20])):
            references = prepare_references(baseline)
            spent_ms = [
                1000 * cpu_s(partial(judge_repetition, each, references)) for each in repetitions[20:]
            ]
            figures = f"median {np.median(spent_ms):.1f} ms, worst {max(spent_ms):.1f} ms"
            print(f"  {duration_s:.0f} s, {name}: {figures}")


if __name__ == "__main__":
    time_repetitions()
    time_study()
