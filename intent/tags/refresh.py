"""Carrying a calibration over to stickers that were stuck on again, from about ten seconds of movement.

The skin under them moves as it did. So the old effects are read off at the stickers' new places, and those of
the movements that were shown are then corrected by what was seen.
"""

import numpy as np

from intent.arrays import Floats, Ints
from intent.errors import UserError
from intent.tags.arm_shape import ArmShape
from intent.tags.skin_learning import Lesson
from intent.tags.skin_model import SkinModel, noise_of, regress, terms_of

FURTHEST_MOVE_M = 0.012
_SKIN_SMOOTH_M = 0.035
_STICKER_OWN_SHARE = 0.02
_CARRYING_ERROR = 0.25
"""A carried effect is wrong by about this share of its size."""
_SHOWN_FRAMES = 5
_LEAST_LIKENESS = 0.35
_EFFORT_RANGE = (0.7, 1.4)
_FRESH_NOISE_SHARE = 0.3
_CALIBRATE_AGAIN = "Put each numbered sticker where it was before, or calibrate in full."


def _turn_between(old_m: Floats, new_m: Floats) -> Floats:
    """Return the rotation that best lays centred (n, 3) points on others (Kabsch)."""
    left, _, right = np.linalg.svd(new_m.T @ old_m)
    return np.asarray(left @ np.diag([1.0, 1.0, np.linalg.det(left @ right)]) @ right)


def _carrying(old_m: Floats, new: ArmShape, kept: Ints) -> tuple[Floats, Floats]:
    """Return the matrix from old shifts to new ones, and the (2, 2) turn between their axes."""
    new_m = new.points_m - new.points_m.mean(axis=(0, 1))
    old_m = old_m - old_m[kept].mean(axis=(0, 1))
    turn = _turn_between(old_m[kept].mean(axis=1), new_m.mean(axis=1))
    old_m, new_m = (old_m @ turn.T)[..., :2], new_m[..., :2]
    old_centres, new_centres = old_m.mean(axis=1), new_m.mean(axis=1)
    if np.linalg.norm(old_centres[kept] - new_centres, axis=1).max() > FURTHEST_MOVE_M:
        raise UserError(f"The stickers are too far from where they were. {_CALIBRATE_AGAIN}")

    def likeness(centres: Floats, tags: Ints) -> Floats:
        smooth = np.exp(-0.5 * np.square((centres[:, None] - old_centres) / _SKIN_SMOOTH_M).sum(axis=-1))
        return np.asarray(smooth + _STICKER_OWN_SHARE * (tags[:, None] == np.arange(len(old_m))))

    # A sticker's centre goes with the skin around it, and it tilts as it did before.
    centres = likeness(new_centres, kept) @ np.linalg.inv(likeness(old_centres, np.arange(len(old_m))))
    corners = np.kron(centres, np.full((4, 4), 0.25)).reshape(len(kept), 4, len(old_m), 4)
    for tag, before in enumerate(kept):
        corners[tag, :, before] += (new_m[tag] - new_centres[tag]) @ np.linalg.pinv(
            old_m[before] - old_centres[before]
        )
    carry = np.kron(corners.reshape(4 * len(kept), -1), turn[:2, :2])
    return carry - new.rigid_motions @ (new.rigid_motions.T @ carry), turn[:2, :2]


def refreshed(old: SkinModel, kept: Ints, lesson: Lesson) -> SkinModel:
    """Return the model for the lesson's stickers, which are numbers `kept` among the old model's."""
    carry, turn = _carrying(old.points_m, lesson.skin.shape, kept)
    effects_mm, view_effects_mm = old.effects_mm @ carry.T, old.view_effects_mm @ carry.T
    view_effects_mm[:2] = turn @ view_effects_mm[:2]
    time_s, amounts, views = (
        lesson.time_s[lesson.cued],
        lesson.amounts[lesson.cued],
        lesson.views[lesson.cued],
    )
    shifts_mm = lesson.shifts_mm[lesson.cued] - views @ view_effects_mm
    measured_mm, left_mm = regress(time_s, shifts_mm, amounts, views)

    identity = np.eye(len(carry))
    noise = carry @ old.noise_mm2 @ carry.T + _FRESH_NOISE_SHARE * noise_of(left_mm, amounts)
    noise += np.median(np.linalg.eigvalsh(old.noise_mm2)) * identity
    recognised = False
    for movement in np.flatnonzero(np.count_nonzero(amounts, axis=0) >= _SHOWN_FRAMES):
        carried, measured = effects_mm[movement], measured_mm[movement]
        error = _CARRYING_ERROR**2 * np.mean(carried**2)
        weights = np.linalg.solve(noise + error * identity, carried)
        effort = weights @ measured / max(weights @ carried, np.finfo(float).tiny)
        if effort > _LEAST_LIKENESS:
            recognised = True
            correction = error * np.linalg.solve(noise + error * identity, measured / effort - carried)
            effects_mm[movement] = (carried + correction) * np.clip(effort, *_EFFORT_RANGE)
    if not recognised:
        raise UserError(f"The movements did not look like those of the calibration. {_CALIBRATE_AGAIN}")
    rest_mm = (shifts_mm - terms_of(amounts) @ effects_mm).mean(axis=0)
    points_m = lesson.skin.shape.points_m
    return SkinModel(
        points_m, rest_mm, effects_mm, view_effects_mm, old.view_spread, noise, old.postures, old.shares
    )
