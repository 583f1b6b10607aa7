"""What the steering game looks like: a river for the wrist and hand, and the sky for the elbow."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.exercises.staging import (
    CORAL,
    CREAM,
    GOLD,
    LEAF,
    PLUM,
    TEAL,
    WATER,
    X,
    Y,
    cube,
    plus,
    times,
    turned,
    unit,
)
from game.scene import TABLE_HEIGHT_M, Prop

GATES_SHOWN = 2
RIVER_X_M, HALF_RIVER_M, BOAT_Z_M, BUOY_GAP_M = -0.235, 0.135, -0.12, 0.17
WATER_M = TABLE_HEIGHT_M + 0.006
TREES = 6
BALLOON_M, HALF_SKY_M, HOOP_GAP_M = (-0.18, 0.25, -0.13), 0.17, 0.16


@dataclass(frozen=True, slots=True)
class Gate:
    """Places across the course run from -1 to 1."""

    ahead: float
    """How many gaps away it is; negative once it is behind."""
    centre: float
    half_width: float
    passed: bool

    @property
    def size(self) -> float:
        """Gates grow as they come and shrink as they go, so that nothing appears suddenly."""
        return unit(3 * (GATES_SHOWN - self.ahead)) * unit(1 + 2.5 * self.ahead)


def river(gates: Sequence[Gate], across: float, gates_behind: float) -> list[Prop]:
    length_m, width_m = (GATES_SHOWN + 0.5) * BUOY_GAP_M, 2.3 * HALF_RIVER_M
    near_m = BOAT_Z_M + 0.5 * BUOY_GAP_M
    middle_m = (RIVER_X_M, WATER_M - 0.004, near_m - length_m / 2)
    boat_m = (RIVER_X_M + across * HALF_RIVER_M, WATER_M + 0.03, BOAT_Z_M)
    props = [
        Prop("box", middle_m, (width_m + 0.09, 0.004, length_m + 0.02), LEAF),
        Prop("box", plus(middle_m, (0, 0.002, 0)), (width_m, 0.004, length_m), WATER, glow=0.15),
        Prop("boat", boat_m, (0.036, 0.08, 0.085), CORAL, turned(Y, -25 * across)),
    ]
    for tree in range(TREES):
        way = (tree / TREES - gates_behind * BUOY_GAP_M / length_m) % 1
        size = unit(8 * min(way, 1 - way)) + 0.01
        x_m = RIVER_X_M + (width_m / 2 + 0.022) * (1 if tree % 2 else -1)
        place_m = (x_m, WATER_M + 0.032 * size, near_m - way * length_m)
        props.append(Prop("cone", place_m, times((0.036, 0.068, 0.036), size), LEAF))
    for gate in gates:
        centre_m = (RIVER_X_M + gate.centre * HALF_RIVER_M, WATER_M, BOAT_Z_M - gate.ahead * BUOY_GAP_M)
        for side in (-1, 1):
            place_m = plus(centre_m, (side * (gate.half_width * HALF_RIVER_M + 0.012), 0.021 * gate.size, 0))
            size_m = times((0.024, 0.042, 0.024), gate.size)
            props.append(Prop("cone", place_m, size_m, TEAL if gate.passed else PLUM, glow=0.2))
        rise_m = 0.012 - 0.25 * gate.ahead * gate.passed
        props.append(Prop("ball", plus(centre_m, (0, rise_m, 0)), cube(0.02 * gate.size), GOLD, glow=0.8))
    return props


def sky(gates: Sequence[Gate], across: float, upward: int) -> list[Prop]:
    balloon_m = plus(BALLOON_M, (0, upward * across * HALF_SKY_M, 0))
    props = [
        Prop("egg", plus(balloon_m, (0, 0.006, 0)), (0.07, 0.08, 0.07), CORAL, turned(X, 180), glow=0.2),
        Prop("cup", plus(balloon_m, (0, -0.046, 0)), (0.024, 0.018, 0.024), CREAM),
    ]
    for gate in gates:
        centre_m = plus(BALLOON_M, (0, upward * gate.centre * HALF_SKY_M, -gate.ahead * HOOP_GAP_M))
        across_m = (2 * gate.half_width * HALF_SKY_M + 0.08) * gate.size
        colour = TEAL if gate.passed else GOLD
        props.append(
            Prop("ring", centre_m, (across_m, 0.014 * gate.size, across_m), colour, turned(X, 90), glow=0.4)
        )
    return props
