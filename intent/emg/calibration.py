"""A full calibration: from a recording and its cues to a model's section."""

from dataclasses import replace

import numpy as np

from intent.calibration.cues import Cues
from intent.calibration.signal_check import SignalCheck
from intent.emg.cueing import lesson_from, surveyed
from intent.emg.direct import Sites, pairs_among
from intent.emg.form import find_form
from intent.emg.health import channel_faults
from intent.emg.held_out import hold_out, repetition_count
from intent.emg.lesson import Lesson
from intent.emg.methods import DIRECT, PATTERN, labels_for, learn, method_for
from intent.emg.recording import Recording
from intent.emg.verdict import activation_errors, signal_check
from intent.emg.watch import find_limits
from intent.learning.model import Section

_MOST_FOLDS = 3


def calibrate(recording: Recording, cues: Cues, channels: tuple[str, ...], asked: str | None) -> Section:
    survey, alive = surveyed(recording, cues)
    form = find_form(survey, recording.rate_hz, alive)
    lesson = lesson_from(recording, cues, form)
    section = _section(method_for(lesson, asked), lesson)
    if asked is None and section.method == PATTERN and _needs_direct_control(lesson, section.check):
        direct = _section(DIRECT, lesson)
        # Movements that one sensor tells apart differ only in effort, which is needed for strength.
        if _sensors(lesson) == 1 or len(direct.check.working) >= len(section.check.working):
            section = direct
    faults = {channels[index]: fault for index, fault in channel_faults(survey, form).items()}
    return replace(
        section,
        arrays={**section.arrays, **find_limits(survey, form).arrays()},
        check=replace(section.check, channels=faults),
    )


def _sensors(lesson: Lesson) -> int:
    return int(np.count_nonzero(lesson.form.gains))


def _needs_direct_control(lesson: Lesson, check: SignalCheck) -> bool:
    """One or two sensors often cannot tell the movements apart, and can still drive them in turn."""
    sensors = _sensors(lesson)
    too_few = sensors == 1 or (sensors == 2 and len(pairs_among(lesson.names)) > 1)
    return too_few and len(check.working) < len(lesson.names) - 1


def _section(method: str, lesson: Lesson) -> Section:
    # A network takes a while to train, so it is checked on halves.
    slow = lesson.targets is not None or lesson.form.envelope
    held = hold_out(method, lesson, 2 if slow else int(np.clip(repetition_count(lesson), 2, _MOST_FOLDS)))
    labels, arrays = labels_for(method, lesson), learn(method, lesson, lesson.everything)
    check, errors = signal_check(held), activation_errors(held)
    if method == DIRECT:
        check, errors = _switched(check, errors, labels, Sites.read(arrays))
    return Section(method, labels, lesson.form.summary(lesson.recording.rate_hz), arrays, check, errors)


def _switched(
    check: SignalCheck, errors: dict[str, float], labels: tuple[str, ...], sites: Sites
) -> tuple[SignalCheck, dict[str, float]]:
    """Under direct control a movement works if its site does, however it did when tried by itself."""
    site_of = {
        labels[kind]: labels[source]
        for joint in sites.joints
        for kind, source in zip(joint, sites.sources, strict=True)
    }
    rivals = [pair for pair in check.confused if set(pair) <= set(site_of.values())]
    failing = {*check.weak, *(pair[1] for pair in rivals)}
    working = tuple(label for label in labels if label in site_of and site_of[label] not in failing)
    return (
        SignalCheck(
            working,
            confused=tuple(pair for pair in check.confused if len(set(pair) & set(working)) == 1),
            weak=tuple(label for label in check.weak if label not in working),
        ),
        {label: errors[site] for label, site in site_of.items()},
    )
