"""A measurement as a table, a plot and a few lines of text."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from game.range_of_motion.result import RangeOfMotion
from intent.hand.joints import FINGERS, GREATEST_DEG, JOINTS, LEAST_DEG
from intent.output_files import save_figure
from intent.tables.writing import write_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_VISIBLE_JOINTS = tuple(joint for joint in JOINTS if joint != "elbow_flex")
_TERMS = {"abd": "abduction", "flex": "flexion", "dev": "deviation", "rot": "rotation"}
_BLUE, _GREY, _PALE = "#0072b2", "#555555", "#e8e8e8"


def joint_name(joint: str) -> str:
    """Return a therapist's name for a joint, such as `Thumb CMC abduction`."""
    part, *terms = joint.split("_")
    return " ".join([part.capitalize(), *(_TERMS.get(term, term.upper()) for term in terms)])


def write_csv(result: RangeOfMotion, path: Path) -> None:
    """Write a row for each joint that was seen, then one for each finger's total active motion."""
    joints, totals = list(result.least_deg), result.total_active_motion_deg
    blanks = [math.nan] * len(totals)
    write_table(
        path,
        {
            "joint": [*joints, *(f"{finger}_total_active_motion" for finger in totals)],
            "least_deg": [result.least_deg[joint] for joint in joints] + blanks,
            "greatest_deg": [result.greatest_deg[joint] for joint in joints] + blanks,
            "range_deg": [*(result.greatest_deg[j] - result.least_deg[j] for j in joints), *totals.values()],
            "error_deg": [result.error_deg(joint) for joint in joints] + blanks,
            "method": [result.method] * (len(joints) + len(totals)),
        },
    )


def summary(result: RangeOfMotion) -> list[str]:
    lines = [
        f"{joint_name(joint):22}{least_deg:5.0f}° to {result.greatest_deg[joint]:4.0f}°"
        for joint, least_deg in result.least_deg.items()
    ]
    if totals := result.total_active_motion_deg:
        lines.append(
            "Total active motion: " + ", ".join(f"{name} {deg:.0f}°" for name, deg in totals.items())
        )
    if unseen := [joint_name(joint) for joint in _VISIBLE_JOINTS if joint not in result.least_deg]:
        lines.append(f"Not seen: {', '.join(unseen)}.")
    return [*lines, result.error_note]


def _draw_joints(axes: "Axes", result: RangeOfMotion) -> None:
    for row, joint in enumerate(_VISIBLE_JOINTS):
        if joint not in result.least_deg:
            axes.text(3, row, "not seen", va="center", color=_GREY, style="italic")
            continue
        least, greatest, error = result.least_deg[joint], result.greatest_deg[joint], result.error_deg(joint)
        axes.barh(row, GREATEST_DEG[row] - LEAST_DEG[row], 0.8, LEAST_DEG[row], color=_PALE)
        axes.barh(row, max(greatest - least, 0.8), 0.55, least, color=_BLUE)
        axes.errorbar([least, greatest], [row, row], xerr=error, fmt="none", color="black", lw=0.8, capsize=2)
        axes.text(least - error - 2, row, f"{least:.0f}°", ha="right", va="center")
        axes.text(greatest + error + 2, row, f"{greatest:.0f}°", va="center")
    axes.axvline(0, color=_GREY, lw=0.6)
    axes.set_yticks(range(len(_VISIBLE_JOINTS)), map(joint_name, _VISIBLE_JOINTS))
    axes.set(xlim=(-125, 150), ylim=(len(_VISIBLE_JOINTS) - 0.4, -0.6), title="Least and greatest angle")
    axes.set_xlabel("Degrees. Grey: the virtual hand's limits. Whiskers: the mean error.")


def _draw_totals(axes: "Axes", result: RangeOfMotion) -> None:
    totals = result.total_active_motion_deg
    bars = axes.bar(
        [name.capitalize() for name in FINGERS], [totals.get(name, 0) for name in FINGERS], color=_BLUE
    )
    axes.bar_label(bars, [f"{totals[name]:.0f}°" if name in totals else "not\nseen" for name in FINGERS])
    axes.set(ylim=(0, 310), title="Total active motion", ylabel="Degrees")


def figure_of(result: RangeOfMotion) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure((10.5, 7.5), layout="constrained")
    joints, totals = figure.subplots(1, 2, width_ratios=(5, 2))
    _draw_joints(joints, result)
    _draw_totals(totals, result)
    for axes in (joints, totals):
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(
        f"Range of motion, {result.hand} hand" if result.hand else "Range of motion", weight="bold"
    )
    figure.supxlabel(f"{result.error_note} Not a medical device.", size="medium", color=_GREY)
    return figure


def save_plot(result: RangeOfMotion, path: Path) -> None:
    save_figure(figure_of(result), path)
