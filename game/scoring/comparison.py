"""Finds the tasks and joints in which two groups differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Literal, get_args

import numpy as np

from game.scoring.distance_from_chance import distances_from_chance, p_above_threshold
from game.scoring.group_features import NAMES, Group, group_of
from game.scoring.permutation_test import adjusted, arrangements, energy_test, least_p_value
from game.scoring.sentences import listed
from game.scoring.study import may_be_alike
from game.scoring.trial import Trial
from intent.arrays import Bools, Floats, Texts
from intent.errors import UserError

Method = Literal["permutation", "paper"]
METHODS: tuple[Method, ...] = get_args(Method)

ALPHA = 0.05
FEWEST_IN_A_GROUP = 2
MOST_PEOPLE = 1000

_SIZES = [NAMES.index(name) for name in ("range", "path", "peak speed", "reversals", "moving time")]
_TOO_FEW = "too few people, or the joint is missing or constant"


@dataclass(frozen=True, slots=True)
class Cell:
    """One task and joint. Its numbers are NaN, and `note` says why, if it could not be tested."""

    task: str
    joint: str
    distance_from_chance: float = nan
    p_value: float = nan
    flagged: bool = False
    adjusted_p_value: float = nan
    effect_size: float = nan
    largest_difference: str = ""
    """Which feature, and whether it is higher or lower in the second group."""
    note: str = ""


def compare_groups(
    controls: Sequence[Trial],
    others: Sequence[Trial],
    method: Method = "permutation",
    progress: Callable[[float], None] = lambda _: None,
) -> list[Cell]:
    """Return a cell for every task and joint in either group."""
    _check(controls, others)
    everyone = [*controls, *others]
    tasks = sorted({trial.task for trial in everyone})
    joints = list(dict.fromkeys(joint for trial in everyone for joint in trial.joints))
    cells: list[Cell] = []
    for done, task in enumerate(tasks, 1):
        sides = [[trial for trial in group if trial.task == task] for group in (controls, others)]
        if all(sides):
            first, second = (group_of(side, joints) for side in sides)
            cells += compare_task(task, joints, first, second, method)
        else:
            cells += [Cell(task, joint, note="only one group did this task") for joint in joints]
        progress(done / len(tasks))
    p_values = np.array([cell.p_value for cell in cells])
    if np.isnan(p_values).all():
        raise _too_few_people(controls, others, method)
    if method == "paper":
        return cells
    return [
        replace(cell, adjusted_p_value=p) for cell, p in zip(cells, adjusted(p_values).tolist(), strict=True)
    ]


def compare_task(task: str, joints: Sequence[str], first: Group, second: Group, method: Method) -> list[Cell]:
    published, smoothed = np.r_[first.published, second.published], np.r_[first.smoothed, second.smoothed]
    people = np.r_[first.people, second.people]
    in_second = np.arange(len(people)) >= len(first.people)
    cells = [Cell(task, joint, note=_TOO_FEW) for joint in joints]
    for rows, places in _joints_by_usable_trials(published):
        names, side = people[rows], in_second[rows]
        if min(len(set(names[side].tolist())), len(set(names[~side].tolist()))) < FEWEST_IN_A_GROUP:
            continue
        distances = distances_from_chance(published[rows][:, places], names, side)
        for place, draws in zip(places, distances, strict=True):
            cell = Cell(task, joints[place], round(float(draws.mean()), 6))
            if method == "paper":
                cell = replace(cell, p_value=p_above_threshold(draws))
            else:
                cell = _tested(cell, smoothed[rows, place], names, side)
            cells[place] = replace(cell, flagged=cell.p_value < ALPHA)
    return cells


def _joints_by_usable_trials(features: Floats) -> Iterator[tuple[Bools, list[int]]]:
    """Yield joints that were measured in the same trials, so that they can be clustered in one batch."""
    usable = np.isfinite(features[:, :, 0]).T
    alike: dict[bytes, list[int]] = {}
    for place, rows in enumerate(usable):
        alike.setdefault(rows.tobytes(), []).append(place)
    return ((usable[places[0]], places) for places in alike.values())


def _tested(cell: Cell, features: Floats, people: Texts, in_second: Bools) -> Cell:
    """Test each person's mean, because one person's trials are not independent evidence."""
    first, second = (set(people[side].tolist()) for side in (~in_second, in_second))
    both = sorted(first & second)
    counts = len(both), len(first - second), len(second - first)
    if least_p_value(*counts) >= ALPHA:
        return replace(cell, note=_TOO_FEW)
    features = features.copy()
    features[:, _SIZES] = np.arcsinh(features[:, _SIZES])
    means = np.array([
        features[side & (people == person)].mean(axis=0)
        for side, own in ((~in_second, first - second), (in_second, second - first))
        for person in [*both, *sorted(own)]
    ])  # fmt: skip
    spread = means.std(axis=0)
    points = (means - means.mean(axis=0)) / np.where(spread > 1e-9, spread, np.inf)
    p_value, effect_size = energy_test(points, arrangements(*counts))
    shifts = points[len(first) :].mean(axis=0) - points[: len(first)].mean(axis=0)
    largest = int(np.abs(shifts).argmax())
    difference = f"{'higher' if shifts[largest] > 0 else 'lower'} {NAMES[largest]}" if shifts.any() else ""
    return replace(cell, p_value=p_value, effect_size=effect_size, largest_difference=difference)


def _too_few_people(controls: Sequence[Trial], others: Sequence[Trial], method: Method) -> UserError:
    first, second = ({trial.person for trial in group} for group in (controls, others))
    if method == "paper":
        needs = f"A task needs {FEWEST_IN_A_GROUP} in each group, with a good signal."
    elif first & second:
        needs = (
            "A name in both groups is taken as one person measured twice, and a task needs 6 such people, "
            "with a good signal. If they are different people, name them differently."
        )
    else:
        needs = (
            "No difference could reach p < 0.05 unless a task has 4 against 3, or 5 against 2, with a good "
            "signal. Add people, or use `mirrorhand score` on each trial."
        )
    return UserError(f"There are too few people to compare: {len(first)} against {len(second)}. {needs}")


def _check(controls: Sequence[Trial], others: Sequence[Trial]) -> None:
    tasks = [sorted({trial.task for trial in group}) for group in (controls, others)]
    joints = [sorted({joint for trial in group for joint in trial.joints}) for group in (controls, others)]
    for what, (first, second) in {"task": tasks, "joint": joints}.items():
        if not set(first) & set(second):
            raise UserError(
                f"The groups have no {what} in common: {listed(first)} against {listed(second)}. "
                "Name them alike."
            )
    stated = [trial for trial in (*controls, *others) if trial.measured.kind]
    if not all(may_be_alike(stated[0], trial) for trial in stated):
        raise UserError(
            "These trials were measured through different inputs, rates or filters, which would look like a "
            "difference in movement. Compare trials that were recorded in the same way."
        )
    if len({trial.person for trial in (*controls, *others)}) > MOST_PEOPLE:
        raise UserError(f"There are more than {MOST_PEOPLE} people. Compare a sample of them.")
