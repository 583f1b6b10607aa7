"""One request, with the few ways in which a page answers it."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import urlsplit

from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from game.console.desk import Desk, Notice
from game.console.forms import Typed
from game.console.templating import templates
from game.records.database import NotFound
from game.records.patients import Patient
from game.records.store import Store
from intent.errors import UserError

REFUSED = 422
_LONGEST_NAME = 40


class Visit:
    def __init__(self, request: Request, typed: Typed) -> None:
        self.request = request
        self.typed = typed
        """The form that was posted, or else the address's query."""
        self.desk: Desk = request.app.state.desk
        self.store: Store = self.desk.store
        self.posted = request.method == "POST"

    @cached_property
    def patient(self) -> Patient:
        return self.store.patients.get(self.request.path_params["patient"])

    def text(self, name: str) -> str:
        return str(self.typed.get(name, "")).strip()

    def texts(self, name: str) -> list[str]:
        return [text for each in self.typed.getlist(name) if (text := str(each).strip())]

    def number(self, name: str, otherwise: int) -> int:
        text = self.text(name)
        return int(text) if text.isdecimal() and len(text) < 10 else otherwise

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        notices = list(self.desk.notices)
        self.desk.notices.clear()
        shared = {
            "root": self.desk.root,
            "here": self.request.url.path.removeprefix(self.desk.root),
            "playing": self.desk.playing,
            "notices": notices,
        }
        content = templates().get_template(template).render(shared | values)
        return HTMLResponse(content, REFUSED if values.get("faults") else status)

    def patient_page(self, template: str, **values: Any) -> Response:
        return self.page(template, patient=self.patient, **values)

    def go(self, path: str, notice: str = "") -> Response:
        if notice:
            self.desk.notices.append(Notice(notice))
        return RedirectResponse(self.desk.root + path, 303)

    def go_in_patient(self, path: str, notice: str = "") -> Response:
        return self.go(f"/patients/{self.patient.id}{path}", notice)

    def download(self, name: str, write: Callable[[Path], object]) -> Response:
        with ExitStack() as stack:
            path = stack.enter_context(self.store.scratch()) / name
            write(path)
            return FileResponse(path, filename=name, background=BackgroundTask(stack.pop_all().close))

    @contextmanager
    def upload(self) -> Iterator[Path]:
        """Yield the uploaded file, under as much of its own name as is safe, so that messages can name it."""
        file = self.typed.get("file")
        if not isinstance(file, UploadFile) or not file.filename:
            raise UserError("Choose a file first.")
        given = PureWindowsPath(file.filename)
        stem, suffix = (
            "".join(filter(lambda letter: letter.isalnum() or letter in "-_ ", part))[:_LONGEST_NAME].strip()
            for part in (given.stem, given.suffix)
        )
        if not stem or PureWindowsPath(stem).is_reserved():
            stem = "upload"
        with self.store.scratch() as folder:
            path = folder / f"{stem}.{suffix}".rstrip(".")
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
            try:
                yield path
            except UserError as error:
                raise UserError(str(error).replace(str(path), path.name)) from error

    def refusal(self, problem: str, status: int) -> Response:
        """Say what went wrong, on the page that a button was pressed on if there is one."""
        source = urlsplit(self.request.headers.get("referer", "")).path
        if self.posted and status == REFUSED and source.startswith(f"{self.desk.root}/"):
            self.desk.notices.append(Notice(problem, bad=True))
            return RedirectResponse(source, 303)
        return self.page("problem.html", status, problem=problem)


Answer = Callable[[Visit], Response]


def _answered(answer: Answer, visit: Visit) -> Response:
    try:
        return answer(visit)
    except UserError as error:
        return visit.refusal(str(error), 404 if isinstance(error, NotFound) else REFUSED)
    except OSError as error:
        return visit.refusal(f"A file could not be read or written: {error.strerror or error}.", REFUSED)


def _route(path: str, answer: Answer, *methods: str) -> Route:
    async def endpoint(request: Request) -> Response:
        async with request.form(max_files=1) as form:
            visit = Visit(request, form if request.method == "POST" else request.query_params)
            return await run_in_threadpool(_answered, answer, visit)

    return Route(path, endpoint, methods=methods)


def get(path: str, answer: Answer) -> Route:
    return _route(path, answer, "GET")


def post(path: str, answer: Answer) -> Route:
    return _route(path, answer, "POST")


def form(path: str, answer: Answer) -> Route:
    """A page that shows a form, and takes it when it is posted."""
    return _route(path, answer, "GET", "POST")
