"""Starts the game window, and follows it."""

from dataclasses import asdict, replace
from typing import get_args

import numpy as np
from starlette.responses import JSONResponse, Response

from game.console import catalogue
from game.console.hand_view import arm_points
from game.console.visit import Visit, get, post
from game.console.wording import INPUT_KINDS, duration
from game.play.jobs import Job
from game.records.database import NotFound
from game.words import movement_name
from intent.calibration.trainer import Manner
from intent.errors import UserError
from intent.messages import Action, Command

_ACTIONS: tuple[Action, ...] = ("start", "pause", "skip", "easier", "harder", "stop", "choose", "quit")


def _follow(visit: Visit, job: Job, needs_input: bool) -> Response:
    if needs_input and not visit.patient.programme.inputs:
        return visit.go_in_patient("/input", "First choose what moves the hand, and save it.")
    visit.desk.start(job)
    return visit.go("/live")


def _start(visit: Visit) -> Response:
    programme, only = visit.patient.programme, visit.text("only")
    if not only:
        return _follow(visit, Job(visit.patient.id, "session"), needs_input=bool(programme.sensor_levels))
    for level in programme.levels:
        if catalogue.key_of(level) == only:
            job = Job(visit.patient.id, "level", level=level)
            return _follow(visit, job, needs_input=level in programme.sensor_levels)
    raise UserError("Save the programme first, and then play that level.")


def _calibrate(visit: Visit) -> Response:
    manners: tuple[Manner, ...] = get_args(Manner)
    manner: Manner = next((each for each in manners if each == visit.text("manner")), "full")
    movements, method = tuple(visit.texts("movements")), visit.text("method") or None
    job = Job(visit.patient.id, "calibration", manner=manner, movements=movements, method=method)
    return _follow(visit, job, needs_input=True)


def _measure_range(visit: Visit) -> Response:
    return _follow(visit, Job(visit.patient.id, "range"), needs_input=False)


def _live(visit: Visit) -> Response:
    if (game := visit.desk.game) is None:
        return visit.go("/")
    return visit.page("live.html", job=game.job, patient=visit.store.patients.get(game.job.patient_id))


def _state(visit: Visit) -> Response:
    if (game := visit.desk.game) is None:
        return JSONResponse({"state": "finished"})
    snapshot = game.snapshot
    if snapshot.session and snapshot.state in ("finished", "failed"):
        try:
            visit.store.sessions.get(snapshot.session)
        except NotFound:  # It ended before there was anything to record.
            snapshot = replace(snapshot, session="")
    in_words = {
        "points": arm_points(np.array([snapshot.pose]))[0] if snapshot.pose else None,
        "movement": movement_name(snapshot.movement),
        "elapsed": duration(snapshot.elapsed_s),
        "inputs": [
            asdict(each) | {"name": INPUT_KINDS.get(each.kind, each.kind)} for each in snapshot.inputs
        ],
    }
    return JSONResponse(asdict(snapshot) | in_words)


def _command(visit: Visit) -> Response:
    for action in _ACTIONS:
        if action == visit.text("action") and visit.desk.game:
            visit.desk.game.send(Command(action, visit.number("value", 0) if action == "choose" else None))
    return Response(status_code=204)


ROUTES = [
    post("/patients/{patient}/start", _start),
    post("/patients/{patient}/calibrate", _calibrate),
    post("/patients/{patient}/range", _measure_range),
    get("/live", _live),
    get("/live/state", _state),
    post("/live/command", _command),
]
