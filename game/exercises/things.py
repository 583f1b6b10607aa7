"""The things that the hand can hold."""

from game.exercises.grasp import Thing
from game.exercises.staging import BLUE, CREAM, GOLD, Z, turned

_WIDE, _WRAPPED = (15.0, 65.0, -5.0, -5.0), (38.0, 60.0, 45.0, 55.0)
"""The thumb as it goes round something thick."""

GLASS = Thing("cup", (0.058, 0.1, 0.058), BLUE, (-0.043, -0.005, -0.108), "close", _WIDE, _WRAPPED)
JUG = Thing("jug", (0.062, 0.125, 0.062), CREAM, (-0.045, 0.008, -0.11), "close", _WIDE, _WRAPPED)
EGG = Thing("egg", (0.046, 0.06, 0.046), (0.95, 0.86, 0.72), (-0.038, 0.01, -0.103), "close", _WIDE, _WRAPPED)
BERRY = Thing(
    "ball",
    (0.022, 0.022, 0.022),
    (0.72, 0.16, 0.28),
    (-0.077, 0.027, -0.112),
    "pinch",
    (12.0, 58.0, 0.0, 0.0),
    fingers_wide=("open", 0.2),
)
KEY = Thing(
    "key",
    (0.004, 0.03, 0.075),
    GOLD,
    (-0.05, 0.037, -0.128),
    "key_grip",
    (-15.0, 20.0, 0.0, 0.0),
    orientation_xyzw=turned(Z, 90),
    fingers_wide=("key_grip", 0.8),
)
