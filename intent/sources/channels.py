"""Chooses the channels that are muscles, by their names or by the user's list."""

import re
from collections.abc import Sequence

import numpy as np

from intent.arrays import Floats
from intent.errors import UserError
from intent.sources.emg_limits import check_channel_count
from intent.tables.cells import letters

_SAYS_MUSCLE = re.compile(r"emg|exg")
_NOT_MUSCLE = re.compile(
    r"\b(acc|accel\w*|gyr|gyro\w*|mag|magn|magnet\w+|imu|quat\w*|orientation|euler|roll|pitch|yaw|[agmq]?[xyz]"
    r"|qw|time|timestamps?|date|clock|millis|micros|samples?|counter|count|frames?|pack(et|age)s?|seq|sequence"
    r"|markers?|trig|triggers?|events?|status|sync|annotations?|batt|battery|rssi|temp|temperature|digital"
    r"|aux|other|unused|not used|impedance|resistance|labels?|class|rep|repetition|trial|session|subject"
    r"|person|participant|patient|id|idx|unnamed|force|torque|angle|glove|ecg|ekg|eog|ppg|eda|notes?)\b"
    r"|^\W*(index|n|no|nr|row)\W*$"
)
_RANGE = re.compile(r"(\d{1,6})(?:\s*[-–]\s*(\d{1,6}))?")


def muscles_by_name(names: Sequence[str]) -> list[int]:
    """Return the places of the channels called EMG or, if there are none, of all that may be muscles."""
    words = [" ".join(re.findall(r"[^\W\d_]+", _parted(name).casefold())) for name in names]
    said = [place for place, text in enumerate(words) if _SAYS_MUSCLE.search(text)]
    # `EMG sample 1` is a muscle, but not Delsys' `Trigno EMG sensor 1: Acc 1.X`.
    possible = [place for place, text in enumerate(words) if not _NOT_MUSCLE.search(text)]
    last_word = [place for place in said if words[place].endswith(("emg", "exg"))]
    return [place for place in said if place in possible or place in last_word] or possible


def _parted(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def counts_up(values: Floats) -> bool:
    """Say whether a column's opening values are a counter or a clock, which may wrap round or repeat."""
    steps = np.diff(values[~np.isnan(values)])
    rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
    if rises < max(3, len(steps) / 50):
        return False
    # An envelope or a drifting electrode can also rise for a while, but not by the same step every time.
    step = np.median(steps[steps > 0])
    even = np.isclose(steps, step, rtol=0.02).sum() >= 0.9 * rises
    wraps = falls <= rises / 3 and bool((steps[steps < 0] < -2 * step).all())
    return bool(even and wraps) or (falls == 0 and rises >= 200)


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
