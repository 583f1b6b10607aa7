"""Playing an activity on made-up intents, with no engine."""

import numpy as np

from game.activity import Tick
from game.exercises.level import level_from_fields
from game.exercises.run import LevelRun
from intent.hand.movements import MOVEMENTS, pose_of
from intent.messages import Command, Intent, Status

STEP_S = 0.05
EVERY_MOVEMENT = frozenset(MOVEMENTS[1:])
EMG = Status("emg", "ok", 1000.0, "covariance")


def edited(name, **fields):
    return level_from_fields({"based_on": name, **fields}, "a test")


def intent_of(time_s, posture, signal="ok", movement=None, placement=None):
    leading = movement or "+".join(part for part, amount in posture.items() if amount > 0.1) or "rest"
    return Intent(time_s, leading, 1.0, posture, posture, pose_of(posture), np.ones(24), signal, placement)


class Table:
    """Holds an activity and its clock, and keeps all that comes out."""

    def __init__(self, activity, records=None, statuses=(EMG,)):
        self.activity, self.records, self.statuses = activity, records, statuses
        self.now_s = 0.0
        self.events, self.sounds = [], []

    def tick(self, posture=None, commands=(), ended=False, **details):
        self.now_s = round(self.now_s + STEP_S, 6)
        intents = [] if posture is None else [intent_of(self.now_s, posture, **details)]
        effects = self.activity.update(Tick(self.now_s, intents, self.statuses, commands, ended))
        self.events += effects.events
        self.sounds += effects.sounds

    def hold(self, posture, seconds, **details):
        for _ in range(round(seconds / STEP_S)):
            self.tick(posture, **details)

    def press(self, action, value=None):
        self.tick({}, [Command(action, value)])

    def until(self, condition, hand=lambda _asked: {}, unattended=True):
        for _ in range(100_000):
            if condition():
                return
            choice = self.activity.unattended_choice() if unattended else None
            self.tick(hand(self.activity.prompt.posture), [choice] if choice else [])
        raise AssertionError("It never happened.")

    def until_trying(self):
        self.until(lambda: self.activity.trying)

    def to_the_end(self, hand=dict):
        """By default the hand does at once just what is asked."""
        self.until(lambda: self.activity.finished, hand)

    @property
    def hud(self):
        return self.activity.scene().hud


def table_for(level, movements=EVERY_MOVEMENT, **options):
    records = []
    return Table(LevelRun(level, frozenset(movements), on_record=records.append, **options), records)
