"""A stored session as one run of poses, for the console's player and for the `replay:` input."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.records.repetitions import StoredRepetition
from game.records.store import Records
from intent.arrays import Floats
from intent.errors import UserError
from intent.hand.joints import JOINTS
from intent.hand.movements import REST

BETWEEN_S = 1.0
"""Rests are not stored. In their place the hand glides to where the next repetition starts."""
_GLIDE_SAMPLES = 30


@dataclass(frozen=True, eq=False)
class Replay:
    time_s: Floats
    """(n,) from 0."""
    angles_deg: Floats
    """(n, 24). NaN where a joint was not measured."""
    movements: list[str]
    """(n,) what was being asked for."""
    clips: list[tuple[float, StoredRepetition]]
    """When each repetition starts."""


def session_replay(records: Records, session_id: str) -> Replay:
    times_s, poses = [np.empty(0)], [np.empty((0, len(JOINTS)))]
    movements: list[str] = []
    clips: list[tuple[float, StoredRepetition]] = []
    shares = np.linspace(0, 1, _GLIDE_SAMPLES + 2)[1:-1]
    for repetition in records.sessions.repetitions(session_id):
        trial = records.sessions.replay(session_id, repetition.position)
        if trial is None:
            continue
        start_s = 0.0
        if clips:
            end_s, last = times_s[-1][-1], poses[-1][-1]
            start_s = float(end_s) + BETWEEN_S
            times_s.append(end_s + BETWEEN_S * shares)
            poses.append(last + np.outer(shares, trial.angles_deg[0] - last))
            movements += [REST] * _GLIDE_SAMPLES
        clips.append((start_s, repetition))
        # A pause within a repetition is closed up too.
        times_s.append(start_s + np.diff(trial.time_s, prepend=0).clip(max=BETWEEN_S).cumsum())
        poses.append(trial.angles_deg)
        movements += [repetition.movement] * len(trial.time_s)
    return Replay(np.concatenate(times_s), np.concatenate(poses), movements, clips)


def write_replay(records: Records, session_id: str, path: Path) -> None:
    """Write a CSV for `replay:`. It holds no identity and no pain."""
    from intent.tables.writing import write_table

    replay = session_replay(records, records.sessions.get(session_id).id)
    if not replay.clips:
        raise UserError("No movement was measured in that session, so there is nothing to replay.")
    angles = dict(zip(JOINTS, replay.angles_deg.round(2).T, strict=True))
    write_table(path, {"time_s": replay.time_s.round(5), "movement": replay.movements, **angles})
