"""A stored patient's whole session, recorded as it goes."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from game.activity import Activity, Effects, Tick
from game.exercises.results import LevelResult
from game.play.patient_calibration import Calibrations
from game.play.stage import open_stage
from game.play.visit import Recorded, Visit
from game.records.home import leave_results
from game.records.recorder import Recorder
from game.session.records import Answer, Record, SessionEnd
from game.session.run import SessionRun
from game.words import text
from intent.engine.offline import is_recording
from intent.messages import Command


@dataclass(frozen=True)
class Played:
    end: SessionEnd | None
    results: Sequence[LevelResult]
    results_file: Path | None
    remark: str
    """At home, tells the patient where the results file is."""


class _Courier:
    """At home, writes the results file once. As an `Attendant`, it does so when the summary appears."""

    def __init__(self, visit: Visit, run: SessionRun, screen: Recorded, recorder: Recorder) -> None:
        self.path: Path | None = None
        self._visit, self._run, self._screen, self._recorder = visit, run, screen, recorder

    def deliver(self) -> None:
        visit, screen = self._visit, self._screen
        if visit.patient.home_folder and not screen.remark:
            self.path = leave_results(visit.store, visit.patient)
            screen.remark = text("records.no_results")
            if self.path:
                folder = self.path.parent.name or self.path.parent
                screen.remark = text("records.results", file=self.path.name, folder=folder)

    def commands(self) -> Sequence[Command]:
        return ()

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        if self._run.end and not self._recorder.waiting:
            self.deliver()


def play_session(visit: Visit) -> Played:
    programme = visit.store.progress.continued(visit.patient.id, visit.programme)
    setup = visit.setup(needs_sensor=bool(programme.sensor_levels))
    guided = programme.calibration != "none" and not any(map(is_recording, setup.inputs))
    setup = replace(setup, will_calibrate=guided)
    references, beginning = visit.references(), visit.beginning("session")
    with (
        ExitStack() as once_all_is_stored,
        visit.recording() as recorder,
        open_stage(
            setup,
            () if guided else programme.movements,
            view=programme.view,
            headless=visit.headless,
            real_time=visit.real_time,
        ) as stage,
    ):
        store = recorder.session(beginning)

        def on_record(record: Record) -> None:
            # With no window a stand-in presses the keys, and its answers are nobody's pain.
            if not (isinstance(record, Answer) and visit.headless and not beginning.simulated):
                store(record)

        calibrations = Calibrations(visit, setup, stage, recorder)
        run = SessionRun(
            programme,
            calibrations.for_session,
            lambda: stage.link.movements,
            can_combine=stage.link.can_combine,
            references=references,
            seed=visit.seed,
            on_record=on_record,
        )
        screen = Recorded(run, recorder)
        courier = _Courier(visit, run, screen, recorder)
        once_all_is_stored.callback(courier.deliver)
        stage.run(screen, [calibrations, courier, *visit.attendants])
    return Played(run.end, run.results, courier.path, screen.remark)
