"""Making a lesson from a recording and its cues."""

import numpy as np

from intent.arrays import Bools, Floats, Ints
from intent.calibration.cues import Amounts, Cues, Labels, rows_in_force
from intent.emg.form import Form, find_form
from intent.emg.health import alive_channels
from intent.emg.lesson import NEVER_HELD_OUT, REST_CLASS, Lesson, Targets, is_known, measure_levels
from intent.emg.onsets import LONGEST_LAG_S, UNKNOWN, aligned, delayed_rows, stretch_starts, usual_lag
from intent.emg.recording import Recording
from intent.errors import UserError
from intent.hand.movements import REST
from intent.hand.spellings import movement_named

MOST_LABELS = 64
_LEAST_S = 0.3
"""Of sound signal, for each label."""
_QUIETER = 0.6
"""An unnamed label is rest if it is this much quieter than the usual label."""
_MADE_UP_REST = 0.05
_MADE_UP_REST_S = 6.0
_LEADING_AMOUNT = 0.6
_RESTING_AMOUNT = 0.15


def surveyed(recording: Recording, cues: Cues) -> tuple[Floats, Bools]:
    """Return finite windows from the cued time, with dead channels zeroed, and which channels are alive."""
    cued = cues.at(recording.time_s)
    among = np.flatnonzero(cued != "" if isinstance(cues, Labels) else np.isfinite(cued).all(axis=1))
    if len(among) * recording.step_s < 2 * _LEAST_S:
        raise UserError(
            f"The cues do not cover the signal of {recording.name}, which runs from "
            f"{recording.time_s[0]:.1f} to {recording.time_s[-1]:.1f} s. Check that both use the same clock."
        )
    windows = recording.survey(among)
    alive = alive_channels(windows)
    windows = np.where(alive[:, None], windows, 0.0)
    windows = windows[np.isfinite(windows).all(axis=(1, 2))]
    if not alive.any() or not (np.ptp(windows, axis=(0, 2)).any() if len(windows) > 1 else False):
        raise UserError(f"{recording.name} gave no muscle signal. Check the sensors, and calibrate again.")
    return windows, alive


def lesson_from(recording: Recording, cues: Cues, form: Form | None = None) -> Lesson:
    """Without a `form`, it is worked out from the recording."""
    if len(cues.names) > MOST_LABELS:
        raise UserError(
            f"{recording.name} comes with {len(cues.names)} different cues, and at most {MOST_LABELS} can be "
            "learnt. Check that they name movements."
        )
    if form is None:
        windows, alive = surveyed(recording, cues)
        form = find_form(windows, recording.rate_hz, alive)
    levels = measure_levels(recording, form)
    if isinstance(cues, Amounts):
        return _continuous(recording, form, levels, cues)
    lesson = _labelled(recording, form, levels, cues)
    if len(lesson.names) < 2:
        raise UserError(f"{recording.name} holds only rest. Calibrate with at least one movement as well.")
    counts = np.bincount(lesson.classes[lesson.classes != UNKNOWN], minlength=len(lesson.names))
    if short := [
        n for n, count in zip(lesson.names, counts, strict=True) if count * recording.step_s < _LEAST_S
    ]:
        if short == [lesson.names[REST_CLASS]]:
            if len(lesson.names) == 2:
                raise UserError(
                    f"The cues give only '{lesson.names[1]}' during {recording.name}, and no rest to tell it "
                    "from. Check the cues' times, or record some rest as well."
                )
            return _with_made_up_rest(lesson)
        raise UserError(
            f"{recording.name} has too little sound signal for '{short[-1]}'. "
            "Hold each movement for at least a second, and check the sensors."
        )
    return lesson


def _loudness(levels: Floats) -> Floats:
    return np.log(np.nan_to_num(levels) + 1)


def _labelled(recording: Recording, form: Form, levels: Floats, cues: Labels) -> Lesson:
    sound = is_known(levels)
    rows = rows_in_force(cues.time_s, recording.time_s)
    spelt, kinds = np.unique(np.append(cues.labels, ""), return_inverse=True)
    heard = set(spelt[np.unique(kinds[rows])].tolist())
    names = [name for name in cues.names if name in heard]
    total = np.linalg.norm(np.nan_to_num(levels), axis=1)
    rests = [name for name in names if movement_named(name) == REST] or _quietest(
        {name: float(np.median(total[kinds[rows] == np.searchsorted(spelt, name)])) for name in names}
    )
    names = [rests[0] if rests else REST, *(name for name in names if name not in rests)]
    number = {name: index for index, name in enumerate(names)} | dict.fromkeys(rests, REST_CLASS)
    prompted = np.array([number.get(name, UNKNOWN) for name in spelt.tolist()])[kinds[rows]]
    classes = aligned(prompted, _loudness(levels), recording.first, recording.step_s)
    numbered = None if cues.repetitions is None else cues.repetitions[rows]
    repetitions = _repetitions(classes, recording.first, numbered)
    return Lesson(recording, form, tuple(names), np.where(sound, classes, UNKNOWN), repetitions, levels)


def _quietest(level_of: dict[str, float]) -> list[str]:
    quietest, *others = sorted(level_of, key=level_of.__getitem__)
    quiet = others and level_of[quietest] < _QUIETER * np.median([level_of[name] for name in others])
    return [quietest] if quiet and movement_named(quietest) is None else []


def _repetitions(classes: Ints, first: Bools, numbered: Ints | None) -> Ints:
    """Rank each class's repetitions from 0. A stretch belongs whole to the one in force at its middle."""
    starts = stretch_starts(classes, first)
    lengths = np.diff(starts, append=len(classes))
    kinds = classes[starts]
    numbers = starts if numbered is None else numbered[starts + lengths // 2]
    ranks = np.zeros(len(starts), np.int64)
    for kind in np.unique(kinds):
        own = kinds == kind
        ranks[own] = np.unique(numbers[own] if np.ptp(numbers[own]) else starts[own], return_inverse=True)[1]
    return np.repeat(ranks, lengths)


def _with_made_up_rest(lesson: Lesson) -> Lesson:
    """With no rest recorded, a very faint signal stands for it, so that the hand can still relax."""
    recording = lesson.recording.with_faint_copy(lesson.form.baseline, _MADE_UP_REST, _MADE_UP_REST_S)
    levels = measure_levels(recording, lesson.form)
    added = is_known(levels[len(lesson.recording) :])
    classes = np.append(lesson.classes, np.where(added, REST_CLASS, UNKNOWN))
    repetitions = np.append(lesson.repetitions, np.full(len(added), NEVER_HELD_OUT))
    return Lesson(recording, lesson.form, lesson.names, classes, repetitions, levels)


def _continuous(recording: Recording, form: Form, levels: Floats, cues: Amounts) -> Lesson:
    prompted = cues.at(recording.time_s)
    known = is_known(prompted) & is_known(levels)
    if not known.any() or not np.ptp(prompted[known], axis=0).any():
        raise UserError(f"The cues never change during {recording.name}, so there is nothing to learn.")
    filled = np.where(known[:, None], prompted, prompted[known].mean(axis=0))
    longest = round(min(LONGEST_LAG_S / 2 / recording.step_s, known.sum() / 10))
    source = delayed_rows(recording.first, usual_lag(_loudness(levels), filled, recording.first, longest))
    known &= (source != UNKNOWN) & known[source]
    values = np.where(known[:, None], prompted[source], np.nan)

    total = np.linalg.norm(levels, axis=1)
    quiet = known & (total <= np.percentile(total[known], 15))
    targets = Targets(values, *_ends(values[known], values[quiet]))
    amounts = np.nan_to_num(targets.amounts)
    most = amounts.max(axis=1)
    classes = np.where(most > _LEADING_AMOUNT, amounts.argmax(axis=1) + 1, UNKNOWN)
    classes[quiet | (known & (most < _RESTING_AMOUNT))] = REST_CLASS
    repetitions = np.zeros(len(recording), np.int64)
    return Lesson(recording, form, (REST, *cues.names), classes, repetitions, levels, targets)


def _ends(values: Floats, quiet: Floats) -> tuple[Floats, Floats]:
    """Return each column's value at rest and at full effort. Cues from 0 to 1 are amounts already."""
    at_rest = np.median(quiet, axis=0)
    low, high = np.percentile(values, [0.5, 99.5], axis=0)
    at_full = np.where(high - at_rest >= 0.5 * (at_rest - low), high, low)
    shares = (values.min(axis=0) >= 0) & (values.max(axis=0) <= 1) & (at_rest < _RESTING_AMOUNT)
    at_rest, at_full = np.where(shares, 0.0, at_rest), np.where(shares, 1.0, at_full)
    return at_rest, np.where(at_full == at_rest, at_rest + 1, at_full)
