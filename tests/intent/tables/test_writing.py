import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intent.tables.reading import read_table
from intent.tables.writing import table_writer, write_table


def test_the_file_is_plain_csv(tmp_path):
    columns = {"x": [0.1, np.nan], "n": [1, -2], "ok": [True, False], "who": ["Zoë", None]}
    write_table(tmp_path / "a.csv", columns)
    assert (tmp_path / "a.csv").read_bytes().decode() == "x,n,ok,who\n0.1,1,true,Zoë\n,-2,false,\n"


@pytest.mark.parametrize("text", ["=1+1", "+cmd|x", "-a", "@SUM(A1)", "\t=1", "a;=1", "a\n=1", "'=1"])
@pytest.mark.parametrize("separator", ",;")
def test_no_text_can_become_a_formula(tmp_path, text, separator):
    write_table(tmp_path / "a.csv", {text: [text], "n": [1]})
    with (tmp_path / "a.csv").open(newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


@given(st.text("ab=+-@'\",;\n#1é ", max_size=8).map(str.strip), st.floats(allow_infinity=False))
def test_what_is_written_reads_back_as_it_was(tmp_path_factory, text, number):
    path = tmp_path_factory.mktemp("table") / "a.csv"
    write_table(path, {"time_s": [0.5, 1.5], "=name": [text, "x"], "value": [number, 2.0]})
    table = read_table(path)
    assert table.text("=name").tolist() == [text, "x"]
    np.testing.assert_array_equal(table.numbers("value"), [number, 2.0])


def test_batches_follow_one_header(tmp_path):
    with table_writer(tmp_path / "a.csv") as write:
        write({"a": [], "b": np.array([], dtype=str)})
        write({"a": [1], "b": ["x"]})
        write({"b": ["y"], "a": [2]})
    assert (tmp_path / "a.csv").read_text() == "a,b\n1,x\n2,y\n"


def test_a_failed_run_leaves_the_old_file(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(RuntimeError), table_writer(tmp_path / "a.csv") as write:
        write({"a": [1]})
        raise RuntimeError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
