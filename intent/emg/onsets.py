"""Moving cues to where the muscles really answered them.

People follow a prompt late, by up to two seconds, and a little differently each time.
"""

import numpy as np

from intent.arrays import Bools, Floats, Ints

UNKNOWN = -1
LONGEST_LAG_S = 2.5
_SEARCH_S = 0.75
_MOST_EVIDENCE = 3.0
"""Nats that one window may give, so that a single twitch cannot drag a boundary."""
_PULL_TO_USUAL_LAG = 0.5
"""Nats for each window that a boundary strays from the person's usual lag."""
_MOST_ROWS = 10_000


def stretch_starts(classes: Ints, first: Bools) -> Ints:
    """Return the index at which each unbroken stretch of one class begins."""
    return np.flatnonzero(first | (np.diff(classes, prepend=UNKNOWN - 1) != 0))


def delayed_rows(first: Bools, lag: int) -> Ints:
    """Return the index `lag` windows back from each, or `UNKNOWN` where a gap is in the way."""
    index = np.arange(len(first))
    return np.where(index - lag >= np.maximum.accumulate(index * first), index - lag, UNKNOWN)


def usual_lag(loudness: Floats, cues: Floats, first: Bools, longest: int) -> int:
    """Return the delay, in windows, at which (windows, columns) cues best explain (windows, channels)."""
    index = np.arange(len(first))
    starts = np.maximum.accumulate(index * first)
    rows = index[:: 1 + len(index) // _MOST_ROWS]
    centred = loudness[rows] - loudness[rows].mean(axis=0)

    def explained(lag: int) -> float:
        late = cues[np.maximum(rows - lag, starts[rows])]
        late = late - late.mean(axis=0)
        shared = late.T @ centred
        return float(np.vdot(shared, np.linalg.lstsq(late.T @ late, shared, rcond=1e-9)[0]))

    return max(range(0, longest + 1, 2), key=explained)


def aligned(classes: Ints, loudness: Floats, first: Bools, step_s: float) -> Ints:
    """Return each window's class with every boundary moved to the muscles' own. `UNKNOWN` stays so."""
    starts = stretch_starts(classes, first)
    lengths = np.diff(starts, append=len(classes))[classes[starts] != UNKNOWN]
    # A longer lag could pair each prompt with the answer to the next.
    longest = int(min(LONGEST_LAG_S / step_s, 0.55 * np.percentile(lengths, 75)))
    one_hot = np.eye(classes.max() + 2)
    lag = usual_lag(loudness, one_hot[classes], first, longest)
    source = delayed_rows(first, lag)
    late = np.where(source == UNKNOWN, UNKNOWN, classes[source])
    scores = _scores(late, loudness, classes.max() + 1)
    result = late.copy()
    edges = [*stretch_starts(late, first).tolist(), len(late)]
    # Slow answers vary the most; labels that do not lead at all were drawn from the signal, and are left.
    reach = min(2 * lag, round(_SEARCH_S / step_s))
    for previous, edge, following in zip(edges, edges[1:], edges[2:], strict=False):
        before, after = late[edge - 1], late[edge]
        if first[edge] or UNKNOWN in (before, after):
            continue
        room = min(reach, (edge - previous) // 3, (following - edge) // 3)
        start, end = edge - room, edge + room
        evidence = np.clip(
            scores[start:end, before] - scores[start:end, after], -_MOST_EVIDENCE, _MOST_EVIDENCE
        )
        fit = np.append(0.0, evidence.cumsum())
        best = start + int(np.argmax(fit - _PULL_TO_USUAL_LAG * np.abs(np.arange(start, end + 1) - edge)))
        result[start:best], result[best:end] = before, after
    return np.where(classes == UNKNOWN, UNKNOWN, result)


def _scores(classes: Ints, loudness: Floats, count: int) -> Floats:
    """Return each class's log-likelihood for each window, under a rough linear discriminant."""
    known = classes != UNKNOWN
    members = np.eye(count)[classes[known]]
    means = members.T @ loudness[known] / np.maximum(members.sum(axis=0), 1)[:, None]
    residual = loudness[known] - means[classes[known]]
    within = residual.T @ residual / len(residual)
    within += (0.1 * within.diagonal().mean() + 1e-6) * np.eye(len(within))
    weights = np.linalg.solve(within, means.T)
    return np.asarray(loudness @ weights - 0.5 * (means * weights.T).sum(axis=1))
