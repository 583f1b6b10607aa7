"""A stored patient's whole session, recorded as it goes."""

from collections.abc import Sequence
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
    """For a session at home."""


class _Courier:
    """At home, writes the results file once. As an `Attendant`, it does so when the summary appears."""

    def __init__(self, visit: Visit) -> None:
        self.path: Path | None = None
        self.remark = ""
        self._visit = visit
        self._following: tuple[SessionRun, Recorded, Recorder] | None = None

    def follow(self, run: SessionRun, screen: Recorded, recorder: Recorder) -> None:
        self._following = run, screen, recorder

    def deliver(self) -> None:
        visit = self._visit
        if visit.patient.home_folder and self._following and not self.remark:
            self.path = leave_results(visit.store, visit.patient)
            self.remark = text("records.no_results")
            if self.path:
                folder = self.path.parent.name or self.path.parent
                self.remark = text("records.results", file=self.path.name, folder=folder)
            visit.say(self.remark)

    def commands(self) -> Sequence[Command]:
        return ()

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        if self._following:
            run, screen, recorder = self._following
            if run.end and not recorder.waiting:
                self.deliver()
                screen.remark = self.remark


def play_session(visit: Visit) -> Played:
    programme = visit.store.progress.continued(visit.patient.id, visit.programme)
    setup = visit.setup(needs_sensor=bool(programme.sensor_levels))
    guided = programme.calibration != "none" and not any(map(is_recording, setup.inputs))
    setup = replace(setup, will_calibrate=guided)
    references, beginning, courier = visit.references(), visit.beginning("session"), _Courier(visit)
    try:
        with (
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
                references=references,
                seed=visit.seed,
                on_record=on_record,
            )
            screen = Recorded(run, recorder)
            courier.follow(run, screen, recorder)
            stage.run(screen, [calibrations, courier, *visit.attendants])
    finally:
        courier.deliver()
    return Played(run.end, run.results, courier.path)
