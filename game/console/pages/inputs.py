"""What moves the hand: choosing inputs, the signal check, and which contraction drives which movement."""

from collections import Counter

from pydantic import ValidationError
from starlette.responses import JSONResponse, Response

from game.console.finding_inputs import Choice, find_inputs
from game.console.forms import faults_of
from game.console.visit import Visit, form, post
from game.console.wording import INPUT_KINDS, input_name
from game.session.programme import Programme
from game.signal_findings import findings
from intent.engine.inputs import kind_and_place
from intent.errors import UserError
from intent.hand.movements import REST
from intent.hand.spellings import movement_named
from intent.learning.model import Model

_ALWAYS_THERE = {
    "keys": "The patient steers with their other hand. It needs no calibration.",
    "sim": "For trying mirrorhand with no hardware. It plays by itself.",
    "tags:sim": "The same arm, seen by a simulated camera.",
}


def _with_inputs(programme: Programme, inputs: list[str]) -> Programme:
    kinds = Counter(kind_and_place(text)[0] for text in inputs)
    for kind, count in kinds.items():
        if count > 1:
            raise UserError(f"{INPUT_KINDS.get(kind, kind)}: only one input of a kind can be used at once.")
    try:
        return Programme.model_validate(dict(programme) | {"inputs": inputs})
    except ValidationError as error:
        raise UserError(faults_of(Programme, error)["inputs"]) from error


def _contractions(model: Model) -> dict[str, bool]:
    """Return each label that was calibrated, and whether it works through any input."""
    working = {label for section in model.sections.values() for label in section.check.working}
    return {label: label in working for label in model.labels if movement_named(label) != REST}


def _inputs(visit: Visit) -> Response:
    patient, faults = visit.patient, {}
    chosen = list(patient.programme.inputs)
    if visit.posted:
        chosen = list(dict.fromkeys(visit.texts("input") + visit.texts("other")))
        try:
            visit.store.patients.set_programme(patient.id, _with_inputs(patient.programme, chosen))
            return visit.go_in_patient(
                "/input", "The input is saved. You can calibrate now, or start a session."
            )
        except UserError as error:
            faults, chosen = {"": str(error)}, visit.texts("input")
    model = visit.store.patients.model(patient.id)
    return visit.patient_page(
        "inputs.html",
        choices=[Choice(text, input_name(text), "") for text in chosen if text not in _ALWAYS_THERE],
        always_there=[Choice(text, input_name(text), words) for text, words in _ALWAYS_THERE.items()],
        chosen=chosen,
        other=visit.text("other"),
        faults=faults,
        model=model,
        findings=findings(model),
        contractions=_contractions(model),
    )


def _find(visit: Visit) -> Response:
    try:
        with visit.desk.devices:
            if visit.desk.playing:
                raise UserError("Cameras cannot be listed while the game window is open.")
            found = find_inputs(network=bool(visit.text("network")))
        words = "" if found else "No camera or sensor was found. Plug one in, and look again."
    except UserError as error:
        found, words = [], str(error)
    return JSONResponse({"found": found, "words": words})


def _map(visit: Visit) -> Response:
    pairs = zip(visit.typed.getlist("label"), visit.typed.getlist("movement"), strict=False)
    mapping = {
        str(label): str(to) for label, to in pairs if to not in ("", label, movement_named(str(label)))
    }
    visit.store.patients.set_mapping(visit.patient.id, mapping)
    return visit.go_in_patient("/input", "The mapping is saved.")


ROUTES = [
    form("/patients/{patient}/input", _inputs),
    post("/patients/{patient}/mapping", _map),
    post("/inputs/find", _find),
]
