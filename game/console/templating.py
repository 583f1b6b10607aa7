"""The templates, and the words that they may use. All that is put into a page is escaped."""

from functools import cache

import jinja2

from game.console import catalogue, wording
from game.exercises.level import exercise_named
from game.scoring.quality import REFERENCE_NAMES
from game.words import movement_name
from intent.hand.movements import MOVEMENTS, REST


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("game.console"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=wording.counted,
        day=wording.day,
        day_and_time=wording.day_and_time,
        duration=wording.duration,
        figure=wording.figure,
        input=wording.input_name,
        joint=wording.joint_name,
        key=catalogue.key_of,
        label=lambda level: catalogue.label_of(level.name, level.title),
        limb=wording.limb,
        movement=movement_name,
        number=wording.number,
        plain=wording.plain,
        stage=wording.stage_name,
        task=wording.task_name,
        with_words=wording.with_words,
    )
    environment.globals.update(
        ENDINGS=wording.ENDINGS,
        FEELINGS=wording.FEELINGS,
        FIGURES=wording.FIGURES,
        MOVEMENTS=[movement for movement in MOVEMENTS if movement != REST],
        NOTE_KINDS=wording.NOTE_KINDS,
        REFERENCE_NAMES=REFERENCE_NAMES,
        STAGES=wording.STAGES,
        STAGE_OPTIONS=[(stage, wording.stage_name(stage)) for stage in range(len(wording.STAGES))],
        exercise_named=exercise_named,
        label_of=catalogue.label_of,
    )
    return environment
