"""What counts as a number, a missing value or a formula, for readers and writers alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

MOST_LETTERS = 500
"""In a cell that is read as text. Arrays of text are as wide as their longest cell."""

MISSING = frozenset({"", "nan", "-nan", "na", "n/a", "#n/a", "null"})

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
CLOCK_TIME = re.compile(
    r"^\s*(?:(?:\d+[-./]\w+[-./]\d+|[\w ,.]{1,30} \d{4})[ T,]+)?"
    r"(?:(?P<hours>\d\d?):)?(?P<minutes>\d{1,4}):"
    r"(?P<seconds>[0-6]\d(?:[.,]\d+)?)\s*(?P<half>[AaPp]?)(?:[Mm]|Z|UTC|[-+]\d\d:?\d\d)?\s*$",
    re.ASCII,
)

# A spreadsheet set to another separator starts a cell after a semicolon, tab or line end too. Text that
# starts with apostrophes is also guarded, so that taking one off always gives back what was written.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"(?=['\s]*+[=+\-@])"
_TO_GUARD = re.compile(_CELL_START + _FORMULA)
_GUARD = re.compile(f"{_CELL_START}'{_FORMULA}")


def tidy(text: str) -> str:
    """Return a cell's text as it was meant: no padding, no formula guard, one spelling of each accent."""
    return _GUARD.sub("", unicodedata.normalize("NFC", text.replace("\0", "").strip()[: 2 * MOST_LETTERS]))


def guarded(text: str) -> str:
    """Return text that a spreadsheet will show, and never run."""
    return text if NUMBER.fullmatch(text) else _TO_GUARD.sub("'", text)


def letters(name: str) -> str:
    """Return a name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def words(name: str) -> str:
    """Return a name's words alone: `accX_2 (g)` is `acc x g`."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def told_apart(names: Iterable[str]) -> list[str]:
    """Return the names with ` (2)`, ` (3)` and so on after each that is repeated."""
    unique: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        spelt = name
        while spelt in unique:
            spelt = f"{name} ({seen[name]})"
            seen[name] += spelt in unique
        unique[spelt] = None
    return list(unique)
