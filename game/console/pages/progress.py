"""A patient's progress, their movement quality, and the report."""

from datetime import date

from starlette.responses import Response

from game.console.course import Course
from game.console.visit import Visit, get
from game.signal_findings import findings


def _progress(visit: Visit) -> Response:
    return visit.patient_page("progress.html", course=Course(visit.store, visit.patient.id))


def _quality(visit: Visit) -> Response:
    store, patient_id = visit.store, visit.patient.id
    tasks = store.progress.tasks(patient_id)
    task = visit.text("task") if visit.text("task") in tasks else next(iter(tasks), "")
    return visit.patient_page(
        "quality.html",
        course=Course(store, patient_id),
        tasks=tasks,
        task=task,
    )


def _report(visit: Visit) -> Response:
    return visit.patient_page(
        "report.html",
        course=Course(visit.store, visit.patient.id),
        findings=findings(visit.store.patients.model(visit.patient.id)),
        today=date.today(),
    )


ROUTES = [
    get("/patients/{patient}/progress", _progress),
    get("/patients/{patient}/quality", _quality),
    get("/patients/{patient}/report", _report),
]
