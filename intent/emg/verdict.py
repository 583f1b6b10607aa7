"""What a calibration's held-out decisions say about each movement."""

from itertools import combinations

import numpy as np

from intent.arrays import Floats
from intent.calibration.signal_check import SignalCheck
from intent.emg.held_out import HeldOut, repetition_count
from intent.emg.lesson import NEVER_HELD_OUT, REST_CLASS

_TAKEN_FOR_REST = 0.4
_TAKES_REST = 0.25
_CONFUSED = 0.3
"""The share of their decisions that two movements have in common."""
_LEAST_R2 = 0.2


def signal_check(held: HeldOut) -> SignalCheck:
    names = held.lesson.names
    if targets := held.lesson.targets:
        good = dict(zip(names[1:], held.r2(targets.values) > _LEAST_R2, strict=True))
        return SignalCheck(tuple(n for n in good if good[n]), weak=tuple(n for n in good if not good[n]))
    confusion = held.confusion()
    restless = confusion[REST_CLASS].any() and confusion[REST_CLASS, REST_CLASS] < 0.5
    weak = [
        kind
        for kind in range(1, len(names))
        if restless
        or confusion[kind, REST_CLASS] > _TAKEN_FOR_REST
        or confusion[REST_CLASS, kind] > _TAKES_REST
    ]
    strong = [kind for kind in range(1, len(names)) if kind not in weak]
    # Two movements are alike when they lead to the same decisions, even if those name a third.
    overlap = np.minimum(confusion[:, None, 1:], confusion[:, 1:]).sum(axis=2)
    pairs = [pair for pair in combinations(strong, 2) if overlap[pair] > _CONFUSED]
    pairs.sort(key=lambda pair: -overlap[pair])
    return SignalCheck(
        working=tuple(names[kind] for kind in sorted(_unconfused(strong, pairs, confusion.diagonal()))),
        confused=tuple((names[one], names[other]) for one, other in pairs),
        weak=tuple(names[kind] for kind in weak),
        accuracy=held.accuracy() if repetition_count(held.lesson) > 1 else None,
    )


def _unconfused(kinds: list[int], pairs: list[tuple[int, int]], recall: Floats) -> list[int]:
    """Keep the movement that rules out the fewest others, and repeat."""
    left, kept = set(kinds), []
    rivals = {kind: {other for pair in pairs if kind in pair for other in pair} | {kind} for kind in kinds}
    while left:
        kept.append(min(left, key=lambda kind: (len(rivals[kind] & left), -recall[kind], kind)))
        left -= rivals[kept[-1]]
    return kept


def activation_errors(held: HeldOut) -> dict[str, float]:
    """Return each movement's RMS error of activation, over all the scored time."""
    lesson = held.lesson
    if lesson.targets:
        scored = held.folds != NEVER_HELD_OUT
        errors = np.sqrt(((held.activations[:, 1:] - lesson.targets.amounts)[scored] ** 2).mean(axis=0))
        return dict(zip(lesson.names[1:], errors.tolist(), strict=True))
    classes, activations = lesson.classes[held.steady], held.activations[held.steady]
    return {
        name: float(np.sqrt(np.mean((activations[:, kind] - (classes == kind)) ** 2)))
        for kind, name in enumerate(lesson.names)
        if kind != REST_CLASS
    }
