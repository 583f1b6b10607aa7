"""Pictures of an evaluation."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from intent.arrays import Floats
from intent.output_files import save_figure
from intent.tags.evaluation import GUESSING

_COLOURS = {"skin": "#0072b2", "ridge": "#e69f00", "rff": "#cc79a7"}
_GREY = "#555555"


def _error_bars(rows: Mapping[str, Mapping[str, Any]], title: str) -> Figure:
    figure = Figure((8, 1.6 + 0.4 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(rows))
    methods = [method for method in _COLOURS if any(method in row for row in rows.values())]
    for number, method in enumerate(methods):
        errors = [row.get(method, np.nan) for row in rows.values()]
        offset = (number - (len(methods) - 1) / 2) * 0.36
        axes.barh(places + offset, errors, 0.36, color=_COLOURS[method], label=method)
    guessing = [row.get(GUESSING, np.nan) for row in rows.values()]
    axes.plot(guessing, places, "|", color="black", ms=18, mew=2, label="guessing the mean")
    for place, row in enumerate(rows.values()):
        if "not_run" in row:
            axes.text(0.002, place, row["not_run"], va="center", color=_GREY)
    axes.set_yticks(places, [name.replace("_", " ") for name in rows])
    axes.set(title=title, xlabel="NRMSE (lower is better)", ylim=(len(rows) - 0.4, -0.6))
    axes.set_xlim(left=0)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def plot_errors(figures: Mapping[str, Any], folder: Path) -> None:
    method = figures["protocol_method"]
    protocols = {
        name: {**row, method: row.get("nrmse", np.nan)} for name, row in figures["protocols"].items()
    }
    save_figure(_error_bars(protocols, "The paper's five protocols, offline"), folder / "tags_protocols.png")
    trials: dict[str, Any] = {}
    for kind, result in figures["trials"].items():
        levelled = all(isinstance(row, Mapping) for row in result.values())
        trials |= {f"{kind} {level}": row for level, row in result.items()} if levelled else {kind: result}
    save_figure(_error_bars(trials, "A worse picture, or fewer tags"), folder / "tags_trials.png")


def plot_traces(names: list[str], time_s: Floats, asked: Floats, played: Floats, folder: Path) -> None:
    figure = Figure((10, 1 + 1.3 * len(names)), layout="constrained")
    rows = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    for axes, name, cue, guess in zip(rows, names, asked.T, played.T, strict=True):
        axes.fill_between(time_s, cue, color="#cccccc", lw=0, label="cue")
        axes.plot(time_s, guess, color=_COLOURS["skin"], lw=1.2, label="decoded, held out")
        axes.set_title(name, loc="left", fontsize=10, parse_math=False)
    rows[-1].set(xlabel="time (s)", xlim=(time_s[0], time_s[-1]))
    figure.legend(*rows[0].get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False)
    save_figure(figure, folder / "tags_held_out.png")
