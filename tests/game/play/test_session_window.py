"""A whole session in the real window, by real key presses. Snapshots stand in for the patient's eyes."""

import os
from contextlib import contextmanager

import pytest

from game.play.game_process import GameProcess
from game.play.jobs import Job
from game.records.store import Store
from game.session.programme import programme_from_fields
from game.words import movement_instruction, text
from intent.messages import Command
from tests.desktop import Game
from tests.game.play.watching import PATIENCE_S, until

MATCH = {"based_on": "open-close", "repetitions": 1, "amounts": [1.0], "rest_s": 0.5, "time_limit_s": 60}
JUDGE = {"based_on": "left-right", "movements": ["open"], "repetitions": 2, "rest_s": 0.5}


class Patient:
    def __init__(self, game, xdotool):
        self.game, self.keyboard = game, Game(game, None, xdotool, os.environ)

    @property
    def screen(self):
        snapshot = self.game.snapshot
        assert not snapshot.error
        return snapshot.state, snapshot.title, snapshot.options, snapshot.trials

    def answer(self, *keys):
        """Wait for a card, press the keys, and wait for it to go."""
        until(lambda: self.game.snapshot.options)
        card = self.screen
        self.keyboard.xdotool("key", *keys)
        until(lambda: self.screen != card)


@pytest.fixture
def store(data_home):
    with Store(data_home) as opened:
        yield opened


@pytest.fixture
def session(display, program, store, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")

    @contextmanager
    def start(**fields):
        profile = {"pseudonym": "Wren", "side": "left", "scan_s": 3}
        wren = store.patients.add_with(programme_from_fields({"profile": profile, **fields}, ""), 1)
        game = GameProcess(Job(wren.id, "session"), store.folder)
        try:
            until(lambda: game.snapshot.state != "starting")
            patient = Patient(game, program("xdotool"))
            assert patient.screen[1] == text("welcome.title")
            patient.keyboard.focus()
            yield patient
        finally:
            game.send(Command("quit"))
            game.wait(PATIENCE_S)

    return start


def stored(store, game):
    assert game.wait(PATIENCE_S).state == "finished"
    session_id = game.snapshot.session
    assert store.sessions.get(session_id).ending == "finished"
    answers = {(each.moment, each.question): each.value for each in store.sessions.answers(session_id)}
    return answers, store.sessions.results(session_id)


def match_both_postures(patient):
    keys = {movement_instruction("open"): "q", movement_instruction("close"): "w"}
    while keys:
        until(lambda: patient.game.snapshot.instruction in keys)
        seen = patient.game.snapshot
        key = keys.pop(seen.instruction)
        patient.keyboard.xdotool("keydown", key)
        until(lambda before=seen.trials: patient.game.snapshot.trials > before)
        patient.keyboard.xdotool("keyup", key)


def test_a_whole_session_is_played_by_keyboard_alone(session, store):
    with session(inputs=["keys"], levels=[MATCH, MATCH], rest_s=600, full_questions=False) as patient:
        patient.answer("Return")
        for phantom_pain, then_cards in [(["1", "0", "Return"], 0), (["Left", "Return"], 1)]:
            patient.answer(*phantom_pain)
            patient.answer("2", "Return")
            for _ in range(2 + then_cards):  # The feelings, any rest, and the level's introduction.
                patient.answer("Return")
            match_both_postures(patient)
            patient.answer("Return")
        for keys in (["3", "Return"], ["Right", "Return"], ["Down", "Return"], ["Return"], ["Return"]):
            patient.answer(*keys)
        answers, results = stored(store, patient.game)
    assert [result.completed for result in results] == [2, 2]
    assert [answers[moment, "phantom_pain"] for moment in ("before", "rest", "after")] == [10, 9, 3]
    assert (answers["after", "stump_pain"], answers["after", "dizzy"]) == (3, 1)


def test_a_whole_session_is_played_by_one_key_alone(session, store):
    with session(levels=[JUDGE, JUDGE], rest_s=600) as patient:
        patient.answer("space")
        patient.keyboard.xdotool("key", "space")
        until(lambda: patient.game.snapshot.marked == 1)
        patient.answer("space")
        closing = False
        while not closing:
            until(lambda: patient.game.snapshot.options)
            closing = store.sessions.get(patient.game.snapshot.session).ending is not None
            # One press takes a lone option; of several, two presses take the marked one.
            patient.answer(*["space"] * min(len(patient.game.snapshot.options), 2))
        answers, results = stored(store, patient.game)
    assert [result.trials for result in results] == [2, 2]
    assert answers["before", "phantom_pain"] == answers["after", "phantom_pain"] == 1
    assert {("rest", "dizzy"), ("before", "telescoping"), ("after", "telescoping")} <= answers.keys()
