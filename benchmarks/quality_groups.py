"""The share of task-by-joint cells that `compare` flags, over random splits of the people into two groups."""

import numpy as np
from quality_recordings import data_folder, load

from game.scoring.comparison import METHODS, Method, compare_task
from game.scoring.group_features import Group, group_of
from intent.arrays import Texts

SPLITS = 30
CONDITIONS = ("healthy", "mild", "moderate")


def only(group: Group, people: Texts) -> Group:
    rows = np.isin(group.people, people)
    return Group(group.people[rows], group.published[rows], group.smoothed[rows])


def flags(controls: Group, others: Group, split: list[Texts], method: Method) -> list[bool]:
    joints = [""] * controls.published.shape[1]
    cells = compare_task("", joints, only(controls, split[0]), only(others, split[1]), method)
    return [cell.flagged for cell in cells]


if __name__ == "__main__":
    trials = load(data_folder(__doc__) / "wmft_kinect")
    joints, tasks = next(iter(trials)).joints, sorted({trial.task for trial in trials})
    groups = {
        (task, state): group_of([t for t in trials if t.task == task and trials[t] == state], joints)
        for task in tasks
        for state in CONDITIONS
    }
    random, people = np.random.default_rng(0), sorted({trial.person for trial in trials})
    splits = [np.array_split(random.permutation(people), 2) for _ in range(SPLITS)]
    print(f"wmft_kinect, {len(people)} people in two halves, {SPLITS} random splits")
    for method in METHODS:
        for state in CONDITIONS:
            shares = np.mean(
                [
                    [flags(groups[task, "healthy"], groups[task, state], split, method) for task in tasks]
                    for split in splits
                ],
                axis=(1, 2),
            )
            spread = f"{shares.min():.1%} to {shares.max():.1%}"
            print(f"  {method}, healthy against {state}: {shares.mean():.1%} flagged ({spread})")
