"""Records for tests, made without playing."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np

from game.exercises.results import DifficultyReached, LevelResult, Outcome, Repetition
from game.records.database import new_id
from game.records.sessions import Beginning
from game.scoring.quality import Quality
from game.scoring.trial import Measurement, Trial
from game.session.programme import Profile
from game.session.records import Answer, SessionEnd
from intent.calibration.signal_check import SignalCheck
from intent.hand.joints import JOINTS
from intent.learning.model import Model, Section

ARMBAND = ("emg:serial/COM3",)
FIRST_DAY = datetime(2130, 3, 1, 9, tzinfo=UTC)


def patient(store, pseudonym="Wren", inputs=ARMBAND):
    return store.patients.add(Profile(pseudonym=pseudonym, side="left"), 1, inputs)


def trial(seed=0, samples=60):
    time_s = 100 + np.arange(samples) / 40
    noise = np.random.default_rng(seed).normal(0, 0.5, (samples, len(JOINTS)))
    angles_deg = np.linspace(0, 60, samples)[:, None] + noise
    angles_deg[:, -1] = np.nan
    return Trial("", "match: close", "1", time_s, JOINTS, angles_deg, Measurement("emg", 40.0, "pattern"))


def repetition(number=1, completed=True, effort="missing", samples=60, level="open-close"):
    poses = trial(number, samples)
    quality = Quality(10.0 * (number % 10), "A sentence.", "good", "model", True, {"smoothness": 50.0})
    outcome = Outcome(completed, 1.0, {"completion_time_s": 1.5})
    return Repetition(
        level, "match", number, "close", outcome, 100.0, 2.0, 3.0, effort, poses, poses, quality
    )


def result(difficulty=7.0):
    reached = DifficultyReached(2.0, difficulty, difficulty == 10, 0, 0)
    figures = {"completion_rate_percent": 100.0}
    return LevelResult(
        "open-close",
        "Open and close",
        "match",
        1,
        "finished",
        3,
        3,
        90.0,
        3,
        12.0,
        6.0,
        figures,
        {},
        reached,
        (),
    )


def records(difficulty=7.0):
    return [
        Answer(5.0, "before", 0, "phantom_pain", 6),
        *map(repetition, (1, 2, 3)),
        result(difficulty),
        Answer(50.0, "after", 1, "phantom_pain", 4),
        SessionEnd("finished", 60.0, 12.0, 6.0, 0),
    ]


def beginning(patient, day=0, place="clinic", inputs=ARMBAND):
    return Beginning(new_id(), patient.id, FIRST_DAY + timedelta(day), "session", place, 1, inputs)


def session(store, patient, day=0, contents=None, **how):
    begun = beginning(patient, day, **how)
    with store.database.writing():
        store.sessions.begin(begun)
        for position, record in enumerate(records() if contents is None else contents):
            store.sessions.add(begun.id, position, record)
    return begun.id


def model(weights):
    section = Section(
        "pattern", ("rest", "close"), {}, {"weights": np.array(weights)}, SignalCheck(("close",))
    )
    return Model({"emg": section})


def weights_of(store, patient, inputs=()):
    return store.patients.model(patient.id, inputs).sections["emg"].arrays["weights"].tolist()


def everything(store):
    """Every row of every table, read by SQLite alone."""
    with closing(sqlite3.connect(store.database.path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return sorted(connection.iterdump())
