"""Rows of a table, as named columns."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from intent.arrays import Bools, Floats, Ints, Texts
from intent.errors import UserError
from intent.tables.cells import CLOCK_TIME, MISSING, MOST_LETTERS, letters, tidy
from intent.tables.layout import Layout

_NUMBER_LIKE = re.compile(r"[-+−(]?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?[-)%]?|-?nan", re.IGNORECASE)
_TELLING_ROWS = 100


@dataclass(frozen=True, slots=True)
class Table:
    file: str
    """The file's name, for messages."""
    layout: Layout
    cells: pa.Table
    lines: Ints
    """The line of the file, counted from 1, on which each row starts."""
    progress: float = 1.0
    """The share of the file that ends with these rows."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        """Unnamed columns are `column 1` and so on; a repeated name ends in ` (2)`, ` (3)`."""
        return tuple(self.layout.places)

    @property
    def preamble(self) -> tuple[str, ...]:
        """The lines above the header."""
        return self.layout.preamble

    def find(self, *spellings: str) -> str | None:
        """Return the column with the first of these names there is, whatever its case and punctuation."""
        by_letters = {letters(name): name for name in reversed(self.names)}
        return next((by_letters[key] for key in map(letters, spellings) if key in by_letters), None)

    def numbers(self, name: str) -> Floats:
        """Return a column's finite numbers, with NaN where a cell is empty or says `NaN` or `n/a`."""
        column = self._column(name)
        if self.layout.decimal_comma:
            # Beside decimal commas a point may mark thousands, so it must fail to parse.
            column = pc.replace_substring(pc.replace_substring(column, ".", "?"), ",", ".")
        # A cast is slow to fail, so the last rows say whether it is worth trying on the cells as they are.
        numbers = None if _parsed(column[-4:]) is None else _parsed(column)
        if numbers is None:
            column = pc.replace_substring(pc.utf8_trim_whitespace(column), "−", "-")
            missing = pc.is_in(pc.utf8_lower(column), pa.array(MISSING))
            column = pc.if_else(missing, None, column)
            numbers = _parsed(column)
        if numbers is None:
            raise self.error_at(
                _first_unparsed(column), name, "is not a number. Correct it, or empty the cell"
            )
        return numbers

    def holds_numbers(self, name: str) -> bool:
        """Say whether a column is meant as numbers, though some cell may be mistyped."""
        return self._mostly(name, _NUMBER_LIKE)

    def holds_clock_times(self, name: str) -> bool:
        return self._mostly(name, CLOCK_TIME)

    def clock_times(self, name: str) -> Floats:
        """Return the seconds in cells such as `1:05.5` or `2:30:07 PM`, with NaN for an empty one.

        A date in front and a time zone behind are passed over, so no order of day and month is assumed.
        """
        column = self._column(name)
        parts = pc.extract_regex(column, CLOCK_TIME.pattern).combine_chunks()
        unread = pc.and_(parts.is_null(), pc.not_equal(pc.utf8_trim_whitespace(column), ""))
        self.refuse(name, np.asarray(unread), "is not a time such as 10:05:30.25. Correct it")
        *numbers, half = parts.flatten()
        hours, minutes, seconds = (
            np.asarray(pc.replace_substring(pc.utf8_lpad(part, 1, "0"), ",", ".").cast(pa.float64()))
            for part in numbers
        )
        half = np.asarray(pc.utf8_lower(half).fill_null(""))
        hours = np.where(half == "", hours, hours % 12 + 12 * (half == "p"))
        time_s: Floats = 3600 * hours + 60 * minutes + seconds
        return time_s

    def text(self, name: str) -> Texts:
        codes, texts = self.coded_text(name)
        cells: Texts = np.array(texts, dtype=np.str_)[codes]
        return cells

    def coded_text(self, name: str) -> tuple[Ints, list[str]]:
        """Return each row's place among the column's different texts. It takes less memory than `text`."""
        coded = self._column(name).combine_chunks().dictionary_encode()
        texts = [tidy(text) for text in coded.dictionary.to_pylist()]
        codes = coded.indices.to_numpy()
        for code, text in enumerate(texts):
            if "\ufffd" in text or len(text) > MOST_LETTERS:
                row = int(np.argmax(codes == code))
                if "\ufffd" in text:
                    raise self.error_at(row, name, "is not UTF-8 text. Save the file as 'CSV UTF-8'")
                raise self.error_at(row, name, f"is longer than {MOST_LETTERS} letters. Shorten it")
        return codes, texts

    def refuse(self, name: str, wrong: Bools, complaint: str) -> None:
        """Raise `error_at` the first row that is `wrong`, if any is."""
        if wrong.any():
            raise self.error_at(int(wrong.argmax()), name, complaint)

    def error_at(self, row: int, name: str, complaint: str) -> UserError:
        """Return an error that names a cell's line, column and text, followed by the complaint."""
        cell = self._column(name)[row].as_py().strip()
        shown = repr(cell[:40]) if cell else "the empty cell"
        return UserError(f"{self.file}, line {self.lines[row]}, column {name}: {shown} {complaint}.")

    def _mostly(self, name: str, pattern: re.Pattern[str]) -> bool:
        column = pc.utf8_trim_whitespace(self._column(name))
        cells = column.filter(pc.not_equal(column, ""))[:_TELLING_ROWS].to_pylist()
        return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)

    def _column(self, name: str) -> pa.ChunkedArray:
        if name not in self.layout.places:
            raise UserError(f"{self.file} has no column called {name}. Add it, or choose another file.")
        return self.cells.column(self.layout.places[name])


def _parsed(column: pa.ChunkedArray) -> Floats | None:
    try:
        numbers: Floats = np.require(column.cast(pa.float64()).to_numpy(), requirements="W")
    except pa.ArrowInvalid:
        return None
    return None if np.isinf(numbers).any() else numbers


def _first_unparsed(column: pa.ChunkedArray) -> int:
    first, end = 0, len(column)
    while end - first > 1:
        middle = (first + end) // 2
        first, end = (first, middle) if _parsed(column[first:middle]) is None else (middle, end)
    return first
