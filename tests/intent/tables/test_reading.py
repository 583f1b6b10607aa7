import random

import numpy as np
import pytest

from intent.errors import UserError
from intent.tables import reading
from intent.tables.reading import read_batches, read_section, read_table

CLEAN = "time_s,ch1,label\n0,1.5,rest\n0.005,-2.25,Hand Close\n0.01,1000.125,rest\n0.015,4,rest\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)


def quoted(text):
    return "".join(",".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in text.splitlines())


AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace("Hand Close", '"Hand Close"').replace(",", "   "),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "decimal comma and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal comma": quoted(CLEAN).replace(".", ","),
    "all quoted": quoted(CLEAN),
    "quoted after spaces": quoted(CLEAN).replace(",", ", "),
    "padded": CLEAN.replace(",", " , "),
    "title": "Left arm, Monday\n\n" + CLEAN,
    "padded details": "Patient,7,\nRate,200,\nGain,2,\n,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# one\n" + HEADER + "# two, three, four\n" + ROWS[0] + "% five\n" + "".join(ROWS[1:]),
    "numpy's header": "# " + CLEAN,
    "units": HEADER + "s,µV,\n" + BODY,
    "groups": "Clock,Signal,\n" + CLEAN,
    "empty rows": HEADER + "\n" + ROWS[0] + ",,\n  \n" + "".join(ROWS[1:]) + ",,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "typeset minus": CLEAN.replace("-", "−"),
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "bras gauche é.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save


@pytest.mark.parametrize("way", AS_PEOPLE_SAVE_IT)
def test_a_table_reads_the_same_however_it_was_saved(saved, way):
    table = read_table(saved(AS_PEOPLE_SAVE_IT[way]))
    assert table.names == ("time_s", "ch1", "label")
    assert table.numbers("time_s").tolist() == [0, 0.005, 0.01, 0.015]
    assert table.numbers("ch1").tolist() == [1.5, -2.25, 1000.125, 4]
    assert table.text("label").tolist() == ["rest", "Hand Close", "rest", "rest"]


def test_columns_are_found_whatever_their_case_and_punctuation(saved):
    table = read_table(saved("Time (S),Wrist-Flex\n0,1\n"))
    assert table.find("nothing", "time_s") == "Time (S)"
    assert table.find("wrist_flex") == "Wrist-Flex"
    assert table.find("label") is None


def test_a_file_with_no_header_loses_no_row(saved):
    table = read_table(saved("% board 7\n5,-6\n7,8\n9,10\n"))
    assert (table.names, table.preamble) == (("column 1", "column 2"), ("% board 7",))
    assert table.numbers("column 1").tolist() == [5, 7, 9]


@pytest.mark.parametrize("header", ["time,1,2,3", "0,1,2,3", ",0,1,2"])
def test_numbered_columns_are_a_header_and_not_a_sample(saved, header):
    assert len(read_table(saved(f"{header}\n0,0.5,0.6,0.7\n1,0.8,0.9,0.1\n"))) == 2


def test_empty_cells_are_nan_and_text_stays_text(saved):
    table = read_table(saved("person,x,y\n007,,1\n#8,n/a,2\nNA,3,3\n"))
    np.testing.assert_array_equal(table.numbers("x"), [np.nan, np.nan, 3])
    assert table.text("person").tolist() == ["007", "#8", "NA"]


@pytest.mark.parametrize("cell", ["abc", "inf", "#DIV/0!", "1.5 mV", '"1,000.5"', "(3)"])
def test_a_bad_number_is_named_with_its_line_and_column(saved, cell):
    table = read_table(saved("Title\n\n" + CLEAN.replace("\n0.01,1000.125", f"\n\n0.01,{cell}")))
    with pytest.raises(UserError, match=r"bras gauche é.csv, line 7, column ch1: .* is not a number"):
        table.numbers("ch1")


def test_a_mistyped_first_row_is_not_taken_for_the_header(saved):
    table = read_table(saved("time_s,label\nzero,rest\n1,close\n2,rest\n3,close\n"))
    with pytest.raises(UserError, match="line 2, column time_s: 'zero'"):
        table.numbers("time_s")


def test_a_point_among_decimal_commas_is_not_guessed_at(saved):
    with pytest.raises(UserError, match=r"'1\.000' is not a number"):
        read_table(saved("a;b\n0,5;1,5\n0,6;1.000\n0,7;2\n")).numbers("b")


def test_a_label_in_another_encoding_is_refused_but_a_title_is_let_be(saved):
    assert len(read_table(saved(("Température\n" + CLEAN).encode("cp1252")))) == 4
    with pytest.raises(UserError, match="CSV UTF-8"):
        read_table(saved(CLEAN.replace("rest", "détendu").encode("cp1252"))).text("label")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("\n  \n", "is empty"),
        (HEADER, "no rows"),
        (CLEAN[:-8], "cut short in the middle of line 5"),
        (CLEAN.replace("1.5,", "1,5,"), "line 2 has 4 cells"),
        ('a,b\n"1,234",5\n"2,345",6\n', "thousands or decimals"),
        ("emg\n1,5\n2,25\n3,5\n", "one number or two"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (random.Random(0).randbytes(5000), "CSV UTF-8"),
        ("1," * 200_000, "line too long"),
        ("1," * 5000, "more than 4096 columns"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_a_bad_file_gets_a_sentence_that_names_the_cause(saved, text, cause):
    with pytest.raises(UserError, match=cause):
        read_table(saved(text))


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(UserError, match="no file called"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(UserError, match="is a folder"):
        read_table(tmp_path)


def test_batches_hold_every_row_once_even_with_line_ends_in_cells(saved, monkeypatch):
    monkeypatch.setattr(reading, "BATCH_LETTERS", 500)
    batches = list(read_batches(saved("n,note\n" + "".join(f'{n},"a\nb"\n' for n in range(1000)))))
    assert len(batches) > 10
    assert np.concatenate([batch.numbers("n") for batch in batches]).tolist() == list(range(1000))
    assert (batches[-1].lines[-1], batches[-1].progress) == (2000, 1.0)


def test_opensim_text_above_the_header_is_kept(saved):
    text = "Coordinates\nversion=1\ninDegrees=yes\n\nUnits are S.I. (second, meters)\nendheader\n"
    table = read_table(saved(text + "time\tflex\n  0.0\t  10.5\n  0.1\t  11.5\n"))
    assert "inDegrees=yes" in table.preamble
    assert table.numbers("flex").tolist() == [10.5, 11.5]


def test_a_vicon_section_is_read_with_its_stacked_header(saved):
    def section(title, first):
        rows = "".join(f"{n},0,{first},2,3,4,,6\n" for n in range(1, 5))
        return (
            f"{title}\n100\n,,S:Elbow,,,S:Wrist,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n,,{'deg,' * 5}deg\n{rows}\n"
        )

    path = saved(section("Trajectories", 7) + section("Model Outputs", 8) + section("Joints", 9))
    table = read_section(path, "Segments", "model outputs")
    assert table.preamble == ("Model Outputs", "100")
    assert table.numbers("S:Elbow X").tolist() == [8] * 4
    assert (table.layout.units["S:Wrist Z"], table.lines[0]) == ("deg", 16)
    assert read_section(path, "Devices") is None


@pytest.mark.parametrize(
    ("name", "rows", "column", "first"),
    [
        ("inverse_kin.mot", 88, "thorax_tilt", -27.90807185),
        ("inverse_dyn.sto", 92, "time", 1.56),
        ("markers.csv", 580, "boite:gauche_ext Y", -276.862),
        ("ADL001FR1.csv", 339, "ADL001:RSHO1 X", 129.567566),
        ("markers.trc", 93, "ASISl X1", 733.7041),
    ],
)
def test_real_motion_capture_exports_are_read(shared, name, rows, column, first):
    table = read_table(shared / "data/quality/import_formats" / name)
    assert (len(table), table.numbers(column)[0]) == (rows, first)
