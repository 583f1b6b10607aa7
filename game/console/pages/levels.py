"""The gallery of levels, and the form that copies or changes one."""

from itertools import count
from typing import Any

from pydantic import ValidationError
from starlette.responses import Response

from game.console import catalogue
from game.console.forms import faults_of, fields_of, typed_values
from game.console.visit import REFUSED, Visit, form, get, post
from game.exercises.level import Level
from game.records.database import NotFound
from intent.errors import UserError


def _level(visit: Visit) -> Level:
    key = visit.request.path_params["key"]
    if level := catalogue.built_in().get(key) or catalogue.own(visit.store).get(key):
        return level
    raise NotFound("There is no such level. It may have been deleted.")


def _typed(visit: Visit, level: Level) -> dict[str, Any]:
    return level.model_dump() | typed_values(type(level), visit.typed, leave_out=["exercise"])


def _gallery(visit: Visit) -> Response:
    own = list(catalogue.own(visit.store).items())
    return visit.page("levels.html", own=own, built_in=list(catalogue.built_in().items()))


def _editor(visit: Visit) -> Response:
    level = _level(visit)
    model, is_own = type(level), level.name not in catalogue.built_in()
    taken = {each.name.casefold() for each in visit.store.levels.all() if each.name != level.name}
    values, faults = level.model_dump(), {}
    if visit.posted:
        values = _typed(visit, level)
        try:
            edited = model.model_validate(values)
            if edited.name.casefold() in taken:
                raise UserError("Another of your levels has this name. Choose a new one.")
            visit.store.levels.save(edited)
            return visit.go("/levels", f"{edited.name} is saved. You can add it to any programme.")
        except ValidationError as error:
            faults = faults_of(model, error)
        except UserError as error:
            faults = {"name": str(error)}
    elif not is_own:
        names = (f"{level.title}, copy {number}" for number in count(1))
        values["name"] = next(name for name in names if name.casefold() not in taken)
    fields = fields_of(model, values, faults)
    return visit.page("level.html", level=level, is_own=is_own, fields=fields, faults=faults)


def _delete(visit: Visit) -> Response:
    level = _level(visit)
    visit.store.levels.delete(level.name)
    return visit.go("/levels", f"{level.name} is deleted. Programmes that have it keep their copy.")


def _picture(visit: Visit) -> Response:
    return Response(visit.desk.studio.level(_level(visit), False), media_type="image/jpeg")


def _preview(visit: Visit) -> Response:
    level = _level(visit)
    try:
        edited = type(level).model_validate(_typed(visit, level)) if visit.typed else level
    except ValidationError:
        return Response(status_code=REFUSED)
    return Response(visit.desk.studio.level(edited, True), media_type="image/jpeg")


ROUTES = [
    get("/levels", _gallery),
    form("/levels/{key}", _editor),
    post("/levels/{key}/delete", _delete),
    get("/levels/{key}/picture.jpg", _picture),
    get("/levels/{key}/preview.jpg", _preview),
]
