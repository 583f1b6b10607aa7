"""A patient's progress, their movement quality, and the report."""

from dataclasses import replace
from datetime import date

from starlette.responses import Response

from game.console.course import Course
from game.console.visit import Visit, get
from game.console.wording import task_name
from game.signal_findings import findings

_REPETITIONS_MAPPED = 40


def _progress(visit: Visit) -> Response:
    return visit.patient_page("progress.html", course=Course(visit.store, visit.patient.id))


def _quality(visit: Visit) -> Response:
    store, patient_id = visit.store, visit.patient.id
    tasks = store.progress.tasks(patient_id)
    return visit.patient_page(
        "quality.html",
        course=Course(store, patient_id),
        tasks=tasks,
        task=visit.text("task") if visit.text("task") in tasks else next(iter(tasks), ""),
        against=visit.text("against"),
        has_group=store.references.count_clinic(patient_id) > 0,
        most=_REPETITIONS_MAPPED,
    )


def _clusters(visit: Visit) -> Response:
    store, patient_id, task = visit.store, visit.patient.id, visit.text("task")
    references = store.references.trials(patient_id, task)
    groups = (
        store.progress.trials(patient_id, task, _REPETITIONS_MAPPED),
        references["clinic" if visit.text("against") == "clinic" else "baseline"],
    )
    trials, reference = ([replace(trial, task=task_name(task)) for trial in group] for group in groups)
    return Response(visit.desk.studio.clusters(trials, reference), media_type="image/png")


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
    get("/patients/{patient}/quality/clusters.png", _clusters),
    get("/patients/{patient}/report", _report),
]
