"""Fitting an earlier calibration to today's signal from about ten seconds of cues."""

from dataclasses import replace

import numpy as np

from intent.arrays import Floats
from intent.calibration.cues import Cues
from intent.emg.cueing import lesson_from, surveyed
from intent.emg.form import Form, find_form
from intent.emg.health import channel_faults
from intent.emg.lesson import REST_CLASS, Lesson
from intent.emg.pattern_learning import States
from intent.emg.recording import Recording
from intent.emg.ring import Ring, turning
from intent.emg.stored import Arrays
from intent.emg.strength import CALIBRATED_EFFORT, Strength, learn_strength
from intent.emg.watch import Limits, find_limits
from intent.errors import UserError
from intent.hand.spellings import movement_named
from intent.learning.model import Section

_TRUST = 0.7
"""How far a few seconds of one repetition move what minutes taught."""
_STANDS_OUT = 0.5
"""Of the noise: a movement with less than this above it was not made."""
_TURN_COST = 0.002
"""For each spacing turned, in squared log-level; it settles ties in favour of no turn."""


def refreshed(earlier: Section, recording: Recording, cues: Cues, channels: tuple[str, ...]) -> Section:
    """Find the armband's turn and each channel's gain, then move the states to what was heard."""
    survey, alive = surveyed(recording, cues)
    form, today = Form.read(earlier.arrays), find_form(survey, recording.rate_hz, alive)
    if today.envelope != form.envelope:
        raise UserError(f"{recording.name} has changed between raw and smoothed output. Calibrate in full.")
    if lost := [name for name, was, now in zip(channels, form.gains, alive, strict=True) if was and not now]:
        raise UserError(f"Channel {lost[0]} gives no signal. Press it to the skin, or calibrate in full.")
    lesson = lesson_from(recording, cues, replace(form, baseline=today.baseline))
    before, now = Strength.read(earlier.arrays), learn_strength(lesson, lesson.everything)
    kinds = _shared_movements(earlier, lesson, before, now)
    turn, gains = _wearing(before, now, kinds, ring=Ring.is_in(earlier.arrays))
    form = replace(lesson.form, turn=turn, gains=form.gains * gains)

    undoing = turning(len(gains), -turn)
    lesson = lesson.with_form(form)
    straight = replace(lesson, levels=np.maximum(lesson.levels @ undoing, 0.0))
    arrays = {**earlier.arrays, **form.arrays(), **_regauged(before, straight, kinds).arrays()}
    arrays |= _widened(Limits.read(earlier.arrays), find_limits(survey, form))
    if States.is_in(arrays):
        arrays |= _moved(States.read(arrays), lesson, kinds, undoing)
    faults = {channels[index]: fault for index, fault in channel_faults(survey, form).items()}
    return replace(earlier, arrays=arrays, check=replace(earlier.check, channels=faults))


def _shared_movements(earlier: Section, lesson: Lesson, before: Strength, now: Strength) -> dict[int, int]:
    """Return, for each class of the lesson that was really made, the earlier calibration's."""
    # Continuous cues have no label for rest, though their classes start with it.
    offset = max(0, len(before.patterns) - len(earlier.labels))
    known = {movement_named(label) or label: offset + index for index, label in enumerate(earlier.labels)}
    kinds = {
        kind: old
        for kind, name in enumerate(lesson.names)
        if (old := known.get(movement_named(name) or name, REST_CLASS)) < len(before.patterns)
        and before.patterns[old].any()
        and np.linalg.norm(now.patterns[kind]) > _STANDS_OUT * np.linalg.norm(now.noise)
    }
    if not kinds:
        raise UserError(
            f"{lesson.recording.name} shows none of the calibrated movements clearly. "
            "Check the sensors and try again, or calibrate in full."
        )
    return kinds


def _wearing(before: Strength, now: Strength, kinds: dict[int, int], *, ring: bool) -> tuple[float, Floats]:
    """Return the turn, and the gain that brings each channel back to its calibrated level."""
    channels = len(now.noise)
    old = np.log(np.hypot(before.patterns[list(kinds.values())], before.noise) + 1)
    new = np.log(np.hypot(now.patterns[list(kinds)], now.noise) + 1)

    def misfit(turn: float) -> float:
        return float((old @ turning(channels, turn) - new).var(axis=1).mean()) + _TURN_COST * abs(turn)

    turn = min((np.arange(-2 * channels, 2 * channels) / 4).tolist(), key=misfit) if ring else 0.0
    change = (old @ turning(channels, turn) - new).mean(axis=0)
    return turn, np.exp(change.mean() + (change - change.mean()) * len(kinds) / (len(kinds) + 2))


def _regauged(before: Strength, straight: Lesson, kinds: dict[int, int]) -> Strength:
    """Make today's comfortable effort the one that completes each movement."""
    now = learn_strength(straight, straight.everything)
    ratios = {old: before.gauges[old] @ now.patterns[kind] / CALIBRATED_EFFORT for kind, old in kinds.items()}
    usual = np.median(list(ratios.values()))
    scales = np.array([ratios.get(old, usual) for old in range(len(before.patterns))])
    return Strength(now.noise, before.patterns * scales[:, None])


def _widened(before: Limits, today: Limits) -> Arrays:
    """Ten seconds show where the signal lies now, but not all that it may do."""
    return replace(
        today,
        greatest=max(before.greatest, today.greatest),
        lone=max(before.lone, today.lone),
        low_patience=np.maximum(before.low_patience, today.low_patience),
        high_patience=np.maximum(before.high_patience, today.high_patience),
    ).arrays()


def _moved(states: States, lesson: Lesson, kinds: dict[int, int], undoing: Floats) -> Arrays:
    rows, classes = lesson.classified(lesson.repetitions >= 0)
    points = (rows @ undoing).reshape(len(rows), -1) @ states.whitening

    def miss(kind: int, old: int) -> Floats:
        own, means = points[classes == kind], states.means[(states.classes == old) & ~states.faint]
        nearest = (own @ means.T - 0.5 * (means**2).sum(axis=1)).argmax(axis=1)
        return np.asarray(np.median(own - means[nearest], axis=0))

    misses = {old: miss(kind, old) for kind, old in kinds.items()}
    shared = np.sum(list(misses.values()), axis=0) / (len(misses) + 1)
    moves = np.tile(shared, (states.classes.max() + 1, 1))
    for old, own in misses.items():
        moves[old] += _TRUST * (own - shared)
    moves[REST_CLASS] = _TRUST * miss(REST_CLASS, REST_CLASS) if REST_CLASS in classes else 0.0
    return replace(states, means=states.means + moves[states.classes]).arrays()
