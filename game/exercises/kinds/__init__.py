"""The exercises. Each is a module here that defines `EXERCISE`, an `Attempt` class, and a name in `NAMES`."""

NAMES = (
    "match",
    "follow",
)
