"""Measuring the range of motion of a stored patient's intact hand."""

from collections.abc import Sequence
from dataclasses import replace

from game.play.stage import open_stage
from game.play.visit import Visit, for_today
from game.range_of_motion.guided import GuidedRange
from game.range_of_motion.recordings import measure_recording
from game.range_of_motion.result import RangeOfMotion
from game.records.database import new_id
from game.records.json_columns import now
from game.records.ranges import RangeRecord
from intent.camera.methods import method_named
from intent.engine.inputs import kind_and_place
from intent.engine.link import Setup
from intent.engine.offline import is_recording
from intent.errors import UserError
from intent.hand.joints import other_side
from intent.learning.model import Model


def _camera_among(inputs: Sequence[str]) -> str:
    """Return the programme's hand camera, or else the one that watches the tags, or else the first."""
    places = dict(map(kind_and_place, inputs))
    watching_tags = places.get("tags", "")
    return f"camera:{places.get('camera') or (watching_tags if watching_tags.isdecimal() else 0)}"


def _guided(visit: Visit, setup: Setup) -> RangeOfMotion | None:
    if visit.headless:
        raise UserError("A person has to see the prompts, so measuring range of motion needs a screen.")
    profile = visit.programme.profile
    measurement = GuidedRange(profile.appearance, method_named(setup.options.method), profile.scan_s)
    with open_stage(setup) as stage:
        stage.run(measurement, visit.attendants)
    return measurement.result


def measure_patient_range(visit: Visit) -> None:
    camera = _camera_among(visit.programme.inputs)
    # A camera calibration stretches the hand's own range to the full one, which would hide what is measured.
    setup = replace(
        replace(visit, programme=for_today(visit.programme, [camera], None)).setup(), model=Model()
    )
    with visit.recording() as recorder:
        result = (
            measure_recording(setup, lambda _share: None) if is_recording(camera) else _guided(visit, setup)
        )
        if result is None or not result.least_deg:
            raise UserError("Nothing was measured, so nothing was saved.")
        hand = result.hand or other_side(visit.programme.profile.side)
        angles = (result.method, result.least_deg, result.greatest_deg)
        record = RangeRecord(new_id(), visit.patient.id, now(), hand, *angles)
        recorder.keep(lambda store: store.ranges.put(record))
