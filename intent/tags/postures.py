"""The postures that the decoder chooses among, and how likely each is before the skin is looked at."""

from itertools import combinations

import numpy as np

from intent.arrays import Floats
from intent.hand.movements import OPPOSITE
from intent.hand.spellings import movement_named
from intent.tags.targets import RESTING_BELOW, Scale

STRONGEST = 1.1
"""In play, people often try harder than they did in the calibration."""
_REST_SHARE = 0.35
_BLEND_SHARE = 0.3
_LABEL_BLEND_SHARE = 0.03
_LEVELS = 16
_BLENDS = 400
_CUED_BLENDS = 200
_WEAKEST_PART = 0.4
_PAIR_LEVELS = (0.3, 0.65, 1.0)


def _opposed(names: tuple[str, ...]) -> list[tuple[int, int]]:
    movements = [movement_named(name) or "" for name in names]
    return [
        (a, b) for a, b in combinations(range(len(names)), 2) if OPPOSITE.get(movements[a]) == movements[b]
    ]


def _pairs(count: int) -> Floats:
    unit = np.eye(count)
    levels = [(one, other) for one in _PAIR_LEVELS for other in _PAIR_LEVELS]
    rows = [
        one * unit[a] + other * unit[b] for a, b in combinations(range(count), 2) for one, other in levels
    ]
    return np.array(rows).reshape(-1, count)


def _any_blends(least: Floats, cued: Floats) -> Floats:
    """Return random blends of the movements, and the blends that the cues themselves held."""
    random, shape = np.random.default_rng(0), (4 * _BLENDS, len(least))
    parts = (random.random(shape) < min(0.5, 2 / len(least))) * random.uniform(_WEAKEST_PART, 1, shape)
    parts *= np.where((least < -RESTING_BELOW) & (random.random(shape) < 0.5), least, 1.0)
    made = parts * random.uniform(RESTING_BELOW, STRONGEST, (len(parts), 1))
    cued = cued * (np.abs(cued) > RESTING_BELOW)
    made, cued = (rows[np.count_nonzero(rows, axis=1) > 1] for rows in (made, cued))
    return np.vstack([made[:_BLENDS], cued[:: len(cued) // _CUED_BLENDS + 1]])


def likely_postures(scale: Scale, cued: Floats) -> tuple[Floats, Floats]:
    """Return (postures, movements) amounts, rest first, and each posture's share of the time."""
    count, least = len(scale.names), np.array(scale.least)
    levels = np.linspace(0, STRONGEST, _LEVELS + 1)[1:]
    ends = np.vstack([np.eye(count), np.diag(least)[least < -RESTING_BELOW]])
    singles = (ends[:, None] * levels[:, None]).reshape(-1, count)
    # Labels are whole grips and wrist movements, which are seldom made together; columns are single fingers.
    blends, share = (
        (_any_blends(least, cued), _BLEND_SHARE)
        if scale.idle is None
        else (_pairs(count), _LABEL_BLEND_SHARE)
    )
    for one, other in _opposed(scale.names):  # They would cancel, and pass for rest.
        blends = blends[blends[:, one] * blends[:, other] == 0]
    groups = [(np.zeros((1, count)), _REST_SHARE), (singles, 1 - _REST_SHARE - share), (blends, share)]
    shares = np.concatenate([np.full(len(rows), total / max(len(rows), 1)) for rows, total in groups])
    return np.vstack([rows for rows, _ in groups]), shares / shares.sum()
