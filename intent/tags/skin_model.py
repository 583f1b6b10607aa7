"""How each movement shifts the stickers, and how they shift when nothing is meant.

    shifts = rest + terms(amounts) @ effects + view @ view_effects + noise

The model runs from cause to effect, so any set of visible stickers, and any blend of movements, can be judged
by it without learning again.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from intent.arrays import Bools, Floats
from intent.tags.arm_shape import VIEW_TERMS, ArmShape, mean_view
from intent.tags.take import Take
from intent.tags.targets import RESTING_BELOW
from intent.tags.watcher import LEAST_TAGS

PER_TAG = 8
RIGID_VARIANCE_MM2 = 100.0
"""So large that no shift which moving the whole arm could explain counts as evidence."""
_DRIFT_WINDOW_S = 16.0
_SHRINKAGE = 0.003
_REST_WEIGHT = 0.3
_BEND_PENALTY = 0.012
_VIEW_PENALTY = np.radians(0.6) ** 2
"""The skin's own motion looks like a turn of the arm of about this size, which must not be learnt as one."""
_EFFECT_PENALTY = 1e-6
_LEAST_REST_FRAMES = 30
_LEAST_NOISE_MM = 0.002
_FILLING_ROUNDS = 2


@dataclass(frozen=True)
class Skin:
    """A take with the arm's own motion removed."""

    shape: ArmShape
    time_s: Floats
    shifts_mm: Floats
    """(frames, `PER_TAG` × tags), NaN where hidden."""
    views: Floats
    """(frames, `VIEW_TERMS`)."""

    @property
    def located(self) -> Bools:
        return np.asarray(~np.isnan(self.shifts_mm).all(axis=1))


def skin_of(take: Take) -> Skin:
    seen = take.seen
    rays = np.full(take.corners.shape, np.nan)
    rays[seen] = take.lens.rays(take.corners[seen])
    usable = seen.sum(axis=1) >= LEAST_TAGS
    shape = ArmShape.from_view(mean_view(rays[usable]), take.lens.tag_size_m)
    shifts_mm, views = np.full(rays.shape, np.nan), np.zeros((len(rays), VIEW_TERMS))
    pose = None
    for frame, shown in enumerate(seen):
        located = shape.locate(rays[frame, shown], shown, pose) if usable[frame] else None
        pose = None
        if located:
            pose, shifts_mm[frame, shown] = located
            views[frame] = shape.view(pose)
    return Skin(shape, take.time_s, shifts_mm.reshape(len(rays), -1), views)


def terms_of(amounts: Floats) -> Floats:
    """Return the amounts, then a bend for each that is greatest half way: tissue does not move in a line."""
    size = np.minimum(np.abs(amounts), 1.0)
    return np.concatenate([amounts, 4 * size * (1 - size)], axis=-1)


@dataclass(frozen=True)
class SkinModel:
    points_m: Floats
    rest_mm: Floats
    effects_mm: Floats
    """(2 × movements, shifts), for `terms_of` the amounts."""
    view_effects_mm: Floats
    """(`VIEW_TERMS`, shifts): skin twists and sags as the arm turns."""
    view_spread: Floats
    """(`VIEW_TERMS`,) the variance of each in the calibration. What did not vary is learnt in play."""
    noise_mm2: Floats
    postures: Floats
    """(postures, movements), rest first."""
    shares: Floats

    @cached_property
    def shape(self) -> ArmShape:
        return ArmShape(self.points_m)

    def as_arrays(self) -> dict[str, Floats]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], tags: int, movements: int) -> "SkinModel":
        """Raises `KeyError` or `ValueError` if the arrays are not a model's."""
        shifts = PER_TAG * tags
        shapes = [
            (tags, 4, 3),
            (shifts,),
            (2 * movements, shifts),
            (VIEW_TERMS, shifts),
            (VIEW_TERMS,),
            (shifts, shifts),
        ]
        named = zip(fields(cls), [*shapes, (-1, movements), (len(arrays["postures"]),)], strict=True)
        model = cls(*(np.asarray(arrays[field.name], float).reshape(shape) for field, shape in named))
        if (
            not all(np.isfinite(array).all() for array in model.as_arrays().values())
            or model.shares.min() <= 0
        ):
            raise ValueError("a model holds finite numbers and positive shares")
        np.linalg.cholesky(model.noise_mm2)
        return model


def without_drift(time_s: Floats, values: Floats) -> Floats:
    """Subtract the mean of the seconds around each row. In decoding this would fade holds."""
    first, last = (np.searchsorted(time_s, time_s + side * _DRIFT_WINDOW_S / 2) for side in (-1, 1))
    sums = np.vstack([np.zeros(values.shape[1]), np.cumsum(values, axis=0)])
    return np.asarray(values - (sums[last] - sums[first]) / (last - first)[:, None])


def regress(time_s: Floats, shifts_mm: Floats, amounts: Floats, views: Floats) -> tuple[Floats, Floats]:
    """Return the effects of the terms and then of the views, and the shifts that they leave unexplained."""
    causes = without_drift(time_s, np.hstack([terms_of(amounts), views]))
    steady_mm = without_drift(time_s, shifts_mm)
    count = amounts.shape[1]
    penalties = np.repeat([_EFFECT_PENALTY, _BEND_PENALTY, _VIEW_PENALTY], [count, count, VIEW_TERMS])
    effects = np.linalg.solve(causes.T @ causes + len(causes) * np.diag(penalties), causes.T @ steady_mm)
    return effects, steady_mm - causes @ effects


def noise_of(left_mm: Floats, amounts: Floats) -> Floats:
    """Rest counts extra: while moving, much of what is left is only the person's distance from the cue."""
    resting = np.abs(amounts).max(axis=1) < RESTING_BELOW
    at_rest = left_mm[resting] if resting.sum() >= _LEAST_REST_FRAMES else left_mm
    noise = (1 - _REST_WEIGHT) * left_mm.T @ left_mm / len(left_mm)
    noise += _REST_WEIGHT * at_rest.T @ at_rest / len(at_rest)
    floor = max(_SHRINKAGE * np.trace(noise) / len(noise), _LEAST_NOISE_MM**2)
    # Whole stickers wander slowly, in more ways than a few minutes can show.
    tags = len(noise) // PER_TAG
    whole = np.kron(np.eye(tags), np.kron(np.full((4, 4), 0.25), np.eye(2)))
    wander = np.median(np.linalg.eigvalsh(whole @ noise @ whole)[-2 * tags :])
    return np.asarray(noise + wander * whole + floor * np.eye(len(noise)))


def with_hidden_guessed(skin: Skin) -> Floats:
    """Return the located frames' shifts, each hidden sticker given its likeliest beside the visible ones."""
    time_s, shifts_mm = skin.time_s[skin.located], skin.shifts_mm[skin.located]
    hidden, rigid = np.isnan(shifts_mm), skin.shape.rigid_motions
    filled = np.column_stack(
        [
            np.interp(time_s, time_s[~gap], shift[~gap])
            for shift, gap in zip(shifts_mm.T, hidden.T, strict=True)
        ]
    )
    patterns, which = np.unique(hidden[:, ::PER_TAG], axis=0, return_inverse=True)
    for _ in range(_FILLING_ROUNDS if hidden.any() else 0):
        mean, spread = filled.mean(axis=0), np.cov(filled.T)
        spread += _SHRINKAGE * np.trace(spread) / len(spread) * np.eye(len(spread))
        spread += RIGID_VARIANCE_MM2 * rigid @ rigid.T
        for number in np.flatnonzero(patterns.any(axis=1)):
            shown, rows = ~patterns[number].repeat(PER_TAG), which.ravel() == number
            guessing = np.linalg.solve(spread[np.ix_(shown, shown)], spread[shown])
            whole = mean + (shifts_mm[np.ix_(rows, shown)] - mean[shown]) @ guessing
            filled[rows] = whole - whole @ rigid @ rigid.T
    return filled
