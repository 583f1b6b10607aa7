"""The one exception that users are meant to read."""


class UserError(Exception):
    """Something the user can mend. The message says what happened, then what to do."""
