"""Calibrating a stored patient, and keeping what is learnt."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from game.activity import Activity, Effects, Tick
from game.guided_calibration import GuidedCalibration
from game.play.stage import Stage, open_stage
from game.play.visit import Recorded, Visit
from game.records.recorder import Recorder
from game.records.store import Store
from intent.calibration.schedule import movements_to_calibrate
from intent.calibration.trainer import Manner
from intent.engine.inputs import kind_and_place
from intent.engine.kinds import kind_named
from intent.engine.link import Setup
from intent.engine.offline import is_recording
from intent.engine.teaching import TAUGHT
from intent.errors import UserError
from intent.hand.movements import parts_of
from intent.learning.model import Model
from intent.messages import Command


def contractions_for(movements: Sequence[str], model: Model) -> list[str]:
    """Return what the patient must do to drive these movements, where the therapist has mapped another."""
    mapped = {movement: label for label, movement in model.mapping.items()}
    taken = {label for label, movement in model.mapping.items() if label != movement}
    taken |= {model.mapping[label] for label in taken}
    return [
        mapped.get(movement, movement)
        for movement in movements
        if movement in mapped or taken.isdisjoint(parts_of(movement))
    ]


class Calibrations:
    """Makes a visit's calibrations. As an `Attendant`, it stores each as soon as the patient accepts it."""

    def __init__(self, visit: Visit, setup: Setup, stage: Stage, recorder: Recorder) -> None:
        self._visit, self._stage, self._recorder = visit, stage, recorder
        self._model = setup.model
        self._kinds = {name: kind_named(name) for name, _ in map(kind_and_place, setup.inputs)}
        self._latest: GuidedCalibration | None = None

    @property
    def learnable(self) -> bool:
        return any(kind.learner for kind in self._kinds.values())

    def guided(self, contractions: Sequence[str], manner: Manner) -> GuidedCalibration:
        if self._stage.view is None and self._stage.link.live:
            raise UserError("A person has to see the prompts, so a calibration needs a screen.")
        self._latest = GuidedCalibration(
            self._stage.link,
            contractions,
            refresh=manner == "refresh",
            taught=manner == "taught",
            appearance=self._visit.programme.profile.appearance,
            scan_s=self._visit.programme.profile.scan_s,
        )
        return self._latest

    def for_session(self, movements: Sequence[str], refresh: bool) -> Activity | None:
        programme = self._visit.programme
        needed = [name for name, kind in self._kinds.items() if kind.needs_model]
        if not self.learnable or (refresh and not needed) or any(map(is_recording, programme.inputs)):
            return None
        if refresh and not self._model.sections.keys() >= set(needed):
            movements, refresh = programme.movements, False
        contractions = contractions_for(movements, self._model)
        return self.guided(contractions, "refresh" if refresh else "full") if contractions else None

    def commands(self) -> Sequence[Command]:
        return ()

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        if self._latest and self._latest.model:
            self._model, self._latest = self._latest.model, None
            learnt = Model({name: each for name, each in self._model.sections.items() if name in self._kinds})
            self._recorder.keep(partial(self._keep, learnt))

    def _keep(self, learnt: Model, store: Store) -> None:
        visit = self._visit
        store.patients.set_model(visit.patient.id, learnt, visit.programme.inputs)
        if visit.extras.model.mapping:  # It came with --model, and the labels would mean nothing without it.
            store.patients.set_mapping(visit.patient.id, self._model.mapping)


def calibrate_patient(visit: Visit, manner: Manner = "full", contractions: Sequence[str] = ()) -> None:
    """With no `contractions`, a full calibration asks for those that the programme needs."""
    setup = replace(visit.setup(), will_calibrate=True)
    if any(map(is_recording, setup.inputs)):
        raise UserError("A recording cannot follow the prompts. Choose a live input, or the simulated arm.")
    if manner == "taught":
        contractions = TAUGHT
    elif manner == "full":
        contractions = contractions or contractions_for(visit.programme.movements, setup.model)
    with (
        visit.recording() as recorder,
        open_stage(setup, headless=visit.headless, real_time=visit.real_time) as stage,
    ):
        calibrations = Calibrations(visit, setup, stage, recorder)
        if not calibrations.learnable:
            raise UserError("This input needs no calibration. Start a session.")
        calibration = calibrations.guided(contractions or movements_to_calibrate(None, setup.model), manner)
        stage.run(Recorded(calibration, recorder), [calibrations, *visit.attendants])
    if calibration.model is None:
        raise UserError(calibration.failure or "The calibration was not finished, so nothing was saved.")
