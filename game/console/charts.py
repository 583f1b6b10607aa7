"""Lays out charts for `templates/chart.html`, which draws them as SVG in a millisecond or two."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

Point = tuple[float, float]
Tick = tuple[float, str]

LEFT, RIGHT, TOP, BOTTOM = 38, 14, 14, 38
"""The margins about the plot, in the chart's own pixels."""
DAY_S = 86_400
MOST_POINTS = 30
"""More than this in one series cannot be read, so neighbours are averaged."""
_PIXELS_PER_DATE = 100


@dataclass(frozen=True)
class Series:
    """Each has its own marker and dashes as well as its own colour, by its place in the chart."""

    name: str
    points: Sequence[Point]
    joined: bool = True

    @property
    def drawn(self) -> list[Point]:
        size = math.ceil(len(self.points) / MOST_POINTS) or 1
        groups = (self.points[start : start + size] for start in range(0, len(self.points), size))
        return [(fmean(x for x, _ in group), fmean(y for _, y in group)) for group in groups]


@dataclass(frozen=True)
class Chart:
    """All places are in pixels."""

    title: str
    summary: str
    """What a screen reader says in its place."""
    width: int
    height: int
    x_label: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    series: Sequence[Series]
    flags: Sequence[Tick]
    """A letter above the plot, with a line down from it."""
    averaged: bool

    @property
    def box(self) -> tuple[int, int, int, int]:
        return LEFT, TOP, self.width - RIGHT, self.height - BOTTOM

    @property
    def empty(self) -> bool:
        return not any(each.points for each in self.series)


def known(pairs: Iterable[tuple[float, float | None]]) -> list[Point]:
    return [(x, y) for x, y in pairs if y is not None]


def round_ticks(least: float, most: float) -> list[float]:
    """Return up to seven round numbers that span the range."""
    rough = (most - least or 1) / 5
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    first = math.floor(least / step)
    return [step * count for count in range(first, max(first + 1, math.ceil(most / step)) + 1)]


def _date_ticks(first_s: float, last_s: float, most: int) -> list[Tick]:
    days = math.ceil((last_s - first_s) / DAY_S)
    form = "%b %Y" if days > 365 else "%d %b"
    times_s = [first_s + DAY_S * day for day in range(0, days + 1, math.ceil(days / most) or 1)]
    return [(at_s, datetime.fromtimestamp(at_s).strftime(form).lstrip("0")) for at_s in times_s]


def _scale(least: float, most: float, start_px: float, end_px: float) -> Callable[[float], float]:
    return lambda value: round(start_px + (value - least) / (most - least) * (end_px - start_px), 1)


def chart(
    title: str,
    series: Sequence[Series],
    *,
    top: float | None = None,
    x_label: str = "",
    flags: Sequence[Tick] = (),
    size: tuple[int, int] = (500, 230),
) -> Chart:
    """With no `x_label`, x is seconds since 1970 and is shown as dates. y always takes in 0."""
    width, height = size
    xs = [x for each in series for x, _ in each.points] + [x for x, _ in flags] or [DAY_S]
    ys = [0, *(y for each in series for _, y in each.points)]
    y_values = round_ticks(min(ys), top or max(ys))
    if x_label:
        x_ticks = [(x, f"{x:g}") for x in round_ticks(min(0, *xs), max(xs))]
        least, most = x_ticks[0][0], x_ticks[-1][0]
    else:
        margin_s = max(DAY_S / 2, (max(xs) - min(xs)) / 30)
        least, most = min(xs) - margin_s, max(xs) + margin_s
        x_ticks = [
            tick for tick in _date_ticks(min(xs), max(xs), width // _PIXELS_PER_DATE) if tick[0] <= most
        ]
    across = _scale(least, most, LEFT, width - RIGHT)
    up = _scale(y_values[0], y_values[-1], height - BOTTOM, TOP)
    summary = " ".join(
        f"{each.name}: first {each.points[0][1]:.3g}, latest {each.points[-1][1]:.3g}."
        for each in series
        if each.points
    )
    return Chart(
        title,
        summary,
        width,
        height,
        x_label,
        [(across(x), label) for x, label in x_ticks],
        [(up(y), f"{y:g}") for y in y_values],
        [Series(each.name, [(across(x), up(y)) for x, y in each.drawn], each.joined) for each in series],
        [(across(x), letter) for x, letter in flags],
        any(len(each.points) > MOST_POINTS for each in series),
    )
