"""Writes plain UTF-8 CSV, in which no text can become a spreadsheet formula."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import ArrayLike

from intent.output_files import replacing
from intent.tables.cells import guarded

Columns = Mapping[str, ArrayLike]


def write_table(path: Path, columns: Columns) -> None:
    """Write equally long columns. NaN and None are left empty, and booleans are `true` or `false`."""
    with table_writer(path) as write:
        write(columns)


@contextmanager
def table_writer(path: Path) -> Iterator[Callable[[Columns], None]]:
    """Yield a function that appends columns; the first call fixes their order.

    The file takes `path`'s place only if the block succeeds.
    """
    names: list[str] = []
    with replacing(path) as scratch, scratch.open("wb") as file:

        def write(columns: Columns) -> None:
            if not names:
                names.extend(columns)
                header = io.StringIO()
                csv.writer(header).writerow(map(guarded, names))
                file.write(header.getvalue().removesuffix("\r\n").encode(errors="replace") + b"\n")
            arrays = [_array(columns[name]) for name in names]
            quoting = "needed" if any(map(_needs_quotes, arrays)) else "none"
            options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting)
            pyarrow.csv.write_csv(pa.table(arrays, names=names), file, options)

        yield write


def _array(column: ArrayLike) -> pa.Array:
    values = np.asarray(column)
    array = pa.array(values.tolist() if values.dtype.kind in "OU" else values, from_pandas=True)
    if not pa.types.is_string(array.type):
        return array
    coded = array.dictionary_encode()
    texts = pa.array([guarded(text) for text in coded.dictionary.to_pylist()], pa.string())
    return pa.DictionaryArray.from_arrays(coded.indices, texts)


def _needs_quotes(array: pa.Array) -> bool:
    # Semicolons and tabs too: a spreadsheet set to split on them would start a new cell there.
    return pa.types.is_dictionary(array.type) and any(
        mark in text for text in array.dictionary.to_pylist() for mark in ',;\t"\r\n'
    )
