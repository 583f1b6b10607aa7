"""Puts the pages together, behind the guard."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from game.console.desk import Desk
from game.console.guard import Guard
from game.console.pages import (
    files,
    home,
    inputs,
    levels,
    live,
    notes,
    patients,
    programme,
    progress,
    sessions,
)
from game.console.secret import Address
from game.console.visit import Visit

_PARTS = (home, patients, inputs, programme, levels, live, progress, sessions, notes, files)


def _problem_page(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else 500
    problem = (
        "Something went wrong inside mirrorhand. What was saved before is safe."
        if status == 500
        else "There is no such page, or it cannot be opened this way."
    )
    return Visit(request, request.query_params).page("problem.html", status, problem=problem)


def build_app(desk: Desk, address: Address) -> ASGIApp:
    static = Mount("/static", StaticFiles(packages=[("game.console", "static")]))
    routes = [static, *(route for part in _PARTS for route in part.ROUTES)]
    app = Starlette(
        routes=[Mount(address.root, routes=routes)],
        exception_handlers={HTTPException: _problem_page, Exception: _problem_page},
    )
    app.state.desk = desk
    return Guard(app, address, files.UPLOAD_LIMITS)
