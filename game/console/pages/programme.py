"""What is prescribed: the levels, the session's limits and the stage."""

from pydantic import ValidationError
from starlette.responses import Response

from game.console import catalogue
from game.console.forms import faults_of, fields_of, typed_values
from game.console.visit import Visit, form, get, post
from game.console.wording import stage_name
from game.exercises.level import Level
from game.session.programme import Programme
from game.session.stages import starter_levels


def _rearranged(keys: list[str], visit: Visit) -> list[str]:
    """Return the levels after the button that was pressed. A level picked but not yet added is added too."""
    for button, step in (("up", -1), ("down", 1), ("remove", 0)):
        if (place := visit.number(button, len(keys))) < len(keys):
            moved = keys.pop(place)
            if step:
                keys.insert(max(0, place + step), moved)
    return keys + visit.texts("new")


def _programme(visit: Visit) -> Response:
    programme, own = visit.patient.programme, catalogue.own(visit.store)
    values, faults = dict(programme), {}
    if visit.posted:
        prescribed = {catalogue.key_of(level): level for level in programme.levels}
        known: dict[str, Level] = {**catalogue.built_in(), **own, **prescribed}
        values |= typed_values(Programme, visit.typed, leave_out=("profile", "inputs", "levels"))
        values["levels"] = [known[key] for key in _rearranged(visit.texts("level"), visit) if key in known]
        try:
            visit.store.patients.set_programme(visit.patient.id, Programme.model_validate(values))
            return visit.go_in_patient("/programme", "The programme is saved.")
        except ValidationError as error:
            faults = faults_of(Programme, error)
    return visit.patient_page(
        "programme.html",
        fields=fields_of(Programme, values, faults),
        faults=faults,
        own=own,
        built_in=catalogue.built_in(),
    )


def _picture(visit: Visit) -> Response:
    """A programme keeps its own copy of a level, even of one that has left the gallery."""
    levels = {catalogue.key_of(level): level for level in visit.patient.programme.levels}
    key = visit.request.path_params["key"]
    if key not in levels:
        return visit.go(f"/levels/{key}/picture.jpg")
    return Response(visit.desk.studio.level(levels[key], False), media_type="image/jpeg")


def _set_stage(visit: Visit) -> Response:
    patient, patients = visit.patient, visit.store.patients
    stage = visit.number("stage", patient.stage)
    patients.set_stage(patient.id, stage)
    if visit.text("starters"):
        levels = starter_levels(stage, patient.profile.above_elbow)
        patients.set_programme(
            patient.id, Programme.model_validate(dict(patient.programme) | {"levels": levels})
        )
    return visit.go_in_patient("/programme", f"The patient is now at {stage_name(stage)}.")


ROUTES = [
    form("/patients/{patient}/programme", _programme),
    get("/patients/{patient}/programme/{key}.jpg", _picture),
    post("/patients/{patient}/stage", _set_stage),
]
