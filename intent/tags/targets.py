"""Cues as amounts to regress on: 0 at rest and 1 at the furthest that was asked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from intent.arrays import Floats, Ints
from intent.calibration.cues import Amounts, Cues, Labels, rows_in_force
from intent.errors import UserError
from intent.hand.movements import REST
from intent.hand.spellings import movement_named

MOST_MOVEMENTS = 32
RESTING_BELOW = 0.05
# A held movement takes a moment to reach, and starts a little early or late.
_SETTLING_S = 0.25
_EARLY_S = 0.1
_LEAST_TAIL_S = 2.0
_LONGEST_TAIL_ROWS = 2.0
_LEAST_PAUSE_S = 0.3
_LONGEST_REPETITION_S = 12.0


@dataclass(frozen=True)
class Scale:
    """How amounts go back into the cues' own labels and units."""

    names: tuple[str, ...]
    rest_values: tuple[float, ...]
    spans: tuple[float, ...]
    least: tuple[float, ...]
    """The lowest amount: 0, or below it for a cue that goes both ways."""
    idle: str | None
    """Where the cues were labels, the one that stands for no movement."""

    @classmethod
    def from_json(cls, fields: Any) -> "Scale":
        rest_values, spans, least = (
            tuple(map(float, fields[name])) for name in ("rest_values", "spans", "least")
        )
        if not len(fields["names"]) == len(rest_values) == len(spans) == len(least):
            raise ValueError("a scale has one number of each kind for each name")
        return cls(tuple(map(str, fields["names"])), rest_values, spans, least, fields["idle"])

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names if self.idle is None else (self.idle, *self.names)

    def activations(self, amounts: Floats) -> dict[str, float]:
        efforts = np.maximum(amounts, 0.0).tolist()
        idle = {} if self.idle is None else {self.idle: max(1.0 - sum(efforts), 0.0)}
        return idle | dict(zip(self.names, efforts, strict=True))

    def values(self, amounts: Floats) -> dict[str, float] | None:
        if self.idle is not None:
            return None
        return dict(zip(self.names, (amounts * self.spans + self.rest_values).tolist(), strict=True))


def scale_of(cues: Cues) -> Scale:
    scale = _scale_of_labels(cues) if isinstance(cues, Labels) else _scale_of_amounts(cues)
    if not scale.names or not any(scale.spans):
        raise UserError(
            "The cues never change, so there is nothing to learn. Cue rest and at least one movement."
        )
    if len(scale.names) > MOST_MOVEMENTS:
        raise UserError(
            f"The cues name {len(scale.names)} movements, and tags learn at most {MOST_MOVEMENTS}."
        )
    return scale


def _scale_of_labels(cues: Labels) -> Scale:
    resting = [name for name in cues.names if movement_named(name) == REST]
    # With no label that spells rest, the one that is returned to most often is taken as the way back to zero.
    idle = resting[0] if resting else max(cues.names, key=cues.labels.tolist().count, default="")
    names = tuple(name for name in cues.names if name != idle and name not in resting)
    zeros = (0.0,) * len(names)
    return Scale(names, zeros, (1.0,) * len(names), zeros, idle)


def _scale_of_amounts(cues: Amounts) -> Scale:
    known = cues.values[np.isfinite(cues.values).all(axis=1)]
    if not len(known):
        raise UserError("No row of the cues has a number in every column. Fill in the empty cells.")
    low, high = known.min(axis=0), known.max(axis=0)
    rest = np.clip(0.0, low, high)
    spans = np.maximum(high - rest, rest - low)
    least = (low - rest) / np.where(spans > 0, spans, 1.0)
    return Scale(cues.names, tuple(rest.tolist()), tuple(spans.tolist()), tuple(least.tolist()), None)


def amounts_at(cues: Cues, scale: Scale, time_s: Floats, steady_only: bool = True) -> Floats:
    """Return the (times, `scale.names`) amounts asked for. A row that must not be learnt from is all NaN."""
    if isinstance(cues, Labels):
        labels = cues.at(time_s)
        known = labels != ""
        if steady_only:
            known &= (labels == cues.at(time_s - _SETTLING_S)) & (labels == cues.at(time_s + _EARLY_S))
        return np.where(known[:, None], labels[:, None] == np.array(scale.names), np.nan)
    spans = np.array(scale.spans)
    amounts = (cues.at(time_s) - scale.rest_values) / np.where(spans > 0, spans, 1.0)
    return np.where(np.isfinite(amounts).all(axis=1, keepdims=True), amounts, np.nan)


def check_covered(cues: Cues, time_s: Floats, name: str) -> None:
    """Refuse cues that stop early: their last row would hold through movements that it never asked for."""
    first_s, last_s = float(cues.time_s[0]), float(cues.time_s[-1])
    ended = cues.labels[-1] == "" if isinstance(cues, Labels) else bool(np.isnan(cues.values[-1]).any())
    longest_s = max(_LEAST_TAIL_S, _LONGEST_TAIL_ROWS * float(np.diff(cues.time_s).max(initial=0.0)))
    if not ended and time_s[-1] - last_s > longest_s:
        raise UserError(
            f"The cues end at {last_s:.1f} s, shorter than {name}, which runs to {time_s[-1]:.1f} s. "
            "Cue the whole video, or end the cues with a row that has only a time."
        )
    if len(np.unique(rows_in_force(cues.time_s, time_s))) < 2:
        raise UserError(
            f"The cues run from {first_s:.1f} to {last_s:.1f} s, but {name} from {time_s[0]:.1f} to "
            f"{time_s[-1]:.1f} s. Count the cues' time in seconds from the start of the video."
        )


def repetitions(time_s: Floats, amounts: Floats) -> list[Ints]:
    """Return the frames of each movement between pauses. Movement without pauses is cut into stretches."""
    moving = np.flatnonzero(np.abs(np.nan_to_num(amounts)).max(axis=1) > RESTING_BELOW)
    pauses = (np.diff(moving) > 1) & (np.diff(time_s[moving]) > _LEAST_PAUSE_S)
    runs = [run for run in np.split(moving, np.flatnonzero(pauses) + 1) if len(run)]
    counts = [min(int(np.ptp(time_s[run]) / _LONGEST_REPETITION_S) + 1, len(run)) for run in runs]
    return [piece for run, count in zip(runs, counts, strict=True) for piece in np.array_split(run, count)]


def repetition_folds(time_s: Floats, amounts: Floats, most: int) -> Ints:
    """Give each frame a fold, so that a movement's repetitions, each with the pause before it, take turns.

    A movement made only once is cut in two.
    """
    pieces = repetitions(time_s, amounts)
    leading = [int(np.abs(amounts[piece]).sum(axis=0).argmax()) for piece in pieces]
    folds = np.zeros(len(time_s), np.int64)
    start = 0
    for number, (piece, movement) in enumerate(zip(pieces, leading, strict=True)):
        folds[start:] = leading[:number].count(movement) % most
        if leading.count(movement) == 1:
            folds[piece[len(piece) // 2] :] = 1
        start = piece[-1] + 1
    return folds
