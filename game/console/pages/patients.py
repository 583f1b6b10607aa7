"""The list of patients, their profiles, and each one's first page."""

import math

from pydantic import ValidationError
from starlette.responses import Response

from game.console.course import Course
from game.console.forms import faults_of, fields_of, typed_values
from game.console.visit import REFUSED, Visit, form, get, post
from game.session.programme import Profile
from game.words import languages
from intent.errors import UserError

_PAGE = 20
_FIRST_STAGE = 1


def _list(visit: Visit) -> Response:
    search = visit.text("search")
    count = visit.store.patients.count(search)
    pages = max(1, math.ceil(count / _PAGE))
    page = min(max(1, visit.number("page", 1)), pages)
    rows = visit.store.patients.overview(search, _PAGE, _PAGE * (page - 1))
    return visit.page("patients.html", rows=rows, count=count, search=search, page=page, pages=pages)


def _profile(visit: Visit) -> Response:
    """Add a patient, or change one's profile."""
    patient = visit.patient if visit.request.path_params else None
    values, faults = patient.profile.model_dump() if patient else {}, {}
    stage = visit.number("stage", _FIRST_STAGE)
    if visit.posted:
        values = typed_values(Profile, visit.typed)
        try:
            profile = Profile.model_validate(values)
            if patient:
                programme = patient.programme.model_copy(update={"profile": profile})
                visit.store.patients.set_programme(patient.id, programme)
                return visit.go_in_patient("", "The profile is saved.")
            added = visit.store.patients.add(profile, stage)
            return visit.go(f"/patients/{added.id}/input", "The patient is added. Next, choose an input.")
        except ValidationError as error:
            faults = faults_of(Profile, error)
        except UserError as error:
            faults = {"pseudonym": str(error)}
    fields = fields_of(Profile, values, faults)
    return visit.page(
        "profile.html", patient=patient, fields=fields, faults=faults, stage=stage, languages=languages()
    )


def _limb(visit: Visit) -> Response:
    try:
        profile = Profile.model_validate(
            {"side": "right"} | typed_values(Profile, visit.typed) | {"pseudonym": "-"}
        )
    except ValidationError:
        return Response(status_code=REFUSED)
    return Response(visit.desk.studio.limb(profile), media_type="image/jpeg")


def _own_limb(visit: Visit) -> Response:
    return Response(visit.desk.studio.limb(visit.patient.profile), media_type="image/jpeg")


def _add_sample(visit: Visit) -> Response:
    from game.records.sample import add_sample_patient

    return visit.go(f"/patients/{add_sample_patient(visit.store).id}")


def _overview(visit: Visit) -> Response:
    return visit.patient_page(
        "overview.html",
        course=Course(visit.store, visit.patient.id),
        suggestion=visit.store.progress.suggestion(visit.patient.id),
    )


def _delete(visit: Visit) -> Response:
    patient, desk = visit.patient, visit.desk
    if " ".join(visit.text("pseudonym").split()).casefold() != patient.pseudonym.casefold():
        raise UserError("Nothing was deleted. To delete this patient, type their pseudonym first.")
    if desk.game and desk.game.job.patient_id == patient.id:
        if desk.playing:
            raise UserError("This patient’s game window is open. Finish there first.")
        desk.forget_game()
    visit.store.delete_patient(patient.id)
    return visit.go("/patients", "The patient and all their records are deleted.")


ROUTES = [
    form("/patients", _list),  # A search is posted, so that no pseudonym is left in the history.
    form("/patients/new", _profile),
    post("/patients/sample", _add_sample),
    get("/patients/limb.jpg", _limb),
    get("/patients/{patient}", _overview),
    form("/patients/{patient}/profile", _profile),
    get("/patients/{patient}/limb.jpg", _own_limb),
    post("/patients/{patient}/delete", _delete),
]
