"""Which movements work, judged from held-out guesses."""

from itertools import combinations

import numpy as np

from intent.arrays import Floats
from intent.calibration.signal_check import SignalCheck
from intent.learning.validation import rms_error
from intent.tags.targets import RESTING_BELOW, Scale

WEAK_ABOVE = 0.92
"""A movement whose error is over this share of guessing the mean is no better than guessing, but for luck."""
_MADE_ABOVE = 0.5
_TAKEN_FOR = 0.5
_MOVING_ABOVE = 0.25


def judge(scale: Scale, amounts: Floats, guesses: Floats) -> tuple[SignalCheck, dict[str, float]]:
    """Return the check and each movement's RMS error, from (frames, movements) with no NaN."""
    errors = rms_error(amounts, guesses)
    weak = errors >= WEAK_ABOVE * amounts.std(axis=0)
    usable = np.flatnonzero(~weak).tolist()

    def taken_for(made: int, other: int) -> bool:
        alone = (amounts[:, made] > _MADE_ABOVE) & (np.abs(amounts[:, other]) < RESTING_BELOW)
        return bool(alone.any() and guesses[alone, other].mean() > _TAKEN_FOR * guesses[alone, made].mean())

    confused = [pair for pair in combinations(usable, 2) if taken_for(*pair) or taken_for(*pair[::-1])]
    working: list[int] = []
    for movement in sorted(
        usable, key=lambda column: (sum(column in pair for pair in confused), errors[column])
    ):
        if not any(movement in pair and set(pair) & set(working) for pair in confused):
            working.append(movement)
    names = scale.names
    check = SignalCheck(
        working=tuple(names[column] for column in sorted(working)),
        confused=tuple((names[one], names[other]) for one, other in confused),
        weak=tuple(names[column] for column in np.flatnonzero(weak)),
        accuracy=None if scale.idle is None else _accuracy(amounts, guesses),
    )
    return check, dict(zip(names, errors.tolist(), strict=True))


def _accuracy(amounts: Floats, guesses: Floats) -> float:
    resting = np.full(len(amounts), _MOVING_ABOVE)
    asked, called = (np.column_stack([resting, values]).argmax(axis=1) for values in (amounts, guesses))
    return float(np.mean([(called[asked == label] == label).mean() for label in np.unique(asked)]))
