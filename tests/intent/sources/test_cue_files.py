import numpy as np
import pytest

from intent.errors import UserError
from intent.sources.cue_files import labels_between, on_clock_from, read_cues


def cues_in(tmp_path, text):
    (tmp_path / "cues.csv").write_text(text, encoding="utf-8")
    return read_cues(tmp_path / "cues.csv")


def test_each_label_holds_until_the_next(tmp_path):
    cues = cues_in(tmp_path, "Time (ms);Movement\n1000;Rest\n2500;Close\n4000;\n5000;REST.\n")
    assert cues.at(np.array([0, 1, 3, 4.5, 9])).tolist() == ["", "Rest", "Close", "", "Rest"]


def test_labels_that_differ_by_a_sign_or_digit_stay_apart(tmp_path):
    assert cues_in(tmp_path, "time_s,label\n0,x+\n1,x-\n2,1\n3,1.0\n4,10\n").names == ("x+", "x-", "1", "10")


def test_columns_of_numbers_are_amounts_to_predict(tmp_path):
    cues = cues_in(tmp_path, ",time_s,index,thumb,note\n0,0,0.5,1,a\n1,1,,2,b\n")
    assert cues.names == ("index", "thumb")
    np.testing.assert_array_equal(cues.values, [[0.5, 1], [np.nan, 2]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("when,label\n0,rest\n", "no time_s column"),
        ("time_s,label\n0,\n1,\n", "label column of cues.csv is empty"),
        ("time_s,label\n#REF!,rest\n1,close\n2,rest\n", "line 2, column time_s: '#REF!'"),
        ("time_s,label\n#REF!,open\n1,close\n2,rest\n", "line 2, column time_s: '#REF!'"),
        ("time_s,note\n0,hello\n", "no label column"),
        ("time_s,label\n0,rest\n,close\n", "line 3, column time_s: the empty cell"),
        ("time_s,label\n0,rest\n5,close\n2,rest\n", "line 4.*Sort the rows"),
        ("time_s,index\n0,1\n1,2\n2,much\n", "line 4, column index: 'much'"),
        ("time_s,label\n" + "".join(f"{n},a{n}\n" for n in range(501)), "more than 500 different labels"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_cue_file_gets_a_sentence_that_names_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        cues_in(tmp_path, text)


def test_time_between_timed_events_is_rest_unless_rest_is_marked():
    at_s = np.array([0.5, 1.5, 2.5, 3.5])
    events = [(0, None, "Recording starts"), (1, 1, "close"), (3, 1, "open")]
    assert labels_between(events, 0, "a").at(at_s).tolist() == ["rest", "close", "rest", "open"]
    assert labels_between([(1, 1, "close"), (2, 1, "Relax")], 0, "a").at(at_s).tolist() == [
        "",
        "close",
        "Relax",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "time,label\n0:05,close\n0:08,rest\n1:10,open\n1:13,rest\n",
        "start,end,label\n5,8,close\n70,73,open\n",
        "Start time,End time,Movement\n00:00:05,00:00:08,close\n00:01:10,00:01:13,open\n",
        "onset\tduration\ttrial_type\n5\t3\tclose\n70\t3\topen\n",
        "time_s,duration (ms),label\n5,3000,close\n70,3000,open\n",
    ],
)
def test_cues_may_be_typed_from_a_stopwatch_or_with_their_ends(tmp_path, text):
    (tmp_path / "cues.csv").write_text(text)
    cues = read_cues(tmp_path / "cues.csv")
    assert (cues.time_s.tolist(), cues.labels.tolist()) == ([5, 8, 70, 73], ["close", "rest", "open", "rest"])


def test_a_trial_s_number_is_not_a_thing_to_predict_and_percentages_are_not_passed_over(tmp_path):
    (tmp_path / "cues.csv").write_text("time_s,trial,open\n0,1,0\n5,2,1\n")
    assert read_cues(tmp_path / "cues.csv").names == ("open",)
    (tmp_path / "cues.csv").write_text("time_s,open,close\n0,0,0%\n5,1,50%\n")
    with pytest.raises(UserError, match="column close: '0%'"):
        read_cues(tmp_path / "cues.csv")


@pytest.mark.parametrize(("start_s", "times_s"), [(0.5, [0, 5]), (1.7e9, [1.7e9, 1.7e9 + 5])])
def test_cues_that_end_before_a_recording_begins_count_from_its_start(tmp_path, start_s, times_s):
    cues = cues_in(tmp_path, "time_s,label\n0,rest\n5,close\n")
    assert on_clock_from(cues, start_s).time_s.tolist() == times_s


def test_a_cue_column_that_starts_late_is_kept(tmp_path):
    rows = "".join(f"{n},0.5,{'' if n < 150 else 1}\n" for n in range(200))
    assert cues_in(tmp_path, "time_s,index,thumb\n" + rows).names == ("index", "thumb")
