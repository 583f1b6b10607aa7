"""Chooses the channels that are muscles, by their names, their values or the user's list."""

import re
from collections.abc import Sequence

import numpy as np

from intent.arrays import Floats
from intent.errors import UserError
from intent.sources.emg_limits import check_channel_count
from intent.tables.cells import letters, words

_NOT_MUSCLE = re.compile(
    r"\b((acc|gyr|mag|magn|ori|rot|pos|[agmq])?[xyz]|accel\w*|acc|gyro\w*|gyr|mag|magn|magnet\w+|imu|quat\w*"
    r"|orientation|euler|roll|pitch|yaw|q?w|target|condition|task|state|phase|group|block|run|age|ts"
    r"|movement|gesture|cue|restimulus|rerepetition|reps|time|timestamps?|date|clock|millis|micros|samples?|counter|count|frames?|pack(et|age)s?|seq|sequence"
    r"|markers?|trig|triggers?|events?|status|sync|annotations?|batt|battery|rssi|temp|temperature|digital"
    r"|other|unused|not used|impedance|resistance|labels?|class|stimulus|rep|repetition|trial|session|subject"
    r"|person|participant|patient|id|idx|unnamed|force|torque|angle|glove|ecg|ekg|eog|ppg|eda|notes?|aux"
    r"|audio|gaze|mocap|pose|position|control)\b|^(index|n|no|nr|row)$"
)
_SAYS_MUSCLE = re.compile(r"emg|exg")
_SAYS_CHANNEL = re.compile(r"(ch|chan|channel|electrode)( [mμu]?v)?")
_RANGE = re.compile(r"(\d{1,6})(?:\s*[-–]\s*(\d{1,6}))?")
_FEWEST_TICKS = 100
_NUMBERED = re.compile(r"(\D*)(\d{1,6})")


def named_as_muscles(names: Sequence[str]) -> list[int]:
    """Return the places of the channels called EMG or, if there are none, of those called `ch1` and so on."""
    spoken = [words(name) for name in names]
    # `Sample EMG 1` is a muscle, but not Delsys' `Trigno EMG sensor 1: Acc 1.X`.
    said = [
        place
        for place, text in enumerate(spoken)
        if _SAYS_MUSCLE.search(text) and not _NOT_MUSCLE.search(_SAYS_MUSCLE.split(text)[-1])
    ]
    places = said or [place for place, text in enumerate(spoken) if _SAYS_CHANNEL.fullmatch(text)]
    # Round an armband, `ch2` lies beside `ch1` wherever a spreadsheet has sorted it to.
    parts = {place: match for place in places if (match := _NUMBERED.fullmatch(letters(names[place])))}
    if len(parts) == len(places) and len({match[1] for match in parts.values()}) == 1:
        places.sort(key=lambda place: int(parts[place][2]))
    return places


def may_be_muscle(name: str) -> bool:
    return not _NOT_MUSCLE.search(words(name))


def muscles_by_name(names: Sequence[str]) -> list[int]:
    """Return the places of the channels named as muscles or, if there are none, of all that may be."""
    return named_as_muscles(names) or [place for place, name in enumerate(names) if may_be_muscle(name)]


def ticks(values: Floats) -> bool:
    """Say whether a column counts so evenly that no name can make it a muscle, not even an envelope."""
    steps = np.diff(values[~np.isnan(values)])
    if len(steps) < _FEWEST_TICKS or (step := np.median(steps)) <= 0:
        return False
    return bool(np.mean(abs(steps - step) < 0.02 * step) > 0.9)


def numbered_channels(count: int) -> list[str]:
    return [f"ch{number}" for number in range(1, count + 1)]


def counts_up(values: Floats) -> bool:
    """Say whether a column's opening values are a counter or a clock, which may wrap round or repeat."""
    values = values[~np.isnan(values)]
    steps = np.diff(values)
    rises, falls = steps[steps > 0], steps[steps < 0]
    if len(rises) < max(3, len(steps) / 50):
        return False
    if len(falls):
        step = np.median(rises)
        even = np.mean(abs(rises - step) < 0.02 * step) > 0.8
        return bool(even and len(falls) <= len(rises) / 3 and np.median(falls) < -2 * step)
    # An envelope can also rise for a while, but not at one pace throughout.
    paces = [part.mean() for part in np.array_split(steps, 3)]
    return bool(np.median(paces) < 1.25 * min(paces))


def chosen_channels(
    source: str, names: Sequence[str], muscles: Sequence[int], wanted: Sequence[str]
) -> list[int]:
    """Return places in `names`: all the muscles, or those wanted.

    A number counts among the muscles, from 1. A name can be any channel's, muscle or not.
    """
    chosen = [place for item in wanted for place in _places(source, names, muscles, item)]
    places = list(dict.fromkeys(chosen or muscles))
    check_channel_count(source, len(places))
    return places


def _places(source: str, names: Sequence[str], muscles: Sequence[int], item: str) -> Sequence[int]:
    if match := _RANGE.fullmatch(item.strip()):
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= len(muscles):
            raise UserError(
                f"{source} has {len(muscles)} EMG channels, counted from 1, so --channels cannot take {item}."
            )
        return muscles[first - 1 : last]
    keys = [letters(name) for name in names]
    if item in names:
        return [names.index(item)]
    if letters(item) in keys:
        return [keys.index(letters(item))]
    listed = ", ".join(names[:20]) + (" and more" if len(names) > 20 else "")
    raise UserError(f"{source} has no channel called '{item}'. It has {listed}.")
