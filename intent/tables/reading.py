"""Reads CSV and its relatives, however a spreadsheet or a device saved them."""

import csv
import io
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from intent.arrays import Ints
from intent.errors import UserError
from intent.tables.cells import letters
from intent.tables.input_files import check_fits_in_memory, check_is_file
from intent.tables.layout import COMMENT, Layout, Row, find_layout, split_rows
from intent.tables.table import Table
from intent.tables.vicon import vicon_layout

__all__ = ["Table", "read_batches", "read_section", "read_table"]

BATCH_LETTERS = 1 << 20
MOST_LETTERS_IN_A_LINE = 1 << 17

_OPENING_LINES = 400
_OPENING_LETTERS = 1 << 16
_LEAST_OPENING_LINES = 60
_MOST_TORN_SHARE = 0.01
_SECTION = re.compile(r'^"?([A-Za-z ]{1,40})"?[,;\t"]*\n"?\d[\d.]*[,;\t"]*$', re.MULTILINE)


def read_table(path: Path) -> Table:
    """Return a whole table, which has at least one row."""
    check_fits_in_memory(path)
    return _joined(list(read_batches(path)))


def read_batches(path: Path) -> Generator[Table, None, None]:
    """Yield a table about a megabyte at a time. Its layout comes from its opening lines alone."""
    with _opened(path) as file:
        size = path.stat().st_size
        for table in _tables(file, path.name, find_layout):
            yield replace(table, progress=min(file.buffer.tell() / size, 1.0))


def read_section(path: Path, *titles: str) -> Table | None:
    """Return the table under the first of these titles in a Vicon export, or None if it has none of them.

    Such a file stacks several tables, each under a title and a rate, which become its `preamble`.
    """
    check_fits_in_memory(path)
    with _opened(path) as file:
        text = file.read()
    found = list(_SECTION.finditer(text))
    ends = [*(match.start() for match in found[1:]), len(text)]
    spans = {letters(match[1]): (match.start(), end) for match, end in zip(found, ends, strict=False)}
    for start, end in (spans[key] for key in map(letters, titles) if key in spans):
        section, above = io.StringIO(text[start:end]), text.count("\n", 0, start)
        return _joined(list(_tables(section, path.name, vicon_layout, above)))
    return None


def _opened(path: Path) -> TextIO:
    check_is_file(path)
    # A stray byte in a title harms nothing; `Table.text` refuses one in a value.
    return path.open(encoding="utf-8-sig", errors="replace")


def _joined(batches: list[Table]) -> Table:
    return replace(
        batches[-1],
        cells=pa.concat_tables(batch.cells for batch in batches),
        lines=np.concatenate([batch.lines for batch in batches]),
    )


def _tables(
    file: TextIO, name: str, layout_of: Callable[[list[str], str], Layout], lines_above: int = 0
) -> Iterator[Table]:
    try:
        blocks = _blocks(file, name)
        opening = next(blocks, "")
        layout = layout_of(_opening_lines(opening, name), name)
        line = first_line = lines_above + layout.first_row + 1
        for block in chain([opening.split("\n", layout.first_row)[-1]], blocks):
            encoded = block.encode()
            ends = int(np.count_nonzero(np.frombuffer(encoded, np.uint8) == ord("\n")))
            cells, lines = _quickly(encoded, ends, layout) or _carefully(block, line, layout, name)
            if len(lines):
                yield Table(name, layout, cells, lines + line)
            elif line == first_line:
                raise UserError(f"{name} has no rows of values. Export it again.")
            line += ends
    except csv.Error:
        raise UserError(f"{name} has a quotation mark that is never closed. Remove it.") from None


def _blocks(file: TextIO, name: str) -> Iterator[str]:
    """Yield runs of whole rows."""
    while block := file.read(BATCH_LETTERS):
        rest = file.readline(MOST_LETTERS_IN_A_LINE)
        quotes = ('"' in block and block.count('"')) + rest.count('"')
        # A quoted cell may hold line ends.
        while (
            quotes % 2 and len(rest) < MOST_LETTERS_IN_A_LINE // 2 and (more := file.readline(BATCH_LETTERS))
        ):
            rest += more
            quotes += more.count('"')
        if len(rest) >= MOST_LETTERS_IN_A_LINE:
            raise _line_too_long(name)
        yield block + rest


def _line_too_long(name: str) -> UserError:
    return UserError(f"{name} has a line too long for a table. Save it as CSV, with one row for each sample.")


def _opening_lines(opening: str, name: str) -> list[str]:
    start = opening[:1000]
    if start.count("\0") + start.count("\ufffd") > len(start) / 10:
        raise UserError(f"{name} is not a table in UTF-8 text. Save it as 'CSV UTF-8'.")
    lines: list[str] = []
    length = 0
    for line in io.StringIO(opening):
        if len(line) > MOST_LETTERS_IN_A_LINE:
            raise _line_too_long(name)
        lines.append(line)
        length += len(line)
        if len(lines) >= (_OPENING_LINES if length < _OPENING_LETTERS else _LEAST_OPENING_LINES):
            break
    return lines


def _quickly(block: bytes, ends: int, layout: Layout) -> tuple[pa.Table, Ints] | None:
    """Split a block in which every line is a full row or nothing at all, or return None."""
    if (layout.separator == " " and b"  " in block) or b' "' in block[:_OPENING_LETTERS]:
        return None
    names = [str(place) for place in range(layout.width)]
    try:
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(block),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=8 * BATCH_LETTERS),
            pyarrow.csv.ParseOptions(delimiter=layout.separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    lines = np.arange(ends + (not block.endswith(b"\n")))
    if len(cells) < len(lines):  # Python's csv module on Windows often leaves every other line empty.
        lines = np.flatnonzero([len(line) for line in block.split(b"\n")])
    if not 0 < len(cells) == len(lines):
        return None
    # Empty rows and comments (`#`, `%`) sort before every number and word.
    if pc.min(pc.ascii_ltrim_whitespace(cells.column(0))).as_py() < "&":
        return None
    return cells, lines


def _carefully(block: str, line: int, layout: Layout, name: str) -> tuple[pa.Table, Ints]:
    """Split a block with empty rows, comments or torn lines in it."""
    needed = max(layout.places.values()) + 1

    def is_whole(row: Row) -> bool:
        return len(row.cells) >= needed and not any(row.cells[layout.width :])

    rows = [
        row
        for row in split_rows(io.StringIO(block), layout.separator)
        if not row.is_comment and (is_whole(row) or not COMMENT.match(row.cells[0]))
    ]
    torn = [row for row in rows if not is_whole(row)]
    if torn and torn[-1] is rows[-1] and len(rows[-1].cells) < needed and not block.endswith("\n"):
        raise UserError(
            f"{name} is cut short in the middle of line {line + rows[-1].line}. "
            "Copy it again, or delete that last line."
        )
    # A device's raw log has no header, and the odd torn line in it is a lost sample.
    if torn and (layout.has_header or len(torn) > _MOST_TORN_SHARE * len(rows)):
        raise UserError(
            f"{name}, line {line + torn[0].line} has {len(torn[0].cells)} cells, but the table has {needed} "
            "columns. Correct that line, or delete it."
        )
    empty = [""] * layout.width
    padded = [(row.cells + empty)[: layout.width] if is_whole(row) else empty for row in rows]
    columns = {
        str(place): pa.array(cells, pa.string()) for place, cells in enumerate(zip(*padded, strict=True))
    }
    return pa.table(columns), np.array([row.line for row in rows], dtype=np.int64)
