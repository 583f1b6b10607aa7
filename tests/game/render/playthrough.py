"""A level's scenes, as a made-up hand plays it."""

import numpy as np

from game.exercises.level import exercise_named
from intent.calibration.cues import Labels
from tests.game.exercises.playing import table_for

EASING = 0.12
"""The share of the way to its target that the hand goes in one tick."""
LABELS = Labels(np.arange(0.0, 60.0, 2.0), np.array(["rest", "close", "rest", "open", "rest"] * 6))


def scenes_of(level):
    """Yield a scene for each tick, from the first trial to the level's end."""
    table = table_for(level, cues=LABELS if exercise_named(level.exercise).from_recording else None)
    table.until_trying()
    hand = {}
    while not table.activity.finished:
        asked, choice = table.activity.prompt.posture, table.activity.unattended_choice()
        hand = {
            name: hand.get(name, 0) + EASING * (asked.get(name, 0) - hand.get(name, 0))
            for name in hand | asked
        }
        table.tick(hand, [choice] if choice else [])
        yield table.activity.scene()
