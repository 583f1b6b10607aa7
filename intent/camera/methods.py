"""The camera's methods, and how far each was measured to be off."""

from intent.errors import UserError

DEFAULT_METHOD = "landmarks"

ERROR_DEG = {
    DEFAULT_METHOD: {"fingers": 11, "thumb": 11, "wrist": 12, "forearm": 14},
    "direct": {"fingers": 13},
}
"""Mean absolute errors, as in docs/camera.md: the fingers' on real photos, and the others' on renders.

Only joints that are taken as seen count, since no others are reported.
"""

SEEN_ABOVE = 0.5
"""A joint with a lower weight is hidden, and its angle is inferred from the rest of the hand."""


def method_named(name: str | None) -> str:
    method = DEFAULT_METHOD if name in (None, "default") else str(name).casefold()
    if method not in ERROR_DEG:
        raise UserError(f"The camera has no method called '{name}'. Use {' or '.join(ERROR_DEG)}.")
    return method
