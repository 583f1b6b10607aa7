"""Works out a table's separator, header and decimal mark from its opening lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from intent.errors import UserError
from intent.tables.cells import CLOCK_TIME, MISSING, NUMBER, tidy, told_apart

MOST_COLUMNS = 4096
_SPOILT = re.compile(r"#[A-Z/0]+[!?]$|#N/A$")
COMMENT = re.compile(rf"(?!{_SPOILT.pattern})#|%|//|```")
"""How one starts. A spreadsheet's `#REF!` is a spoilt value, and must not be passed over."""

# Earlier ones win ties: `1,5;2,5` has as many numbers between commas as between semicolons.
_SEPARATORS = "\t;,| "
_BODY_ROWS = 40
_UNIT = re.compile(
    r"[(\[].*[)\]]|([mµμun]?(s|v|m)|sec|seconds|(milli|micro)?volts?|cm|deg|degrees|°|rad|g|n|nm|hz|kg|%|-"
    r"|a\.?u\.?|counts?|units?|text|\d[\d.,]* (hz|s))(/s[²2]?)?",
    re.IGNORECASE,
)
_VALUE = re.compile(f"{NUMBER.pattern}|{CLOCK_TIME.pattern}")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str
    decimal_comma: bool
    width: int
    """The number of cells in a row, counting empty columns."""
    places: dict[str, int]
    """Each column's name and its place in a row."""
    units: dict[str, str]
    """By column, where a row below the header gives them."""
    has_header: bool
    preamble: tuple[str, ...]
    first_row: int
    """How many lines come before the first row of values."""


class Row(NamedTuple):
    line: int
    """Counted from 0."""
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        """A row of values may also start with `#`, as a patient's number can."""
        return bool(COMMENT.match(self.cells[0])) and not any(map(NUMBER.fullmatch, self.cells[1:]))

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Yield the rows that hold anything."""
    if separator == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 0
    for cells in reader:
        row = Row(line, [cell.strip() for cell in cells])
        line = reader.line_num
        if any(row.cells):
            yield row


class _Body:
    """The last of the opening rows, which show what a row of values looks like."""

    def __init__(self, lines: list[str], separator: str) -> None:
        self.separator = separator
        self.rows = list(split_rows(lines, separator))
        last = ([row for row in self.rows if not row.is_comment] or self.rows)[-_BODY_ROWS:]
        counted = [row for row in last if any(map(NUMBER.fullmatch, row.cells))] or last
        widths = Counter(len(row.cells) for row in counted)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self.sample = [row.cells for row in counted if len(row.cells) == self.width]
        self.columns = list(zip(*self.sample, strict=True))
        self.used = [place for place, column in enumerate(self.columns) if any(column)]
        self.numeric = [place for place in self.used if _lead_of_numbers(self.columns[place]) > 0]

    def lead_of_numbers(self, row: Row) -> int:
        return _lead_of_numbers(row.cells[place] for place in self.numeric if place < len(row.cells))

    def fits(self, row: Row) -> bool:
        return len(row.cells) > self.used[-1] and not any(row.cells[self.width :])

    def holds_values(self, row: Row) -> bool:
        return self.fits(row) and self.lead_of_numbers(row) > 0 and not self._numbers_columns(row)

    def holds_names(self, row: Row) -> bool:
        named = sum(bool(row.cells[place]) for place in self.used if place < len(row.cells))
        if 2 * named <= len(self.used) and (
            len(self.used) > 2 or len(row.cells) < self.width or row.cells[0]
        ):
            return False
        return self.lead_of_numbers(row) < 0 or self._numbers_columns(row)

    def holds_units(self, row: Row) -> bool:
        # Delsys heads a list of events further along the same row.
        cells = [cell for cell in row.cells[: self.used[-1] + 1] if cell]
        return bool(cells) and all(map(_UNIT.fullmatch, cells))

    def _numbers_columns(self, row: Row) -> bool:
        """Tell a header such as `time,1,2,3`, or pandas' `0,1,2,3`, from a row of values."""
        numbers = [cell for cell in row.cells if NUMBER.fullmatch(cell)]
        first = int(numbers[:1] == ["1"])
        if numbers != [str(first + step) for step in range(len(numbers))] or len(numbers) < 2:
            return False
        worded = self.lead_of_numbers(row) < len(numbers)
        return worded or (row is self.rows[0] and first == 0 and (len(numbers) > 3 or not row.cells[0]))


def _lead_of_numbers(cells: Iterable[str]) -> int:
    """Return how many more numbers and times than words there are."""
    return sum(1 if _VALUE.fullmatch(cell) else -1 for cell in cells if cell.casefold() not in MISSING)


def find_layout(lines: list[str], file: str) -> Layout:
    """Return the layout of the table that opens with these lines."""
    body = max((_Body(lines, separator) for separator in _SEPARATORS), key=_evidence)
    if not body.rows:
        raise UserError(f"{file} is empty. Choose another file, or export it again.")
    if body.width > MOST_COLUMNS:
        raise UserError(f"{file} has more than {MOST_COLUMNS} columns. Save it with one row for each sample.")
    header, first = _header_and_first_row(body)
    if first >= len(body.rows):
        raise UserError(f"{file} has no rows of values. Choose another file, or export it again.")
    if header is None:
        _check_is_not_one_column(body, first, file)
    names, top = _names(body, header) if header is not None else ([], first)
    names += [""] * (body.width - len(names))
    places = _places(names, body.rows[first:])
    below = [row.cells for row in body.rows[header + 1 : first]] if header is not None else []
    units = [" ".join(cells) for cells in zip_longest(*below, fillvalue="")]
    return Layout(
        separator=body.separator,
        decimal_comma=_has_decimal_comma(body, body.rows[first:], file),
        width=max(len(names), len(units)),
        places=places,
        units={name: units[place] for name, place in places.items() if place < len(units)},
        has_header=header is not None,
        preamble=tuple(line.strip() for line in lines[: body.rows[top].line]),
        first_row=body.rows[first].line,
    )


def _check_is_not_one_column(body: _Body, first: int, file: str) -> None:
    """`-3,25` on every line is two whole numbers, or one with a decimal comma."""
    lines = [",".join(row.cells) for row in body.rows[first:]]
    if body.separator != "," or not all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines):
        return
    has_one_name = first > 0 and len(body.rows[first - 1].cells) == 1 and not body.rows[first - 1].is_comment
    if body.width == 2 and (has_one_name or any(line.startswith("-") for line in lines)):
        raise UserError(
            f"In {file}, '{lines[0]}' could be one number or two. "
            "Save it with decimal points, or put both columns' names on the first line."
        )


def _evidence(body: _Body) -> tuple[int, bool]:
    # Spaces part the cells only where nothing else does: `0.5, Hand 2` has two cells, not three.
    if body.separator == " " and any(re.search(r"[\t;,|]", cell) for row in body.sample for cell in row):
        return -1, False
    return len(body.numeric), body.width > 1 and body.separator != " "


def _header_and_first_row(body: _Body) -> tuple[int | None, int]:
    rows = body.rows
    if not body.numeric:
        header = next(at for at, row in enumerate(rows) if row.cells == body.sample[0] or body.fits(row))
        return header, header + 1
    valued = [body.holds_values(row) for row in rows]
    # One row of numbers proves little: motion-capture files give their rates and counts above the header.
    first = next((at for at in range(len(rows)) if all(valued[at : at + 3])), None)
    if first is None:
        first = valued.index(True) if True in valued else len(rows) - 1
    named = [at for at in range(first) if body.holds_names(rows[at])]
    named = [at for at in named if not rows[at].is_comment] or [at for at in named if body.fits(rows[at])]
    if not named:
        while first and body.fits(rows[first - 1]) and body.lead_of_numbers(rows[first - 1]) >= 0:
            first -= 1
        return None, first
    header = ([at for at in named if not body.holds_units(rows[at])] or named)[-1]
    while header - 1 in named and _is_mistyped_values(body, rows[header]):
        header -= 1
    below = range(header + 1, len(rows))
    return header, next((at for at in below if not body.holds_units(rows[at])), len(rows))


def _is_mistyped_values(body: _Body, row: Row) -> bool:
    """A first row whose only number is mistyped looks like a header, until its cells are looked at."""
    worded = [place for place in body.used if place not in body.numeric and place < len(row.cells)]
    repeats = any(row.cells[place] in filter(None, body.columns[place]) for place in worded)
    return repeats or any(_SPOILT.match(cell) or CLOCK_TIME.match(cell) for cell in row.cells)


def _names(body: _Body, header: int) -> tuple[list[str], int]:
    """Return the names, joined to the row of groups above them where they need it, and the top row used."""
    names = [tidy(cell) for cell in body.rows[header].cells]
    if names[0].startswith(("# ", "% ")):
        names[0] = names[0][2:].strip()
    used = [names[place] for place in body.used if place < len(names)]
    if header == 0 or (all(used) and len(set(used)) == len(used)):
        return names, header
    above = body.rows[header - 1]
    if above.line + 1 != body.rows[header].line or (above.filled < 2 and above.cells[0]):
        return names, header
    groups = [tidy(cell) for cell in above.cells] + [""] * len(names)
    joined = [
        f"{group} {name}".strip() if name else own
        for own, group, name in zip(groups, spread_along(groups, len(names)), names, strict=False)
    ]
    return joined, header - 1


def spread_along(groups: list[str], count: int) -> list[str]:
    """Return each column's group, whose name stands only above its first column."""
    spread = [""]
    for group in (groups + [""] * count)[:count]:
        spread.append(group or spread[-1])
    return spread[1:]


def _places(names: list[str], rows: list[Row]) -> dict[str, int]:
    kept = [at for at, name in enumerate(names) if name or any(any(row.cells[at : at + 1]) for row in rows)]
    return dict(zip(told_apart(names[at] or f"column {at + 1}" for at in kept), kept, strict=True))


def _has_decimal_comma(body: _Body, rows: list[Row], file: str) -> bool:
    numbers = [cell for row in rows for cell in row.cells if NUMBER.fullmatch(cell)]
    commas = [cell for cell in numbers if "," in cell]
    points = sum("." in cell for cell in numbers)
    if points >= len(commas):
        return not points and body.separator == ";"
    if body.separator != ";" and all(map(_MAYBE_THOUSANDS.fullmatch, commas)):
        raise UserError(
            f"In {file}, the comma in '{commas[0]}' could mark thousands or decimals. "
            "Save the numbers with a decimal point and no thousands marks."
        )
    return True
