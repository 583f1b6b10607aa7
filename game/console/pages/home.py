"""The first page. On a patient's own computer it is one large button."""

from collections.abc import Sequence
from pathlib import Path

import platformdirs
from starlette.responses import JSONResponse, Response

from game.console.desk import Offer
from game.console.pages.files import UPLOAD_LIMITS
from game.console.visit import Visit, get, post
from game.play.jobs import Job
from game.records import transfer
from game.records.database import new_id
from game.records.files import file_name
from game.records.home import results_path
from game.records.inputs import may_be_allowed
from game.words import ENGLISH, catalogue


def _first_page(visit: Visit) -> Response:
    return visit.go("/home" if visit.store.patients.at_home() else "/patients")


def _home(visit: Visit) -> Response:
    store, game = visit.store, visit.desk.game
    patients = store.patients.at_home()
    language = patients[0].profile.language if patients else ENGLISH
    return visit.page(
        "home.html",
        people=[
            (patient, store.sessions.of(patient.id, limit=1), results_path(patient)) for patient in patients
        ],
        offer=visit.desk.offer,
        language=language,
        words=catalogue(language),
        error=game.snapshot.error if game else "",
        limit=UPLOAD_LIMITS["/home/open"],
    )


def _results_folder() -> Path:
    """A browser does not say where a file came from, so results go where the patient will find them."""
    folders = (platformdirs.user_desktop_path(), platformdirs.user_documents_path())
    return next((folder for folder in folders if folder.is_dir()), Path.home())


def _open(visit: Visit) -> Response:
    visit.desk.offer = None
    with visit.upload() as path:
        try:
            return _take(visit, path)
        except transfer.InputNotAllowed as asked:
            if not all(map(may_be_allowed, asked.inputs)):
                raise
            visit.desk.offer = Offer(new_id(), asked.inputs, path.read_bytes())
    return visit.go("/home")


def _allow(visit: Visit) -> Response:
    """The answer counts only for the file that its page asked about."""
    offer = visit.desk.offer
    if offer is None or offer.id != visit.text("offer"):
        return visit.go("/home")
    visit.desk.offer = None
    if not visit.text("allow"):
        return visit.go("/home")
    with visit.store.scratch() as folder:
        path = folder / file_name("programme")
        path.write_bytes(offer.file)
        return _take(visit, path, offer.inputs)


def _take(visit: Visit, path: Path, inputs: Sequence[str] = ()) -> Response:
    patient = transfer.open_programme(visit.store, path, _results_folder(), inputs)
    if not patient.home_folder:
        notice = "This programme was made on this computer. Start the patient’s sessions from here."
        return visit.go(f"/patients/{patient.id}", notice)
    return visit.go("/home", catalogue(patient.profile.language)["home.opened"])


def _start(visit: Visit) -> Response:
    visit.desk.start(Job(visit.patient.id, "session"))
    return visit.go("/home")


def _playing(visit: Visit) -> Response:
    return JSONResponse(visit.desk.playing)


def _quit(visit: Visit) -> Response:
    visit.desk.quit_soon()
    return Response(status_code=204)


ROUTES = [
    get("/", _first_page),
    get("/home", _home),
    post("/home/open", _open),
    post("/home/allow", _allow),
    post("/home/{patient}/start", _start),
    get("/home/playing", _playing),
    post("/quit", _quit),
]
