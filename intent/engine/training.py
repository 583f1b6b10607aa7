"""One calibration in progress, for all the inputs at once."""

import dataclasses
from collections.abc import Sequence

from intent.calibration.cues import Cues
from intent.calibration.trainer import Manner
from intent.decoding import Reading
from intent.engine.inputs import Input
from intent.engine.teaching import cues_from
from intent.errors import UserError
from intent.learning.model import Model


class Training:
    def __init__(self, inputs: Sequence[Input], model: Model, manner: Manner) -> None:
        self.model = model
        """The last model learnt, or else the one from before."""
        self._earlier = model
        self._teacher = _teacher_among(inputs) if manner == "taught" else None
        self._lessons: list[Reading] = []
        # Only a full calibration is sure to include the open hand and the fist that a camera learns from.
        learners = [
            (pupil, pupil.kind.learner)
            for pupil in inputs
            if pupil.kind.learner and (pupil.kind.needs_model or manner == "full")
        ]
        self.pupils = [pupil for pupil, _ in learners]
        for pupil, learner in learners:
            earlier = model.sections.get(pupil.kind_name) if manner == "refresh" else None
            if manner == "refresh" and earlier is None:
                raise UserError(
                    f"There is no {pupil.kind_name} calibration to refresh. Calibrate in full first."
                )
            pupil.learner = learner(pupil.source, pupil.options, earlier)

    def hear(self, source: Input, readings: Sequence[Reading]) -> None:
        if source is self._teacher:
            self._lessons += readings

    def learn(self, cues: Cues | None) -> Model:
        """Fit every pupil. `cues` are on the engine's clock; None takes the teacher's."""
        if cues is None:
            cues = cues_from(self._lessons, self._teacher.offset_s if self._teacher else 0.0)
        sections = dict(self._earlier.sections)
        for pupil in self.pupils:
            if pupil.learner:
                own_clock = dataclasses.replace(cues, time_s=cues.time_s + pupil.offset_s)
                sections[pupil.kind_name] = pupil.learner.fit(own_clock)
        self.model = dataclasses.replace(self._earlier, sections=sections)
        return self.model

    def end(self) -> None:
        for pupil in self.pupils:
            pupil.learner = None


def _teacher_among(inputs: Sequence[Input]) -> Input:
    teachers = [source for source in inputs if source.decoder and not source.kind.needs_model]
    if not teachers or not any(source.kind.needs_model for source in inputs):
        raise UserError("Teaching needs a camera on the intact hand, and EMG or tags on the stump.")
    return teachers[0]
