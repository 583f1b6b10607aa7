"""The reference clusters with a patient's repetitions among them, and how those move over time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.ticker import MaxNLocator

from game.scoring.clusters import mean_of_known
from game.scoring.concerns import CONCERNS, softened
from game.scoring.features import Feature, features_of
from game.scoring.judging import judge
from game.scoring.quality import REFERENCE_NAMES, UNUSUAL_SCORE
from game.scoring.reference import FEWEST_TRIALS, Reference, build_reference
from game.scoring.repetition import comparable_groups
from game.scoring.sentences import FEATURE_NAMES, label
from game.scoring.study import ReferenceFinder
from game.scoring.trial import Trial
from intent.arrays import Floats

MOST_ROWS = 24
FIRST_REPETITIONS = 10
"""With no other reference, up to this many of the patient's first repetitions make the clusters."""

_ROW_IN = 3.3
_STAGES = 4
_ELLIPSE_SPREADS = 2.45
"""An ellipse this many spreads from its centre holds 95% of a bell-shaped cloud."""
_COLOURS = "viridis_r"
_GREY = "0.55"


def cluster_figure(trials: Sequence[Trial], reference: Sequence[Trial] = ()) -> Figure:
    """Draw a row for each person and task. `trials` are oldest first."""
    finder = ReferenceFinder(reference)
    rows = []
    people = dict.fromkeys(trial.person for trial in trials)
    for person in people:
        for group in comparable_groups(trial for trial in trials if trial.person == person):
            found = finder.find(group[0])
            if isinstance(found, Reference):
                rows.append((group, found, REFERENCE_NAMES[found.kind]))
            elif own := build_reference(group[: _first_count(group)], "baseline"):
                rows.append((group, own, f"the first {_first_count(group)} repetitions"))
    shown = rows[:MOST_ROWS]
    figure = Figure(figsize=(10.5, 0.4 + _ROW_IN * len(shown) if shown else 1.0), layout="constrained")
    if not shown:
        words = f"The clusters appear once a movement has {FEWEST_TRIALS} repetitions with a good signal."
        figure.text(0.5, 0.5, words, ha="center", va="center")
        return figure
    if len(rows) > MOST_ROWS:
        figure.suptitle(f"The first {MOST_ROWS} of {len(rows)} people and tasks")
    for (left, right), (group, found, name) in zip(
        figure.subplots(len(shown), 2, squeeze=False), shown, strict=True
    ):
        title = ", ".join([label(group[0].person)] * (len(people) > 1) + [label(group[0].task)])
        left.set_title(title, loc="left", weight="bold")
        _draw_row(left, right, group, found, name)
    return figure


def _first_count(group: Sequence[Trial]) -> int:
    return min(FIRST_REPETITIONS, max(FEWEST_TRIALS, len(group) // 2))


def _draw_row(left: Axes, right: Axes, trials: Sequence[Trial], reference: Reference, name: str) -> None:
    scores = np.array([judge(trial, reference).score for trial in trials], dtype=np.float64)
    numbers, scored = np.arange(1, len(trials) + 1), ~np.isnan(scores)
    values = np.array([reference.trusted(features_of(trial))[0] for trial in trials])
    known, own, directions = _flattened(reference, values[scored])
    dots: dict[str, Any] = {
        "c": numbers[scored],
        "cmap": _COLOURS,
        "vmin": 1,
        "vmax": len(trials),
        "edgecolors": "0.2",
    }

    cross_size = 90 if reference.kind == "baseline" else 22  # Large enough to show around its own dot.
    left.scatter(
        known[:, 0], known[:, 1], marker="x", color=_GREY, s=cross_size, linewidths=1, label=name.capitalize()
    )
    for style in np.unique(reference.styles):
        left.add_patch(_outline(known[reference.styles == style]))
    left.scatter(
        own[:, 0],
        own[:, 1],
        zorder=3,
        linewidths=0.5,
        label="Repetitions (darker is later; arrows: trend)",
        **dots,
    )
    stages = [part.mean(axis=0) for part in np.array_split(own, _STAGES)] if len(own) >= 2 * _STAGES else []
    for start, end in pairwise(stages):
        left.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": "black", "lw": 1.5}, zorder=4)
    left.xaxis.label.set_fontsize(9)
    left.yaxis.label.set_fontsize(9)
    left.set(xlabel=directions[0], ylabel=directions[1], xticks=[], yticks=[])
    left.margins(0.1, 0.25)
    left.legend(fontsize=8, loc="upper center", ncols=2, frameon=False, columnspacing=1, handletextpad=0.2)

    right.axhspan(-4, UNUSUAL_SCORE, color="0.92", label="Unusual")
    right.plot(numbers, scores, color=_GREY, linewidth=1)
    right.scatter(numbers[scored], scores[scored], zorder=3, linewidths=0.5, **dots)
    if not scored.all():
        right.plot(numbers[~scored], np.full((~scored).sum(), 108), "|", color="black", label="Poor signal")
    right.set(
        xlabel="Repetition", ylabel="How typical (50 is usual)", ylim=(-4, 124), yticks=range(0, 101, 25)
    )
    right.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    right.legend(fontsize=8, loc="upper center", ncols=2, frameon=False)
    if trials[0].measured.virtual:
        right.set_title("Control of the virtual hand", loc="right", size=9)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)


def _flattened(reference: Reference, values: Floats) -> tuple[Floats, Floats, list[str]]:
    """Return the reference and the repetitions along their two main directions, and a name for each."""
    weights = np.zeros(values.shape[1:])
    for concern, by_joint in zip(CONCERNS, reference.weights, strict=True):
        weights[concern.feature] += concern.weight * by_joint / max(by_joint.sum(), 1e-12)
    deviations = (
        np.concatenate([reference.values, values]) - mean_of_known(reference.values)
    ) / reference.clusters.spread
    points = (np.nan_to_num(softened(deviations)) * np.sqrt(weights)).reshape(len(deviations), -1)
    directions = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][:2]
    names = []
    for direction in directions:
        strongest = int(np.abs(direction).argmax())
        direction *= np.sign(direction[strongest])
        feature, place = divmod(strongest, len(reference.joints))
        what = FEATURE_NAMES[Feature(feature)]
        what = "less smooth" if what.startswith("smoothness") else f"more {what}"
        names.append(f"Mostly {label(reference.joints[place])}:\n{what} →")
    flat = points @ directions.T
    return flat[: len(reference.values)], flat[len(reference.values) :], names


def _outline(points: Floats) -> Ellipse:
    variances, directions = np.linalg.eigh(np.cov(points.T))
    height, width = 2 * _ELLIPSE_SPREADS * np.sqrt(np.maximum(variances, 0.0))
    angle_deg = np.degrees(np.arctan2(directions[1, 1], directions[0, 1]))
    return Ellipse(tuple(points.mean(axis=0)), width, height, angle=angle_deg, color="0.92", zorder=0)
