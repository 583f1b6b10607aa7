from random import Random
from typing import get_args
from unittest.mock import Mock, patch

import pytest

from game.exercises.level import builtin_levels
from game.exercises.results import LevelResult, Repetition
from game.guided_calibration import GuidedCalibration
from game.scene import Appearance, Panel
from game.session.card import Card
from game.session.programme import programme_from_fields
from game.session.records import Answer, SessionEnd
from game.session.run import SessionRun
from intent.messages import Action, Command
from tests.game.exercises.playing import EVERY_MOVEMENT, Table

SHORT = {"based_on": "open-close", "repetitions": 1}
PROFILE = {"pseudonym": "Heron", "side": "left"}


class Session(Table):
    def __init__(self, available=EVERY_MOVEMENT, **fields):
        defaults = {"profile": PROFILE, "levels": [SHORT, SHORT], "rest_s": 5, "full_questions": False}
        self.calibrations, self.available = [], frozenset(available)
        records = []
        programme = programme_from_fields(defaults | fields, "a test")
        super().__init__(
            SessionRun(programme, self.calibrate, lambda: self.available, on_record=records.append), records
        )

    def calibrate(self, movements, refresh):
        self.calibrations.append((set(movements), refresh))
        self.available |= set(movements)
        return Card(Panel("Calibration", options=("Done",)), Appearance(), 1.0)

    @property
    def title(self):
        return self.hud.panel.title if self.hud.panel else ""

    def until_asked(self, words):
        self.until(lambda: words in self.title, dict)

    def answer(self, *choices):
        for choice in choices:
            self.press("choose", choice)

    def answers(self, moment):
        return {each.question: each.value for each in self.of(Answer) if each.moment == moment}

    def of(self, kind):
        return [record for record in self.records if isinstance(record, kind)]


def test_a_session_asks_calibrates_plays_rests_asks_again_and_sums_up():
    session = Session()
    titles = []

    def hand(asked):
        if session.title and titles[-1:] != [session.title]:
            titles.append(session.title)
        return asked

    session.to_the_end(hand)
    check = ["phantom pain", "stump", "any of these"]
    level = ["Open and close", "done"]
    expected = ["Welcome", *check, "Calibration", *level, *check, "Rest", *level, *check, "Thank you"]
    assert all(words in title for words, title in zip(expected, titles, strict=True))
    kinds = [type(record) for record in session.records]
    played = [Repetition, Repetition, LevelResult]
    assert kinds == [*[Answer] * 5, *played, *[Answer] * 5, *played, *[Answer] * 5, SessionEnd]
    assert session.records[-1].ending == "finished"


def test_a_whole_session_can_be_played_and_answered_with_one_switch():
    session = Session(levels=["left-right", SHORT], full_questions=True)
    while not session.activity.finished:
        panel = session.hud.panel
        if panel is None:
            session.tick(session.activity.prompt.posture)
            continue
        wanted = 7 if "phantom pain right now" in panel.title else 0
        session.press("switch")
        if len(panel.options) > 1:
            session.until(lambda: session.hud.panel.marked == wanted, unattended=False)  # noqa: B023
            session.press("switch")
            session.tick({})
    assert session.answers("before")["phantom_pain"] == session.answers("after")["phantom_pain"] == 7
    assert [result.ending for result in session.of(LevelResult)] == ["finished"] * 2


@pytest.mark.parametrize(
    ("at_rest", "title", "ending"),
    [
        ((4, 1, 0), "Rest", "finished"),
        ((5, 1, 0), "Your pain has gone up", "pain"),
        ((3, 3, 0), "Your pain has gone up", "pain"),
        ((3, 1, 1, 0), "Let’s pause here", "unwell"),
        ((3, 1, 2, 0), "Let’s pause here", "unwell"),
        ((3, 1, 1, 1, 3, 0), "Rest", "finished"),
    ],
)
def test_a_rise_of_two_or_dizziness_or_distress_pauses_and_by_default_finishes(at_rest, title, ending):
    session = Session()
    session.answer(0, 3, 1, 0)
    session.until_asked("phantom pain")
    session.answer(*at_rest)
    assert session.title == title
    assert not session.activity.scene().limbs
    session.to_the_end()
    assert session.activity.end.ending == ending
    assert len(session.of(LevelResult)) == (2 if ending == "finished" else 1)
    assert "phantom_pain" in session.answers("after")


def test_stop_hides_the_limb_at_once_and_still_asks_about_pain():
    session = Session()
    session.until(lambda: session.of(Repetition), dict)
    session.press("stop")
    assert not session.activity.scene().limbs
    assert session.events[-2].kind == "stop"
    session.to_the_end()
    assert [(result.ending, result.trials) for result in session.of(LevelResult)] == [("stopped", 1)]
    assert session.activity.end.ending == "stopped"
    assert session.answers("after")


@pytest.mark.parametrize("halt", ["stop", "switch"])
def test_leaving_a_calibration_offers_to_finish_and_a_summary_of_nothing_has_no_figures(halt):
    trainer = Mock()
    with patch.object(Session, "calibrate", lambda _, movements, __: GuidedCalibration(trainer, movements)):
        session = Session()
    session.answer(0, 3, 1, 0, 0)
    session.press(halt)
    session.answer(1)
    assert session.hud.panel.options[0] == "Finish for today"
    assert not session.activity.scene().limbs
    session.answer(0)
    assert (session.activity.end.ending, session.hud.panel.lines) == ("stopped", ())


@pytest.mark.parametrize("action", ["quit", "stop"])
@pytest.mark.parametrize("ticks", [0, 2, 4, 6, 40, 140, 165, 200, 400])
def test_leaving_at_any_moment_ends_with_exactly_one_end_record(action, ticks):
    session = Session()
    session.until(lambda: session.now_s >= 0.05 * ticks or session.activity.finished, dict)
    for _ in range(1 if action == "quit" else 4):
        session.press(action)
    assert session.activity.finished
    assert session.of(SessionEnd) == [session.records[-1]]
    assert sum(result.trials for result in session.of(LevelResult)) == len(session.of(Repetition))


@pytest.mark.parametrize("seed", range(12))
def test_no_run_of_commands_or_dropouts_can_break_a_session(seed):
    random = Random(seed)
    names = [level.name for level in builtin_levels() if level.name != "follow"]
    session = Session(
        random.sample(sorted(EVERY_MOVEMENT), 22), levels=random.sample(names, 8), calibration="none"
    )
    actions = [action for action in get_args(Action) if action not in ("quit", "stop")]
    for _ in range(1500):
        commands = [Command(random.choice(actions), random.choice([None, None, -1, 0, 1, 99, "x"]))]
        signal = "lost" if random.random() < 0.02 else "ok"
        session.tick(session.activity.prompt.posture, commands * (random.random() < 0.15), signal=signal)
        session.activity.scene()
    session.press("quit")
    assert len(session.of(SessionEnd)) == 1


def test_the_time_cap_ends_play_in_time_for_the_last_questions():
    session = Session(levels=["match"] * 5, minutes=2)
    session.to_the_end()
    assert session.activity.end.ending == "out_of_time"
    assert 90 < session.activity.end.duration_s <= 120
    assert session.of(LevelResult)[-1].ending == "out_of_time"
    assert session.answers("after")


def test_weighted_pain_is_the_mean_of_the_levels_by_their_share_of_time():
    session = Session(full_questions=True)
    session.answer(0, 0, 0, 0, 2, 5, 0, 2, 0)
    answers = session.answers("before")
    assert answers["time_worst"] == pytest.approx(0.1)
    assert answers["weighted_pain"] == pytest.approx(0.5 * 1 + 0.2 * 3 + 0.1 * 5)


def test_nothing_is_recorded_for_a_question_that_was_skipped_or_pressed_through():
    session = Session(full_questions=True)
    for action in ("start", "start", "skip"):
        session.press(action)
    session.to_the_end()
    assert set(session.answers("before")) == {"stump_pain", "dizzy", "distressed", "frozen", "telescoping"}


def test_the_limb_is_drawn_as_short_as_it_is_felt_today():
    session = Session(full_questions=True, profile=PROFILE | {"skin_tone": 0.9, "above_elbow": True})
    session.until_asked("Where do you feel")
    session.answer(0)
    session.until_asked("Open and close")
    look = session.activity.scene().appearance
    assert (look.side, look.above_elbow, look.skin_tone, round(look.length, 2)) == ("left", True, 0.9, 0.3)


@pytest.mark.parametrize(
    ("available", "fields", "expected"),
    [
        ((), {}, [({"open", "close"}, False)]),
        (("open", "close"), {}, [({"open", "close"}, True)]),
        (("open", "close"), {"calibration": "full"}, [({"open", "close"}, False)]),
        (("open", "close"), {"calibration": "none"}, []),
        (("open",), {"levels": [SHORT, "egg"]}, [({"open", "close"}, False)]),
        ((), {"levels": ["imagine"]}, []),
        ((), {"profile": PROFILE | {"allowed": ["open"]}}, [({"open"}, False)]),
    ],
)
def test_calibration_is_only_as_long_as_it_has_to_be(available, fields, expected):
    session = Session(available, **fields)
    session.until(lambda: session.of(LevelResult), dict)
    assert session.calibrations == expected


def test_a_movement_that_is_not_allowed_is_never_asked_for():
    session = Session(profile=PROFILE | {"allowed": ["open"]})
    session.to_the_end()
    assert {repetition.movement for repetition in session.of(Repetition)} == {"open"}
