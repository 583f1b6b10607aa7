"""A simulated patient to explore. Their pain goes up and down by chance: it shows no effect of anything."""

from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from game.exercises.course import Player
from game.exercises.results import LevelResult
from game.exercises.run import LevelRun
from game.records.database import new_id
from game.records.json_columns import now
from game.records.patients import Patient
from game.records.ranges import RangeRecord
from game.records.sample_hand import SampleHand
from game.records.sessions import Beginning
from game.records.store import Store
from game.scoring.repetition import prepare_references
from game.session.programme import programme_from_fields
from game.session.questions import FEELINGS
from game.session.records import Answer, Moment, Record, SessionEnd
from intent.camera.methods import DEFAULT_METHOD
from intent.hand.joints import FINGERS, GREATEST_DEG, JOINT_INDEX, LEAST_DEG
from intent.hand.movements import MOVEMENTS

PSEUDONYM = "Sample patient"
_STAGE = 2
_PROGRAMME = {
    "profile": {"pseudonym": PSEUDONYM, "side": "left"},
    "inputs": ["sim"],
    "levels": [
        {"based_on": "open-close", "amounts": [0.7]},
        {"based_on": "match", "amounts": [0.7]},
        {"based_on": "tac", "repetitions": 1},
        {"based_on": "motion-test", "repetitions": 1},
    ],
}
_DAYS_AGO = (37, 34, 30, 27, 23, 16, 13, 9, 6, 2)
_AT_HOME_DAYS_AGO = (27, 13, 6)
_FEWEST_LEVELS = 2
_QUESTIONS_S = 240.0


def _answers(moment: Moment, time_s: float, levels: int, pain: float, random: Random) -> list[Answer]:
    """`pain` is the day's. Ratings before and after scatter alike around it."""
    return [
        Answer(time_s, moment, levels, "phantom_pain", round(pain + random.uniform(-1, 1))),
        Answer(time_s, moment, levels, "stump_pain", random.choice([1, 2, 2, 3])),
        *(Answer(time_s, moment, levels, feeling, 0) for feeling in FEELINGS),
        Answer(time_s, moment, levels, "telescoping", random.choice([7, 8])),
    ]


def _session(store: Store, patient: Patient, random: Random, level_count: int) -> list[Record]:
    programme = store.progress.continued(patient.id, patient.programme)
    player = Player(references=prepare_references(store.references.trials(patient.id)["baseline"]))
    hand, pain = SampleHand(random), random.uniform(4, 6.5)
    records: list[Record] = [*_answers("before", 0, 0, pain, random)]
    records.append(Answer(0, "before", 0, "weighted_pain", round(pain / 2.5, 1)))
    for level in programme.levels[:level_count]:
        seed = random.getrandbits(16)
        hand.play(LevelRun(level, frozenset(MOVEMENTS), seed=seed, player=player, on_record=records.append))
    results = [record for record in records if isinstance(record, LevelResult)]
    active_s = sum(result.active_s for result in results)
    duration_s = active_s + _QUESTIONS_S + level_count * programme.rest_s
    ending = SessionEnd(
        "finished" if level_count == len(programme.levels) else "stopped",
        duration_s,
        active_s,
        sum(result.missing_side_s for result in results),
        warnings=0,
    )
    return [*records, *_answers("after", duration_s, level_count, pain, random), ending]


def _range_of_motion(patient: Patient, measured: datetime, random: Random) -> RangeRecord:
    joints = [f"{finger}_{joint}" for finger in FINGERS for joint in ("mcp", "pip", "dip")]
    least = {joint: round(LEAST_DEG[JOINT_INDEX[joint]] / 4 + random.gauss(0, 3)) for joint in joints}
    greatest = {joint: round(GREATEST_DEG[JOINT_INDEX[joint]] - 15 + random.gauss(0, 4)) for joint in joints}
    return RangeRecord(new_id(), patient.id, measured, "right", DEFAULT_METHOD, least, greatest)


def add_sample_patient(store: Store) -> Patient:
    """Add the sample patient, unless they are there already."""
    with store.database.writing():
        known = store.patients.called(PSEUDONYM)
        if known and known.simulated:
            return known
        random, today = Random(4), now().replace(hour=10, minute=30, second=0, microsecond=0)
        first = today - timedelta(_DAYS_AGO[0])
        patient = store.patients.add_with(programme_from_fields(_PROGRAMME, PSEUDONYM), _STAGE)
        patient = replace(patient, simulated=True, created=first, stage_since=first)
        store.patients.put(patient)
        for days_ago in _DAYS_AGO:
            at_home, started = days_ago in _AT_HOME_DAYS_AGO, today - timedelta(days_ago)
            beginning = Beginning(
                new_id(), patient.id, started, "session", "home" if at_home else "clinic", _STAGE, ("sim",)
            )
            most = len(patient.programme.levels)
            records = _session(
                store, patient, random, random.randint(_FEWEST_LEVELS, most) if at_home else most
            )
            store.sessions.begin(beginning)
            for position, record in enumerate(records):
                store.sessions.add(beginning.id, position, record)
        for days_ago in _DAYS_AGO[::4]:
            store.ranges.put(_range_of_motion(patient, today - timedelta(days_ago), random))
        day = today.date()
        store.notes.add(patient.id, "note", "Everything about this patient is simulated.", first.date())
        store.notes.add(patient.id, "missed", "No transport.", day - timedelta(20))
        store.notes.add(patient.id, "follow_up", "By telephone.", day - timedelta(19), 5, 2)
        store.notes.add(patient.id, "medication", "Evening tablet moved to bedtime.", day - timedelta(14))
        return patient
