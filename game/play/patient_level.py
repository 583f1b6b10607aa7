"""One level played by a stored patient, recorded as a session with no questions."""

from pathlib import Path

from game.exercises.course import Player
from game.exercises.level import Level, exercise_named
from game.exercises.results import LevelResult
from game.exercises.run import LevelRun
from game.play.single_level import labels_to_follow
from game.play.stage import open_stage
from game.play.visit import Recorded, Visit
from game.records.home import leave_results
from game.session.records import SessionEnd, SessionEnding
from intent.errors import UserError


def _end_of(result: LevelResult) -> SessionEnd:
    ending: SessionEnding = result.ending if result.ending in ("finished", "out_of_time") else "stopped"
    return SessionEnd(ending, result.active_s, result.active_s, result.missing_side_s, warnings=0)


def play_patient_level(
    visit: Visit, level: Level, screenshot: Path | None = None, cues: Path | None = None
) -> LevelResult:
    alone = visit.programme.model_copy(update={"levels": (level,)})
    (level,) = visit.store.progress.continued(visit.patient.id, alone).levels
    setup = visit.setup(exercise_named(level.exercise).needs_sensor)
    labels, references, profile = labels_to_follow(level, setup, cues), visit.references(), alone.profile
    with (
        visit.recording() as recorder,
        open_stage(
            setup, level.movements, view=alone.view, headless=visit.headless, real_time=visit.real_time
        ) as stage,
    ):
        on_record = recorder.session(visit.beginning("level"))
        run = LevelRun(
            level,
            stage.link.movements,
            cues=labels,
            appearance=profile.appearance,
            seed=visit.seed,
            player=Player(profile.phantom(), references, profile.scan_s, stage.link.can_combine),
            on_record=on_record,
        )
        if run.problem:
            raise UserError(run.problem)
        stage.run(Recorded(run, recorder), visit.attendants, screenshot)
        on_record(_end_of(run.result))
    if visit.patient.home_folder:
        leave_results(visit.store, visit.patient)
    return run.result
