"""The paper's five validation protocols and its trials of a worse picture, beside the default method."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np

from intent.arrays import Bools, Floats, Image, Ints
from intent.calibration.cues import Cues
from intent.errors import UserError
from intent.learning.validation import (
    NEVER_HELD_OUT,
    consecutive_folds,
    grid_search,
    rms_error,
    shuffled_folds,
)
from intent.sources.source import Frame
from intent.tags import paper
from intent.tags.finder import grey_of
from intent.tags.learner import DEFAULT_METHOD
from intent.tags.lens import Lens
from intent.tags.skin_learning import held_out_guesses, lesson_of
from intent.tags.skin_model import skin_of
from intent.tags.take import Take, TakeRecorder
from intent.tags.targets import RESTING_BELOW, Scale, amounts_at, check_covered, scale_of
from intent.tags.verdict import judge

GUESSING = "guessing_the_mean"
PROXIMAL_TAGS = 6
TRIAL_RATE_HZ = 3.0
"""The trials track a dozen copies of the video. The paper's filter passes nothing above 0.5 Hz anyway."""
_SHUFFLED_FOLDS = 10
_LEAST_ROWS = 20
_REALISTIC = "consecutive_5_fold_on_off"


def _blurred(kernel_px: float, grey: Image) -> Any:
    return cv2.GaussianBlur(grey, (int(kernel_px), int(kernel_px)), 0)


def _graded(grey: Image, contrast: float = 1.0, brightness: float = 0.0) -> Any:
    return cv2.LUT(grey, np.clip(contrast * np.arange(256) + brightness, 0, 255).round().astype(np.uint8))


_SPOILERS: dict[tuple[str, str], Callable[[Image], Any]] = {
    ("unchanged", ""): lambda grey: grey,
    **{("blur_px", f"{size}"): partial(_blurred, size) for size in (5, 13, 21, 29)},
    **{("contrast", f"{gain}"): partial(_graded, contrast=gain) for gain in (0.8, 0.5, 0.2)},
    **{("brightness", f"{offset:+}"): partial(_graded, brightness=offset) for offset in (-100, -50, 50, 100)},
}


def _protocols(amounts: Floats) -> dict[str, tuple[Ints, Bools]]:
    """Return each protocol's folds, and the rows that it may learn from."""
    size, rows = np.abs(amounts), len(amounts)
    every = np.ones(rows, bool)
    on_off = np.asarray(((size < RESTING_BELOW) | (size > 1 - RESTING_BELOW)).all(axis=1))
    shuffled, consecutive = shuffled_folds(rows, _SHUFFLED_FOLDS), consecutive_folds(rows, paper.FOLDS)
    return {
        "shuffled_10_fold": (shuffled, every),
        "shuffled_10_fold_on_off": (np.where(on_off, shuffled, NEVER_HELD_OUT), on_off),
        "on_off_to_intermediate": (np.where(on_off, NEVER_HELD_OUT, 0), on_off),
        "consecutive_5_fold": (consecutive, every),
        _REALISTIC: (consecutive, on_off),
    }


class _Scorer:
    def __init__(self, cues: Cues, method: str) -> None:
        self.cues, self.scale, self.method = cues, scale_of(cues), method
        self.paper_method = "ridge" if method == DEFAULT_METHOD else method

    def protocols(self, take: Take, only: str | None = None) -> dict[str, Any]:
        amounts = amounts_at(self.cues, self.scale, take.time_s)
        cued = ~np.isnan(amounts[:, 0])
        features, amounts = paper.pose_features(take, causal=False)[cued], amounts[cued]
        results: dict[str, Any] = {}
        for name, (folds, learnable) in _protocols(amounts).items():
            if only not in (None, name):
                continue
            tested = folds != NEVER_HELD_OUT
            fewest = min((int((learnable & (folds != fold)).sum()) for fold in set(folds[tested])), default=0)
            if fewest < _LEAST_ROWS:
                results[name] = {"not_run": "the cues have too few on-off or intermediate values"}
                continue
            search = grid_search(
                features, amounts, folds, paper.PENALTIES, paper.SIGMAS[self.paper_method], learnable
            )
            rows = amounts[tested], search.guesses[tested], search.mean_guesses[tested]
            results[name] = _figures(self.scale, *rows) | {"penalties": search.penalties.tolist()}
            if search.sigmas is not None:
                results[name]["sigmas"] = search.sigmas.tolist()
        return results

    def default(self, take: Take) -> tuple[dict[str, Any], Floats, Floats, Floats]:
        """Return the figures, then the times, cues and held-out guesses. Lag counts as error."""
        lesson = lesson_of(skin_of(take), self.cues, self.scale)
        guesses = held_out_guesses(lesson)
        check = judge(self.scale, lesson.amounts[lesson.cued], guesses[lesson.cued])[0]
        played, asked = (
            np.zeros((len(take.time_s), guesses.shape[1])),
            amounts_at(self.cues, self.scale, take.time_s),
        )
        played[lesson.skin.located] = guesses
        cued = ~np.isnan(asked[:, 0])
        figures = _figures(self.scale, asked[cued], played[cued], asked[cued].mean(axis=0))
        return figures | {"switched_off": ", ".join(check.weak) or "none"}, take.time_s, asked, played

    def trial(self, taken: Callable[[], Take]) -> dict[str, Any]:
        try:
            take = taken()
            paper_figures = self.protocols(take, _REALISTIC)[_REALISTIC]
            default = (
                {DEFAULT_METHOD: self.default(take)[0]["nrmse"]} if self.method == DEFAULT_METHOD else {}
            )
        except UserError:
            return {"not_run": "too few tags were found"}
        if "not_run" in paper_figures:
            return {**default, **paper_figures}
        figures = {self.paper_method: paper_figures["nrmse"], GUESSING: paper_figures[GUESSING]}
        return {**default, **figures, "tags_in_a_frame": float(take.seen.sum(axis=1).mean())}


def _figures(scale: Scale, amounts: Floats, guesses: Floats, mean_guesses: Floats) -> dict[str, Any]:
    ranges = 1 - np.array(scale.least)
    errors, guessing = (rms_error(amounts, values) / ranges for values in (guesses, mean_guesses))
    each = dict(zip(scale.names, errors.tolist(), strict=True))
    return {"nrmse": float(errors.mean()), GUESSING: float(guessing.mean()), "movements": each}


def evaluate_frames(
    frames: Iterable[Frame], name: str, cues: Cues, method: str, lens: Lens | None
) -> tuple[Mapping[str, Any], tuple[Floats, Floats, Floats] | None]:
    """Return JSON-ready figures and, for the default method, its times, cues and held-out guesses."""
    scorer, recorder = _Scorer(cues, method), TakeRecorder(name, lens)
    spoilt = {trial: TakeRecorder(name, lens) for trial in _SPOILERS}
    last_tick = None
    for frame in frames:
        frame = replace(frame, image=grey_of(frame.image))
        recorder.push(frame)
        if (tick := int(frame.time_s * TRIAL_RATE_HZ + 1e-6)) != last_tick:
            last_tick = tick
            for trial, spoil in _SPOILERS.items():
                spoilt[trial].push(replace(frame, image=spoil(frame.image)))
    take = recorder.take()
    check_covered(cues, take.time_s, name)
    figures: dict[str, Any] = {"method": method, "frames": len(take.time_s), "tags": len(take.ids)}
    traces = None
    if method == DEFAULT_METHOD:
        figures["held_out_repetitions"], *arrays = scorer.default(take)
        traces = arrays[0], arrays[1], arrays[2]
    figures |= {"protocol_method": scorer.paper_method, "protocols": scorer.protocols(take), "trials": {}}
    for (kind, level), other in spoilt.items():
        result = scorer.trial(other.take)
        figures["trials"].setdefault(kind, {}).update({level: result} if level else result)
    figures["trials"]["six_proximal_tags"] = scorer.trial(
        lambda: spoilt["unchanged", ""].take().first_tags(PROXIMAL_TAGS)
    )
    return figures, traces
