"""Pictures of how well a recording decodes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from intent.arrays import Floats
from intent.emg.held_out import HeldOut
from intent.emg.lesson import NEVER_HELD_OUT
from intent.errors import UserError
from intent.output_files import save_figure

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#8a8a8a"
_FORMATS = (".png", ".pdf", ".svg")
_MOST_TRACES = 12
_MOST_LETTERS = 28


def as_text(name: str) -> str:
    """Make a user's label safe to draw: between dollar signs, matplotlib would read it as mathematics."""
    short = name if len(name) <= _MOST_LETTERS else name[: _MOST_LETTERS - 1] + "…"
    return short.replace("_", " ").replace("$", r"\$")


def save(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise UserError(f"{path.name} is not a picture's name. End it with {', '.join(_FORMATS)}.")
    save_figure(figure, path, dpi=120)


def confusion(shares: Floats, names: Sequence[str]) -> Figure:
    side = 3.2 + 0.42 * len(names)
    figure = Figure(figsize=(side + 0.4, side), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    labels = [as_text(name) for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), labels)
    axes.set(xlabel="Decoded", ylabel="Asked for", title="Held-out decisions, %")
    for row, column in np.argwhere(shares >= 0.005):
        share = shares[row, column]
        axes.text(
            column, row, f"{100 * share:.0f}", ha="center", va="center", color="w" if share > 0.55 else "k"
        )
    return figure


def after_onset(time_s: Sequence[float], right: Sequence[float], still_resting: Sequence[float]) -> Figure:
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    time_ms, good, waiting = 1000 * np.array(time_s), 100 * np.array(right), 100 * np.array(still_resting)
    axes.plot(time_ms, good, "o-", color=BLUE, label="The right movement")
    axes.plot(time_ms, 100 - good - waiting, "s-", color=ORANGE, markersize=4, label="Another movement")
    axes.plot(time_ms, waiting, "--", color=GREY, label="Still at rest")
    axes.set(xlabel="Time after the muscles started, ms", ylabel="Held-out movements, %", ylim=(-2, 102))
    axes.set_title("Accuracy against time after onset")
    axes.grid(alpha=0.3)
    axes.legend(loc="center right")
    return figure


def traces(held: HeldOut, truth: Floats) -> Figure:
    names = held.lesson.names[1:][:_MOST_TRACES]
    figure = Figure(figsize=(11, 1.2 + 1.1 * len(names)), layout="constrained")
    column_axes = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    time_s = held.lesson.recording.time_s - held.lesson.recording.time_s[0]
    decoded = np.where((held.folds != NEVER_HELD_OUT)[:, None], held.values, np.nan)
    for axes, name, asked, got, r2 in zip(
        column_axes, names, truth.T, decoded.T, held.r2(truth), strict=False
    ):
        axes.plot(time_s, asked, color=GREY, linewidth=1, label="Asked for")
        axes.plot(time_s, got, color=BLUE, linewidth=0.8, label="Decoded, held out")
        axes.set_ylabel(f"{as_text(name)}\nR² {r2:.2f}", rotation=0, ha="right", va="center")
    column_axes[-1].set_xlabel("Time, s")
    figure.legend(*column_axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
