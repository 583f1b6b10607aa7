"""A telling picture of any level, for galleries."""

from dataclasses import replace

import numpy as np

from game.activity import Tick
from game.exercises.attempt import Posture
from game.exercises.hand_feed import resting_intent
from game.exercises.level import Level
from game.exercises.run import LevelRun
from game.scene import Appearance, Scene
from intent.calibration.cues import Labels
from intent.hand.movements import pose_of
from intent.messages import Command

STEP_S = 0.1
FOLLOWING = 0.25
"""The share of the way to the asked posture that the pretend hand goes in each step."""
LONGEST_S = 200.0
_SAMPLE_CUES = Labels(np.array([0.0, 1.0]), np.array(["rest", "close"]))


def preview_scene(level: Level, appearance: Appearance | None = None) -> Scene:
    """Play the level's start with a pretend hand, up to the moment that shows best what it is about."""
    run = LevelRun(
        level, frozenset(level.single_movements), cues=_SAMPLE_CUES, appearance=appearance or Appearance()
    )
    posture: Posture = {}
    for now_s in np.arange(0, LONGEST_S, STEP_S).tolist():
        attempt, asked = run.course.attempt, run.prompt.posture
        if run.finished or attempt is None or (run.trying and attempt.photogenic):
            break
        posture = {
            movement: posture.get(movement, 0.0) * (1 - FOLLOWING) + asked.get(movement, 0.0) * FOLLOWING
            for movement in level.single_movements
        }
        intent = replace(resting_intent(now_s), posture=posture, pose=pose_of(posture))
        run.update(Tick(now_s, [intent], commands=[] if now_s else [Command("start")]))
    return run.scene()
