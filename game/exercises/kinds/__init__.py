"""The exercises. Each is a module here that defines `EXERCISE`, an `Attempt` class, and a name in `NAMES`."""

NAMES = (
    "left_right",
    "imagery",
    "free",
    "mirror",
    "match",
    "motion_test",
    "follow",
    "tac",
    "fitts",
    "rhythm",
    "steering",
    "fragile",
    "daily",
)
