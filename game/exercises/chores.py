"""The daily tasks, as data: what is held, the steps, and what stands on the table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from game.exercises.grasp import Thing
from game.exercises.staging import CORAL, CREAM, GOLD, LEAF, SLATE, TEAL, WATER, X, plus, turned
from game.exercises.things import BERRY, GLASS, JUG, KEY
from game.scene import TABLE_HEIGHT_M, Prop, Vector

Deed = Literal["reach", "open", "grasp", "carry", "turn", "turn_back", "release", "withdraw"]
ChoreName = Literal["tidy", "pour", "key", "berries"]


@dataclass(frozen=True)
class Step:
    deed: Deed
    to_m: Vector | None = None
    """Where the bottom of the thing is carried to."""


@dataclass(frozen=True)
class Chore:
    thing: Thing
    start_m: Vector
    """Where the bottom of the thing is."""
    steps: tuple[Step, ...]
    scenery: Callable[[float], list[Prop]]
    """Given how much of the turning is done, 0 to 1."""
    turn: str | None = None
    turn_deg: float = 0.0
    """How far the forearm is shown turned when the turn is enough."""
    falls_to_m: Vector | None = None
    pours_into_m: Vector | None = None

    @property
    def movements(self) -> tuple[str, ...]:
        return (self.thing.grip, "open", *([self.turn] if self.turn else []))


def _on_table(x_m: float, z_m: float, height_m: float = 0.0) -> Vector:
    return (x_m, TABLE_HEIGHT_M + height_m, z_m)


def _coaster(place_m: Vector) -> Prop:
    return Prop("cylinder", place_m, (0.09, 0.004, 0.09), CORAL)


_TAKE = (Step("reach"), Step("open"), Step("grasp"))
_LEAVE = (Step("release"), Step("withdraw"))
_HOME_M, _AWAY_M = _on_table(-0.09, -0.23), _on_table(-0.22, -0.16)
_STALK_M, _LOCK_M = _on_table(-0.12, -0.23, 0.1), _on_table(-0.11, -0.24, 0.105)


def _berry_scenery(_turned: float) -> list[Prop]:
    x_m, _, z_m = _STALK_M
    return [
        Prop("cup", _on_table(x_m, z_m, 0.012), (0.04, 0.024, 0.04), CORAL),
        Prop("cylinder", _on_table(x_m, z_m, 0.05), (0.003, 0.1, 0.003), LEAF),
        Prop("bowl", plus(_AWAY_M, (0, 0.02, 0)), (0.11, 0.04, 0.11), CREAM),
    ]


def _pouring_scenery(poured: float) -> list[Prop]:
    glass = Prop(
        "cup", plus(_AWAY_M, (0, 0.035, 0)), (0.065, 0.07, 0.065), WATER, opacity=0.4, fill=0.85 * poured
    )
    return [_coaster(_AWAY_M), glass]


def _lock_scenery(unlocked: float) -> list[Prop]:
    x_m, _, z_m = _LOCK_M
    chest_m = _on_table(x_m, z_m - 0.068, 0.065)
    lid_m = plus(chest_m, (0, 0.071 + 0.038 * unlocked, -0.018 * unlocked))
    return [
        Prop("box", chest_m, (0.15, 0.13, 0.09), TEAL),
        Prop("box", lid_m, (0.16, 0.012, 0.1), SLATE, turned(X, -50 * unlocked)),
        Prop("ball", plus(chest_m, (0, 0.04 + 0.045 * unlocked, 0.015)), (0.04, 0.04, 0.04), GOLD, glow=0.9),
        Prop("cylinder", plus(_LOCK_M, (0, 0, -0.022)), (0.036, 0.006, 0.036), CREAM, turned(X, 90)),
    ]


CHORES: dict[ChoreName, Chore] = {
    "tidy": Chore(GLASS, _HOME_M, (*_TAKE, Step("carry", _AWAY_M), *_LEAVE), lambda _: [_coaster(_AWAY_M)]),
    "berries": Chore(
        BERRY,
        _STALK_M,
        (*_TAKE, Step("carry", plus(_AWAY_M, (0, 0.125, 0))), *_LEAVE),
        _berry_scenery,
        falls_to_m=plus(_AWAY_M, (0, 0.004, 0)),
    ),
    "pour": Chore(
        JUG,
        _HOME_M,
        (
            *_TAKE,
            Step("carry", plus(_AWAY_M, (0.075, 0.085, 0))),
            Step("turn"),
            Step("turn_back"),
            Step("carry", _HOME_M),
            *_LEAVE,
        ),
        _pouring_scenery,
        turn="pronation",
        turn_deg=70,
        pours_into_m=_AWAY_M,
    ),
    "key": Chore(
        KEY,
        _LOCK_M,
        (*_TAKE, Step("turn"), Step("turn_back"), *_LEAVE),
        _lock_scenery,
        turn="supination",
        turn_deg=-70,
    ),
}
