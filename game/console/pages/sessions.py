"""Past sessions: the list, each one's results, and its replay."""

import math
from itertools import groupby

import numpy as np
from starlette.responses import JSONResponse, Response

from game.console.hand_view import arm_points
from game.console.visit import Visit, get
from game.records.database import NotFound
from game.records.sessions import Session

_PAGE = 20
_REPLAY_HZ = 30
_MOST_FRAMES = 20_000


def _list(visit: Visit) -> Response:
    sessions = visit.store.sessions.of(visit.patient.id)
    pages = max(1, math.ceil(len(sessions) / _PAGE))
    page = min(max(1, visit.number("page", 1)), pages)
    shown = sessions[::-1][_PAGE * (page - 1) : _PAGE * page][::-1]
    return visit.patient_page("sessions.html", sessions=shown, page=page, pages=pages)


def _session(visit: Visit) -> Session:
    session = visit.store.sessions.get(visit.request.path_params["session"])
    if session.patient != visit.patient.id:
        raise NotFound("That session is another patient’s.")
    return session


def _results(visit: Visit) -> Response:
    session, stored = _session(visit), visit.store.sessions
    askings = [
        (moment, played, {answer.question: answer.value for answer in answers})
        for (moment, played), answers in groupby(
            stored.answers(session.id), lambda answer: (answer.moment, answer.levels_played)
        )
    ]
    results = stored.results(session.id)
    return visit.patient_page(
        "session.html",
        session=session,
        askings=askings,
        results=results,
        titles={result.level: result.title for result in results},
        repetitions=stored.repetitions(session.id),
        notes=[note for note in visit.store.notes.of(session.patient) if note.session == session.id],
    )


def _frames(visit: Visit) -> Response:
    """One repetition at a time, so that a long session starts as soon as a short one."""
    trial = visit.store.sessions.replay(_session(visit).id, min(visit.request.path_params["position"], 2**31))
    if trial is None:
        raise NotFound("No movement was measured in that repetition.")
    count = min(int(trial.time_s[-1] * _REPLAY_HZ) + 1, _MOST_FRAMES)
    samples = np.searchsorted(trial.time_s, np.arange(count) / _REPLAY_HZ).clip(max=len(trial.time_s) - 1)
    return JSONResponse({"rate_hz": _REPLAY_HZ, "frames": arm_points(trial.angles_deg[samples])})


def _replay_file(visit: Visit) -> Response:
    from game.records.replay import write_replay

    session = _session(visit)
    name = f"replay-{session.started:%Y-%m-%d-%H%M}.csv"
    return visit.download(name, lambda path: write_replay(visit.store, session.id, path))


ROUTES = [
    get("/patients/{patient}/sessions", _list),
    get("/patients/{patient}/sessions/{session}", _results),
    get("/patients/{patient}/sessions/{session}/frames/{position:int}", _frames),
    get("/patients/{patient}/sessions/{session}/replay.csv", _replay_file),
]
