"""Pictures of muscle synergies."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from intent.arrays import Floats
from intent.emg.plots import BLUE, GREY, ORANGE, as_text
from intent.emg.synergies import ENOUGH_VAF, Likeness, Synergies

_ROW_INCHES = 1.0


def _weights(axes: Axes, title: str, *sets: tuple[Floats | None, str, str]) -> None:
    """Draw one synergy's weights from each (weights, colour, name), side by side."""
    width = 0.8 / len(sets)
    for place, (weights, colour, name) in enumerate(sets):
        if weights is not None:
            centres = np.arange(len(weights)) + 0.6 + (place + 0.5) * width
            axes.bar(centres, weights, width, color=colour, label=as_text(name))
            axes.set_xlim(0.4, len(weights) + 0.6)
    axes.set_ylim(0, 1.05)
    axes.set_ylabel(title, rotation=0, ha="right", va="center")
    axes.xaxis.set_major_locator(MaxNLocator(nbins=16, integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)


def synergies(found: Synergies, labels: Sequence[str]) -> Figure:
    count = len(found.weights)
    figure = Figure(
        figsize=(8.5 + 0.35 * len(labels), max(4, 1.8 + _ROW_INCHES * count)), layout="constrained"
    )
    rows, side = figure.subfigures(1, 2, squeeze=False, width_ratios=(5.5 + 0.35 * len(labels), 3))[0]
    grid = rows.subplots(count, 2, sharex="col", squeeze=False)
    use = found.use[1:]
    for number, (left, right) in enumerate(grid):
        _weights(left, f"Synergy {number + 1}", (found.weights[number], BLUE, ""))
        right.bar(range(len(use)), use[:, number], color=GREY)
        right.set_ylim(0, 1.05 * use.max() or 1)
        right.spines[["top", "right"]].set_visible(False)
    grid[0, 0].set_title("Weight of each channel")
    grid[0, 1].set_title("Mean activation in each movement")
    grid[-1, 0].set_xlabel("Channel")
    names = [as_text(label) for label in labels[1:]]
    grid[-1, 1].set_xticks(range(len(use)), names, rotation=40, ha="right", rotation_mode="anchor")

    axes = side.subplots()
    axes.plot(np.arange(len(found.vaf)) + 1, 100 * found.vaf, "o-", color=BLUE)
    axes.plot(count, 100 * found.vaf[count - 1], "o", color=ORANGE, markersize=11, label="Chosen")
    axes.axhline(100 * ENOUGH_VAF, color=GREY, linestyle="--", label="Needed")
    axes.set(
        title="Variance accounted for, %", xlabel="Number of synergies", xticks=range(1, len(found.vaf) + 1)
    )
    axes.legend(loc="lower right")
    return figure


def comparison(one: Floats, likeness: Likeness, names: tuple[str, str]) -> Figure:
    other = likeness.other
    rows: list[tuple[str, Floats | None, Floats | None]] = [
        (f"Synergy {first + 1}\nlikeness {cosine:.2f}", one[first], other[second])
        for first, second, cosine in likeness.pairs
    ]
    firsts, seconds, _ = zip(*likeness.pairs, strict=True)
    rows += [("No match", weights, None) for index, weights in enumerate(one) if index not in firsts]
    rows += [("No match", None, weights) for index, weights in enumerate(other) if index not in seconds]
    figure = Figure(figsize=(7.5, 1.6 + _ROW_INCHES * len(rows)), layout="constrained")
    column = figure.subplots(len(rows), sharex=True, squeeze=False)[:, 0]
    for axes, (title, first_weights, second_weights) in zip(column, rows, strict=True):
        _weights(axes, title, (first_weights, BLUE, names[0]), (second_weights, ORANGE, names[1]))
    column[-1].set_xlabel(f"Channel of {as_text(names[0])}")
    figure.suptitle(f"Mean likeness {likeness.similarity:.2f} (chance reaches {likeness.chance:.2f})")
    figure.legend(*column[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
