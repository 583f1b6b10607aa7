import json
import multiprocessing
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from random import Random

import pytest

from game.activity import Tick
from game.play.visit import Recorded
from game.records import recorder as recording
from game.records.database import new_id
from game.records.recorder import Recorder
from game.records.store import Store
from game.records.transfer import import_file, write_backup
from game.scene import Appearance, Panel
from game.session.card import Card
from game.session.programme import programme_from_fields
from intent.messages import Command
from tests.conftest import ROOT
from tests.game.records import doomed, made_up

KILLS = 50


@pytest.fixture(scope="module")
def processes():
    """Where it can, start each process with the game loaded already."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([doomed.__name__])
    return context


@pytest.fixture
def wren(store):
    """Her repetitions are so short that much of the game's time goes on storing them."""
    level = {"based_on": "open-close", "repetitions": 50, "rest_s": 0, "hold_s": 0.2, "time_limit_s": 2}
    fields = {"profile": {"pseudonym": "Wren", "side": "left"}, "inputs": ["keys"], "levels": [level]}
    return store.patients.add_with(programme_from_fields(fields, ""), 1)


def test_killing_the_game_at_fifty_random_moments_loses_no_finished_repetition(
    processes, store, wren, data_home
):
    random = Random(0)
    store.close()
    for kill in range(KILLS):
        # Half of the time the console has the records open, and so no recovery follows the kill.
        console = Store(data_home) if kill % 2 else None
        session_id, (hearing, telling) = new_id(), processes.Pipe(duplex=False)
        game = processes.Process(target=doomed.play, args=(data_home, wren.id, session_id, telling))
        game.start()
        telling.close()
        seen = [hearing.recv() for _ in range(random.randint(1, 4))]
        time.sleep(random.uniform(0, 0.02))
        game.kill()
        game.join()
        with suppress(EOFError, OSError), hearing:
            while True:
                seen.append(hearing.recv())
        with console or Store(data_home) as after:
            assert after.database.value("PRAGMA integrity_check") == "ok"
            stored = after.sessions.repetitions(session_id)
            assert [repetition.movement for repetition in stored[: len(seen)]] == seen
            assert all(after.sessions.replay(session_id, each.position) for each in stored)
            assert after.sessions.get(session_id).ending is None


def test_the_game_the_console_and_a_backup_at_once_lose_nothing(
    processes, store, other, wren, data_home, tmp_path
):
    console = processes.Process(target=doomed.write_notes, args=(data_home, wren.id, 300))
    console.start()
    count = 0
    with Recorder(data_home) as recorder:
        on_record = recorder.session(made_up.beginning(wren))
        while count < 50 or console.is_alive():
            on_record(made_up.repetition(count, samples=5))
            count += 1
            if count == 40:
                write_backup(store, tmp_path / "backup")
            console.join(0.005)
    assert [int(note.text) for note in store.notes.of(wren.id)] == list(range(300))
    (session,) = store.sessions.of(wren.id)
    assert [each.number for each in store.sessions.repetitions(session.id)] == list(range(count))
    assert import_file(other, tmp_path / "backup").new_patients == 1


def test_while_the_records_are_busy_play_goes_on_and_the_screen_says_so(store, wren, data_home, monkeypatch):
    monkeypatch.setattr(recording, "_QUIET_FOR_S", 0)
    with Recorder(data_home) as recorder:
        screen = Recorded(Card(Panel("Thank you", options=("Close",)), Appearance(), 1.0), recorder)
        on_record = recorder.session(made_up.beginning(wren))
        with store.database.writing():
            for record in made_up.records():
                on_record(record)
            assert "not saved yet" in screen.scene().hud.notice
            screen.update(Tick(0, commands=[Command("choose")]))
            assert screen.inner.finished and not screen.finished
        screen.update(Tick(1))
        assert screen.finished and not screen.scene().hud.notice
        assert [(each.ending, each.repetitions) for each in store.sessions.of(wren.id)] == [("finished", 3)]


@pytest.mark.parametrize("reserve", [True, False])
def test_a_full_disk_loses_nothing(program, tmp_path, reserve):
    disk = shlex.quote(str(tmp_path))
    script = f'mount -t tmpfs -o size=20m small {disk} && exec "$0" -m {doomed.__name__} {disk} {reserve}'
    command = [program("unshare"), "--map-root-user", "--mount", "sh", "-c", script, sys.executable]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    outcome = json.loads(done.stdout)
    assert outcome["numbers"] == list(range(100))
    if reserve:
        assert (outcome["while_full"], outcome["problems"]) == (100, [])
    else:
        assert outcome["while_full"] < 100 and outcome["problems"] == ["full"]
