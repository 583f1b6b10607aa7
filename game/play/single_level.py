"""One level played by itself, outside a session."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.exercises.course import Player
from game.exercises.level import Level, exercise_named
from game.exercises.results import LevelResult
from game.exercises.run import LevelRun
from game.play.loop import Attendant
from game.play.stage import open_stage
from game.scene import Appearance
from game.view_names import ViewName
from intent.calibration.cues import Labels
from intent.engine.link import Setup
from intent.engine.offline import cues_of, is_recording
from intent.errors import UserError


def labels_to_follow(level: Level, setup: Setup, cue_file: Path | None) -> Labels | None:
    """Return the first recording's labels as movements, for a level only and never for the engine."""
    if not exercise_named(level.exercise).from_recording:
        return None
    recording = next(filter(is_recording, setup.inputs), None)
    cues = cues_of(recording, setup.options, cue_file) if recording else None
    if not isinstance(cues, Labels):
        raise UserError(
            f"The level {level.name} follows a recording's labels. "
            "Give --input a recording, with a `label` column or with a file of labels in --cues."
        )
    names, rows = np.unique(cues.labels, return_inverse=True)
    return replace(cues, labels=np.array([setup.model.movement_of(name) for name in names.tolist()])[rows])


def play_level(
    level: Level,
    setup: Setup,
    *,
    view: ViewName = "screen",
    headless: bool = False,
    screenshot: Path | None = None,
    cues: Path | None = None,
    attendants: Sequence[Attendant] = (),
) -> LevelResult:
    labels = labels_to_follow(level, setup, cues)
    if not exercise_named(level.exercise).needs_sensor:
        setup = replace(setup, inputs=("keys",))
    with open_stage(setup, level.movements, view=view, headless=headless) as stage:
        run = LevelRun(
            level,
            stage.link.movements,
            cues=labels,
            appearance=Appearance(setup.options.side),
            player=Player(can_combine=stage.link.can_combine),
        )
        if run.problem:
            raise UserError(run.problem)
        stage.run(run, attendants, screenshot)
    return run.result
