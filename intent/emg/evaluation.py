"""Cross-validating recordings by repetition, through the same causal decoder that plays."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from intent.arrays import Floats
from intent.calibration.cues import Cues
from intent.emg.cueing import lesson_from
from intent.emg.held_out import HeldOut, hold_out, repetition_count
from intent.emg.learner import EmgLearner
from intent.emg.lesson import NEVER_HELD_OUT, REST_CLASS
from intent.emg.methods import SYNERGY, learn, method_for
from intent.emg.onsets import stretch_starts
from intent.emg.verdict import signal_check
from intent.errors import UserError
from intent.sources.source import EmgSource

_MOST_FOLDS = 10
_CONTINUOUS_FOLDS = 4
AFTER_ONSET_S = np.arange(21) * 0.05


def evaluate(
    sources: Sequence[EmgSource], cues: Cues | None, method: str | None, folder: Path | None
) -> dict[str, Any]:
    """Judge each recording by itself. Several give their mean, and each one's figures under `recordings`."""
    if len(sources) == 1:
        return _evaluate(sources[0], cues, method, folder, "")
    each = [_evaluate(source, cues, method, folder, f"{number}-") for number, source in enumerate(sources, 1)]
    means = {
        name: float(np.mean(values))
        for name in ("accuracy", "moves_at_rest", "r2")
        if (values := [figures[name] for figures in each if figures.get(name) is not None])
    }
    return means | {"recordings": {str(number): figures for number, figures in enumerate(each, 1)}}


def _evaluate(
    source: EmgSource, cues: Cues | None, asked: str | None, folder: Path | None, prefix: str
) -> dict[str, Any]:
    if not (cues := cues or source.cues()):
        raise UserError(
            f"{source.name} has no labels to be judged by. Give it a `label` column, or use --cues."
        )
    learner = EmgLearner(source, asked)
    while not source.finished:
        for samples in source.read(math.inf):
            learner.push(samples)
    lesson = lesson_from(learner.recording(), cues)
    method = method_for(lesson, asked)
    folds = _CONTINUOUS_FOLDS if lesson.targets else min(repetition_count(lesson), _MOST_FOLDS)
    if folds < 2:
        raise UserError(f"{source.name} has a movement that was made only once. Record at least two of each.")
    held = hold_out(method, lesson, folds)
    figures: dict[str, Any] = {
        "recording": source.name,
        "method": method,
        **lesson.form.summary(source.rate_hz),
        "folds": folds,
        **(_continuous(held, lesson.targets.values) if lesson.targets else _classified(held, folds)),
    }
    if folder:
        from intent.emg import plots

        if lesson.targets:
            plots.save(plots.traces(held, lesson.targets.values), folder / f"{prefix}traces.png")
            return figures
        plots.save(plots.confusion(held.confusion(), lesson.names), folder / f"{prefix}confusion.png")
        if "after_onset" in figures:
            plots.save(plots.after_onset(**figures["after_onset"]), folder / f"{prefix}after-onset.png")
        if method == SYNERGY:
            from intent.emg import synergy_plots
            from intent.emg.synergies import Synergies

            synergies = Synergies.read(learn(method, lesson, lesson.everything))
            plots.save(synergy_plots.synergies(synergies, lesson.names), folder / f"{prefix}synergies.png")
    return figures


def _continuous(held: HeldOut, truth: Floats) -> dict[str, Any]:
    r2 = held.r2(truth)
    return {"r2": float(r2.mean()), "r2_of_each": dict(zip(held.lesson.names[1:], r2.tolist(), strict=True))}


def _classified(held: HeldOut, folds: int) -> dict[str, Any]:
    names, confusion, check = held.lesson.names, held.confusion(), signal_check(held)
    scored = [kind for kind in range(len(names)) if confusion[kind].any()]
    figures = {
        "accuracy": held.accuracy(),
        "moves_at_rest": 1 - float(confusion[REST_CLASS, REST_CLASS]) if REST_CLASS in scored else None,
        "accuracy_of_each": {names[kind]: float(confusion[kind, kind]) for kind in scored},
        "accuracy_by_repetition": {
            str(fold + 1): held.accuracy(held.folds == fold)
            for fold in range(folds)
            if (held.steady & (held.folds == fold)).any()
        },
        "labels": list(names),
        "confusion": confusion.tolist(),
        "working": list(check.working),
        "confused": [list(pair) for pair in check.confused],
        "weak": list(check.weak),
    }
    return figures | ({"after_onset": curve} if (curve := after_onset(held)) else {})


def after_onset(held: HeldOut) -> dict[str, list[float]]:
    """Return the share of movements decoded right, and still as rest, at each time after their onset.

    Only onsets from rest count. An onset is where the muscles started, not where the prompt did.
    """
    lesson = held.lesson
    classes, first = lesson.classes, lesson.recording.first
    starts = stretch_starts(classes, first)
    lengths = np.diff(starts, append=len(classes))
    from_rest = (classes[starts] > REST_CLASS) & (classes[starts - 1] == REST_CLASS) & ~first[starts]
    chosen = from_rest & (held.folds[starts] != NEVER_HELD_OUT)
    curve: dict[str, list[float]] = {"time_s": [], "right": [], "still_resting": []}
    for time_s in AFTER_ONSET_S.tolist():
        steps = round(time_s / lesson.recording.step_s)
        at = starts[chosen & (lengths > steps)] + steps
        if not len(at):
            break
        curve["time_s"].append(round(time_s, 3))
        curve["right"].append(float(np.mean(held.decisions[at] == classes[at])))
        curve["still_resting"].append(float(np.mean(held.decisions[at] == REST_CLASS)))
    return curve if curve["time_s"] else {}
