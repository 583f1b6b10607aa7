"""The layout of one section of a Vicon export, which is fixed, however few of its cells are filled."""

from itertools import islice

from intent.errors import UserError
from intent.tables.cells import letters, tidy, told_apart
from intent.tables.layout import Layout, split_rows, spread_along

_HEADER_ROWS = 5
_AXES_ROW = 3


def vicon_layout(lines: list[str], file: str) -> Layout:
    """A title and a rate are followed by three rows: what was measured, its axes, and their units."""
    separator = max(",;\t", key="".join(lines[:_HEADER_ROWS]).count)
    rows = list(islice(split_rows(lines, separator), _HEADER_ROWS + 1))
    if len(rows) <= _HEADER_ROWS or letters(rows[_AXES_ROW].cells[0]) != "frame":
        raise UserError(f"{file} has nothing under {rows[0].cells[0]}. Run the model, and export it again.")
    groups, axes, units = ([*map(tidy, row.cells)] for row in rows[2:_HEADER_ROWS])
    spread = spread_along(groups, len(axes))
    kept = [place for place, axis in enumerate(axes) if axis]
    names = told_apart(f"{spread[place]} {axes[place]}".strip() for place in kept)
    places = dict(zip(names, kept, strict=True))
    return Layout(
        separator=separator,
        decimal_comma=separator != "," and any("," in line for line in lines[_HEADER_ROWS:]),
        width=len(axes),
        places=places,
        units={name: units[place] for name, place in places.items() if place < len(units)},
        has_header=True,
        preamble=tuple(line.strip() for line in lines[:2]),
        first_row=rows[_HEADER_ROWS].line,
    )
