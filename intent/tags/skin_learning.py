"""Learning the skin model from a take, and checking it on repetitions that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from intent.arrays import Bools, Floats
from intent.calibration.cues import Cues
from intent.errors import UserError
from intent.tags.effort_filter import EffortFilter
from intent.tags.postures import likely_postures
from intent.tags.skin_model import PER_TAG, Skin, SkinModel, noise_of, regress, terms_of, with_hidden_guessed
from intent.tags.targets import RESTING_BELOW, Scale, amounts_at, repetition_folds, repetitions

FOLDS = 3
DELAYS_S = np.arange(0.0, 0.85, 0.05)
_LEAST_FRAMES = 20
_FRAMES_FOR_DELAY = 3000
_CHANCE_SPREADS = 7.0
"""How far out of the noise a resting arm's own wandering can seem to stand, if it is fitted only once."""


@dataclass(frozen=True)
class Lesson:
    """The frames in which the arm was located, with what the person was doing in each."""

    skin: Skin
    scale: Scale
    time_s: Floats
    shifts_mm: Floats
    """With hidden stickers filled in."""
    views: Floats
    amounts: Floats
    """The cues, later by `delay_s`. NaN where they must not be learnt from."""
    delay_s: float

    @property
    def cued(self) -> Bools:
        return ~np.isnan(self.amounts[:, 0])


def lesson_of(skin: Skin, cues: Cues, scale: Scale, delays_s: Floats = DELAYS_S) -> Lesson:
    """Pair frames with cues, at the reaction time that explains the most."""
    time_s, views = skin.time_s[skin.located], skin.views[skin.located]
    if np.count_nonzero(~np.isnan(amounts_at(cues, scale, time_s)[:, 0])) < _LEAST_FRAMES:
        raise UserError(
            "The stickers were hardly seen while the cues ran. Keep them in view, and calibrate again."
        )
    shifts_mm = with_hidden_guessed(skin)
    some = slice(None, None, len(time_s) // _FRAMES_FOR_DELAY + 1)

    def unexplained(delay_s: float) -> float:
        # Every delay is judged on the same frames, those in mid-change too: they are what shows the delay.
        amounts = np.nan_to_num(amounts_at(cues, scale, time_s[some] - delay_s, steady_only=False))
        return float(np.square(regress(time_s[some], shifts_mm[some], amounts, views[some])[1]).sum())

    delay_s = float(min(delays_s, key=unexplained))
    return Lesson(skin, scale, time_s, shifts_mm, views, amounts_at(cues, scale, time_s - delay_s), delay_s)


def fit_skin(lesson: Lesson, rows: Bools) -> SkinModel:
    shifts_mm, amounts, views = lesson.shifts_mm[rows], lesson.amounts[rows], lesson.views[rows]
    effects, left_mm = regress(lesson.time_s[rows], shifts_mm, amounts, views)
    rest_mm = (shifts_mm - np.hstack([terms_of(amounts), views]) @ effects).mean(axis=0)
    effects_mm, view_effects_mm = np.split(effects, [2 * amounts.shape[1]])
    postures, shares = likely_postures(lesson.scale, amounts)
    points_m = lesson.skin.shape.points_m
    return SkinModel(
        points_m,
        rest_mm,
        effects_mm,
        view_effects_mm,
        views.var(axis=0),
        noise_of(left_mm, amounts),
        postures,
        shares,
    )


def without_movements(model: SkinModel, off: Bools) -> SkinModel:
    """Return a model that never plays these movements."""
    kept = ~model.postures[:, off].any(axis=1)
    return replace(model, postures=model.postures[kept], shares=model.shares[kept])


def replay(model: SkinModel, lesson: Lesson) -> Floats:
    """Return the (frames, movements) amounts that the live decoder would give, hidden stickers and all."""
    decoder, shifts_mm = EffortFilter(model), lesson.skin.shifts_mm[lesson.skin.located]
    frames = zip(
        lesson.time_s.tolist(), shifts_mm, ~np.isnan(shifts_mm[:, ::PER_TAG]), lesson.views, strict=True
    )
    return np.clip([decoder.step(*frame) for frame in frames], lesson.scale.least, 1.0)


def held_out_guesses(lesson: Lesson) -> Floats:
    """Decode each repetition with a model that was learnt from the others."""
    folds = repetition_folds(lesson.time_s, lesson.amounts, FOLDS)
    guesses = np.zeros_like(lesson.amounts)
    for fold in np.unique(folds):
        if (others := lesson.cued & (folds != fold)).any():
            guesses[folds == fold] = replay(fit_skin(lesson, others), lesson)[folds == fold]
    guesses[:, _maybe_chance(lesson)] = 0
    return guesses


def _maybe_chance(lesson: Lesson) -> Bools:
    """One half of a single repetition predicts the other even if nothing moved, so it must also be large."""
    pieces, model = repetitions(lesson.time_s, lesson.amounts), fit_skin(lesson, lesson.cued)
    times_made = sum((np.abs(lesson.amounts[piece]) > RESTING_BELOW).any(axis=0) for piece in pieces)
    effects_mm = model.effects_mm[: lesson.amounts.shape[1]]
    noise = np.sqrt((effects_mm @ model.noise_mm2 * effects_mm).sum(axis=1))
    return np.asarray((times_made < 2) & (np.square(effects_mm).sum(axis=1) <= _CHANCE_SPREADS * noise))
