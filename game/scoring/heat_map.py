"""The task-by-joint picture of a comparison."""

from collections.abc import Sequence
from math import isnan

import numpy as np
from matplotlib.figure import Figure

from game.scoring.comparison import ALPHA, Cell, Method
from game.scoring.distance_from_chance import THRESHOLD
from game.scoring.sentences import label

_CELL_IN = 0.52
_LARGEST_IN = 40.0
_MOST_NUMBERED_CELLS = 2500


def heat_map(cells: Sequence[Cell], method: Method) -> Figure:
    """Draw each cell's distance from chance or, for the permutation test, its effect size."""
    tasks = list(dict.fromkeys(cell.task for cell in cells))
    joints = list(dict.fromkeys(cell.joint for cell in cells))
    if method == "paper":
        values, top, pattern = [cell.distance_from_chance for cell in cells], 50.0, "{:.0f}"
        scale, key = "Distance from chance", f"* above {THRESHOLD:.0f} by the rank-sum rule"
    else:
        values, top, pattern = [cell.effect_size for cell in cells], 0.6, "{:.2f}"
        scale, key = "Effect size", f"* p < {ALPHA}     ** also after adjusting for the number of cells"
    grid = np.reshape(values, (len(tasks), len(joints)))
    width_in, height_in = max(7.0, 3.4 + _CELL_IN * len(joints)), 2.8 + 0.8 * _CELL_IN * len(tasks)
    figure = Figure(figsize=(min(width_in, _LARGEST_IN), min(height_in, _LARGEST_IN)))
    axes = figure.add_axes(_margins(figure))
    image = axes.imshow(grid, cmap="Blues", vmin=0.0, vmax=top, aspect="auto")
    axes.set_facecolor("0.85")
    axes.set_xticks(range(len(joints)), map(label, joints), rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(tasks)), map(label, tasks))
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
    for at, (cell, value) in enumerate(zip(cells, values, strict=True)):
        if not isnan(value) and (cell.flagged or len(cells) <= _MOST_NUMBERED_CELLS):
            stars = "*" * (cell.flagged + (cell.adjusted_p_value < ALPHA))
            axes.text(
                at % len(joints), at // len(joints), pattern.format(value) + stars,
                ha="center", va="center", size=8, weight="bold" if cell.flagged else "normal",
                color="white" if value > 0.6 * top else "black",
            )  # fmt: skip
    untested = "     grey: not tested" if np.isnan(grid).any() else ""
    figure.suptitle("Where the two groups differ", y=1 - 0.12 / figure.get_figheight(), weight="bold")
    axes.set_title(key + untested, size=9)
    figure.colorbar(image, cax=axes.inset_axes((1.02, 0.0, 0.025, 1.0)), label=scale)
    return figure


def _margins(figure: Figure) -> tuple[float, float, float, float]:
    """Leave fixed room for the labels: measuring every cell's text for a layout would draw it all twice."""
    width_in, height_in = figure.get_size_inches()
    return 2.2 / width_in, 1.7 / height_in, 1 - 3.4 / width_in, 1 - 2.4 / height_in
