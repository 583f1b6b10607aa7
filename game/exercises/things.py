"""The things that the hand can hold."""

from game.exercises.grasp import Thing
from game.exercises.staging import BLUE, CREAM, GOLD, Z, turned

THUMB_ROUND_THE_BACK = (20.0, 65.0, -5.0, -5.0)
THUMB_WRAPPED = (48.0, 65.0, 35.0, 45.0)

GLASS = Thing(
    "cup", (0.058, 0.10, 0.058), BLUE, (-0.043, -0.005, -0.108), "close", THUMB_ROUND_THE_BACK, THUMB_WRAPPED
)
JUG = Thing(
    "jug", (0.062, 0.125, 0.062), CREAM, (-0.044, 0.008, -0.110), "close", THUMB_ROUND_THE_BACK, THUMB_WRAPPED
)
EGG = Thing(
    "egg",
    (0.046, 0.06, 0.046),
    (0.95, 0.86, 0.72),
    (-0.036, 0.006, -0.104),
    "close",
    THUMB_ROUND_THE_BACK,
    THUMB_WRAPPED,
)
BERRY = Thing(
    "ball",
    (0.022, 0.022, 0.022),
    (0.72, 0.16, 0.28),
    (-0.072, 0.026, -0.117),
    "pinch",
    (12.0, 55.0, 5.0, 5.0),
)
KEY = Thing(
    "key",
    (0.004, 0.03, 0.075),
    GOLD,
    (-0.04, 0.038, -0.126),
    "key_grip",
    (-10.0, 20.0, 0.0, 0.0),
    None,
    turned(Z, 90),
)
