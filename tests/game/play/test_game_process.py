import os
import subprocess
import sys

import psutil
import pytest

from game.exercises.level import level_from_fields
from game.play.game_process import GameProcess
from game.play.jobs import Job
from game.records.store import Store
from game.session.programme import programme_from_fields
from intent.messages import Command
from tests.game.play.watching import PATIENCE_S, until

SHORT = {"based_on": "open-close", "repetitions": 1, "rest_s": 0.5, "time_limit_s": 2}


@pytest.fixture
def store(data_home, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with Store(data_home) as opened:
        yield opened


def patient(store, **fields):
    usual = {"profile": {"pseudonym": "Wren", "side": "left"}, "inputs": ["sim"], "levels": [SHORT]}
    return store.patients.add_with(programme_from_fields(usual | fields, ""), 1)


def test_with_no_display_a_session_on_the_simulated_arm_runs_to_its_end(store):
    wren = patient(store)
    last = GameProcess(Job(wren.id, "session"), store.folder).wait(PATIENCE_S)
    assert (last.state, last.windowed, last.completed, last.level_number) == ("finished", False, 2, 1)
    assert store.sessions.get(last.session).ending == "finished"
    assert store.patients.get(wren.id).calibrated


def test_the_console_follows_a_level_pauses_it_and_makes_it_harder(store):
    level = level_from_fields(SHORT | {"repetitions": 50, "difficulty_start": 4}, "")
    game = GameProcess(Job(patient(store, inputs=["keys"]).id, "level", level, real_time=True), store.folder)
    try:
        until(lambda: game.snapshot.trials)
        assert (game.snapshot.level, len(game.snapshot.pose), game.snapshot.planned) == (level.title, 24, 100)
        assert [each.kind for each in game.snapshot.inputs] == ["keys"]
        game.send(Command("pause"))
        until(lambda: game.snapshot.paused and game.snapshot.title == "Paused")
        before = game.snapshot.difficulty
        game.send(Command("harder"))
        until(lambda: game.snapshot.difficulty > before)
    finally:
        game.send(Command("stop"))
    last = game.wait(PATIENCE_S)
    session = store.sessions.get(last.session)
    assert (last.state, session.ending, session.repetitions) == ("finished", "stopped", last.trials)


def test_a_job_that_cannot_be_done_ends_in_a_sentence(store):
    last = GameProcess(Job(patient(store, inputs=["keys"]).id, "calibration"), store.folder).wait(PATIENCE_S)
    assert (last.state, last.error) == ("failed", "This input needs no calibration. Start a session.")


def test_a_game_that_dies_is_reported(store):
    game = GameProcess(Job(patient(store).id, "session"), store.folder)
    psutil.Process(game.pid).kill()
    assert "stopped unexpectedly" in game.wait(PATIENCE_S).error and not game.running


CONSOLE = """
import sys, time
from pathlib import Path
from game.play.game_process import GameProcess
from game.play.jobs import Job

game = GameProcess(Job(sys.argv[1], "session", real_time=True), Path(sys.argv[2]))
while game.running and game.snapshot.state == "starting":
    time.sleep(0.01)
print(game.pid, flush=True)
game.wait()
"""


@pytest.mark.parametrize("accident", ["kill", "suspend"])
def test_the_session_goes_on_when_the_console_dies_or_stalls(store, accident):
    # A stalled console's pipe is full after about six seconds.
    level = SHORT | {"repetitions": 2 if accident == "suspend" else 1}
    wren = patient(store, inputs=["keys"], levels=[level], full_questions=False)
    command = [sys.executable, "-c", CONSOLE, wren.id, os.fspath(store.folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as console:
        try:
            console.stdout.readline()
            getattr(psutil.Process(console.pid), accident)()
            until(lambda: any(session.ending for session in store.sessions.of(wren.id)))
        finally:
            console.kill()
    (session,) = store.sessions.of(wren.id)
    assert (session.ending, session.repetitions) == ("finished", 2 * level["repetitions"])
