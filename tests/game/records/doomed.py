"""Games that meet with accidents. Each runs in a process of its own."""

import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from game.cli.options import input_options
from game.play.patient_session import play_session
from game.play.visit import Visit
from game.records.recorder import Recorder
from game.records.store import Store
from intent.engine.link import Setup
from tests.game.records import made_up


class Witness:
    """Tells of each repetition that the patient has seen end."""

    def __init__(self, pipe):
        self._pipe = pipe

    def commands(self):
        return ()

    def watch(self, tick, effects, activity):
        for event in effects.events:
            if event.kind == "repetition":
                self._pipe.send(event.name)


def play(folder, patient_id, session_id, pipe):
    with Store(folder) as store:
        patient, extras = store.patients.get(patient_id), Setup((), options=input_options())
        watched = {"attendants": [Witness(pipe)], "session_id": session_id}
        play_session(Visit(store, patient, patient.programme, extras, headless=True, **watched))


def write_notes(folder, patient_id, count):
    with Store(folder) as store:
        for number in range(count):
            store.notes.add(patient_id, "note", str(number))


def _fill(path):
    with suppress(OSError), path.open("ab", buffering=0) as file:
        while file.write(bytes(4096)):
            pass


def record_on_a_disk_that_fills(folder, reserve):
    """`folder` is a small disk. Print what is stored once it is full, and again once it has been cleared."""
    with Store(folder) as store:
        wren, told = made_up.patient(store), threading.Event()
        if not reserve:
            _fill(folder / "films")
            os.truncate(folder / "films", (folder / "films").stat().st_size - 100_000)
        problems = []
        with Recorder(folder, lambda problem: (problems.append(problem), told.set())) as recorder:
            on_record = recorder.session(made_up.beginning(wren))
            on_record(made_up.repetition(0))
            while reserve and sum(path.stat().st_size for path in store.private_folder.iterdir()) < 2**24:
                told.wait(0.01)
            _fill(folder / "films")
            for number in range(1, 100):
                on_record(made_up.repetition(number))
            while recorder.waiting and not told.wait(0.01):
                recorder.retry()
            while_full = store.sessions.of(wren.id)[0].repetitions
            (folder / "films").unlink()
        (session,) = store.sessions.of(wren.id)
        numbers = [repetition.number for repetition in store.sessions.repetitions(session.id)]
        made_up.everything(store)
    print(json.dumps({"while_full": while_full, "numbers": numbers, "problems": problems}))


if __name__ == "__main__":
    record_on_a_disk_that_fills(Path(sys.argv[1]), reserve=sys.argv[2] == "True")
