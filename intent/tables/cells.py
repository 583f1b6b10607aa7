"""What counts as a number, a missing value or a formula, for readers and writers alike."""

import re
import unicodedata

MISSING = frozenset({"", "nan", "-nan", "na", "n/a", "#n/a", "null"})

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")

# Text that starts with apostrophes is guarded too, so that taking one off always gives back what was written.
_FORMULA = re.compile(r"['\s]*[=+\-@]")


def tidy(text: str) -> str:
    """Return a cell's text as it was meant: no padding, no formula guard, one spelling of each accent."""
    text = unicodedata.normalize("NFC", text.replace("\0", "").strip())
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def guarded(text: str) -> str:
    """Return text that a spreadsheet will show, and never run."""
    return f"'{text}" if _FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def letters(name: str) -> str:
    """Return a name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
