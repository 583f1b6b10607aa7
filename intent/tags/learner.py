"""A calibration of the stickers: gather their corners, then learn by the chosen method."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from intent.calibration.cues import Cues, Labels
from intent.errors import UserError
from intent.hand.movements import REST
from intent.hand.spellings import movement_named
from intent.learning.model import Section
from intent.learning.validation import consecutive_folds, grid_search
from intent.messages import Status
from intent.sources.source import Frame
from intent.tags.lens import Lens, lens_from_json
from intent.tags.refresh import refreshed
from intent.tags.skin_learning import fit_skin, held_out_guesses, lesson_of, without_movements
from intent.tags.skin_model import SkinModel, skin_of
from intent.tags.take import Take, TakeRecorder
from intent.tags.targets import Scale, amounts_at, check_covered, scale_of
from intent.tags.verdict import judge
from intent.tags.watcher import LEAST_TAGS

DEFAULT_METHOD = "skin"
METHODS = (DEFAULT_METHOD, "ridge", "rff")
_LEAST_CUED_FRAMES = 20


def method_named(name: str | None) -> str:
    method = DEFAULT_METHOD if name in (None, "default") else str(name).casefold()
    if method not in METHODS:
        raise UserError(
            f"Tags have no method called '{name}'. Use {', '.join(METHODS)}, or leave out --method."
        )
    return method


def _settings(take: Take, scale: Scale) -> dict[str, Any]:
    return {
        "ids": list(take.ids),
        "lens": take.lens.as_json(),
        "scale": asdict(scale),
        "period_s": take.period_s,
    }


def learn_skin(take: Take, cues: Cues) -> Section:
    scale = scale_of(cues)
    lesson = lesson_of(skin_of(take), cues, scale)
    check, errors = judge(scale, lesson.amounts[lesson.cued], held_out_guesses(lesson)[lesson.cued])
    model = without_movements(fit_skin(lesson, lesson.cued), np.isin(scale.names, check.weak))
    settings = _settings(take, scale) | {"delay_s": lesson.delay_s}
    return Section(DEFAULT_METHOD, scale.labels, settings, model.as_arrays(), check, errors)


def learn_as_the_paper(take: Take, cues: Cues, method: str) -> Section:
    from intent.tags import paper  # scipy.signal is slow to import, and the default method does without it.

    scale = scale_of(cues)
    amounts = amounts_at(cues, scale, take.time_s)
    cued = ~np.isnan(amounts[:, 0])
    if cued.sum() < _LEAST_CUED_FRAMES:
        raise UserError("The cues cover too little of the video to learn from. Cue more of it.")
    features, amounts = paper.pose_features(take, causal=True)[cued], amounts[cued]
    folds = consecutive_folds(len(amounts), paper.FOLDS)
    search = grid_search(features, amounts, folds, paper.PENALTIES, paper.SIGMAS[method])
    check, errors = judge(scale, amounts, np.clip(search.guesses, scale.least, 1.0))
    arrays = search.fit(features, amounts).as_arrays()
    return Section(method, scale.labels, _settings(take, scale), arrays, check, errors)


def _spelt_as(scale: Scale, cues: Cues) -> Cues:
    """Return the cues in the calibration's own names: a guided refresh may follow a recorded calibration."""
    own = {movement_named(name) or name: name for name in scale.labels} | {REST: scale.idle or REST}
    spelt = {
        name: name if name in scale.labels else own.get(movement_named(name) or name) for name in cues.names
    }
    if None in spelt.values():
        raise UserError(f"A refresh must cue the calibration's own movements: {', '.join(scale.names)}.")
    if isinstance(cues, Labels):
        return replace(cues, labels=np.array([spelt.get(label, "") for label in cues.labels.tolist()]))
    columns = dict(zip(spelt.values(), cues.values.T, strict=True))
    resting = zip(scale.names, scale.rest_values, strict=True)
    values = [columns.get(name, np.full(len(cues.time_s), rest)) for name, rest in resting]
    return replace(cues, names=scale.names, values=np.column_stack(values))


def refresh(earlier: Section, take: Take, cues: Cues) -> Section:
    ids, scale = list(earlier.settings["ids"]), Scale.from_json(earlier.settings["scale"])
    cues = _spelt_as(scale, cues)
    common = [tag for tag in take.ids if tag in ids]
    if len(common) < LEAST_TAGS:
        raise UserError(
            f"The calibration used stickers {', '.join(map(str, ids))}. Use those, or calibrate in full."
        )
    take = replace(take, ids=tuple(common), corners=take.corners[:, np.isin(take.ids, common)])
    lesson = lesson_of(skin_of(take), cues, scale, np.array([earlier.settings["delay_s"]]))
    old = SkinModel.from_arrays(earlier.arrays, len(ids), len(scale.names))
    model = refreshed(old, np.array([ids.index(tag) for tag in common]), lesson)
    return replace(earlier, settings={**earlier.settings, **_settings(take, scale)}, arrays=model.as_arrays())


class TagLearner:
    def __init__(self, name: str, method: str | None, lens: Lens | None, earlier: Section | None) -> None:
        self._name, self._method, self._earlier = name, method_named(method), earlier
        if earlier and earlier.method != DEFAULT_METHOD:
            raise UserError(f"A calibration by {earlier.method} cannot be refreshed. Calibrate in full.")
        remembered = lens_from_json(earlier.settings["lens"]) if earlier else None
        self._recorder = TakeRecorder(name, lens, remembered)

    def push(self, item: Frame) -> None:
        self._recorder.push(item)

    def status(self) -> Status:
        return self._recorder.status()

    def fit(self, cues: Cues) -> Section:
        take = self._recorder.take()
        check_covered(cues, take.time_s, self._name)
        if self._earlier:
            return refresh(self._earlier, take, cues)
        if self._method == DEFAULT_METHOD:
            return learn_skin(take, cues)
        return learn_as_the_paper(take, cues, self._method)
