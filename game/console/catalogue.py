"""The levels that can be prescribed, each under a key for its address."""

import hashlib
from collections.abc import Mapping
from functools import cache

from game.exercises.level import Level, builtin_levels, exercise_named
from game.records.store import Store


@cache
def built_in() -> Mapping[str, Level]:
    playable = (level for level in builtin_levels() if not exercise_named(level.exercise).from_recording)
    return {level.name: level for level in playable}


def key_of(level: Level) -> str:
    """A therapist's name for a level may say who it is for, so it stays out of the browser's history."""
    return level.name if level.name in built_in() else hashlib.sha256(level.name.encode()).hexdigest()[:16]


def own(store: Store) -> dict[str, Level]:
    return {key_of(level): level for level in store.levels.all()}


def label_of(name: str, title: str) -> str:
    """Return what a therapist knows a level by: their own name for it, or a built-in one's title."""
    return title if name in built_in() else name
