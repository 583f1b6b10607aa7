from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intent.errors import UserError
from intent.sources.emg import open_emg
from intent.tables import reading
from tests.intent.sources.reading_emg import joined, read_whole

ROWS = 1200
N = np.arange(ROWS)
EMG = np.random.default_rng(0).normal(0, 30, (ROWS, 8)).round(2)
A, B, C = EMG.T[:3]
UNIX_S = 1_700_000_000


def save(path, columns, header=True, above="", separator=","):
    lines = [separator.join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    path.write_text(above + "\n".join([separator.join(columns)] * header + lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "arm.csv"


@pytest.mark.parametrize("rate_hz", [50, 200, 256, 1000, 1024, 2048, 4000])
def test_the_rate_is_exact_despite_rounded_times_and_gaps(path, rate_hz):
    time_s = (N / rate_hz + 2 * (N >= 90) + 2 * (N >= 700)).round(6)
    source, read_s, values = read_whole(save(path, {"time_s": time_s, "ch1": A, "ch2": B}))
    assert (source.rate_hz, source.channels, source.progress) == (rate_hz, ("ch1", "ch2"), 1)
    np.testing.assert_array_equal(read_s, time_s)
    np.testing.assert_array_equal(values, EMG[:, :2])


@pytest.mark.parametrize(
    ("name", "stamps"),
    [
        ("Time (ms)", N * 5),
        ("time", N * 5),
        ("t", N / 200),
        ("Time in seconds", N / 200),
        ("Sample time (min)", N / 12_000),
        ("micros", N * 5000),
        ("Timestamp", UNIX_S * 1000 + N * 5),
        ("timestamp", UNIX_S + N // 8 * 0.04),
        ("time_s", (N / 200).round(1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_time_in_any_unit_or_shared_by_a_burst_becomes_even_seconds(path, name, stamps):
    source, time_s, _ = read_whole(save(path, {name: stamps, "flexor": A}))
    assert source.rate_hz == 200
    np.testing.assert_allclose(np.diff(time_s), 0.005, rtol=0.03)


def test_a_time_column_that_may_be_sample_numbers_needs_the_rate(path):
    save(path, {"time": N, "flexor": A})
    with pytest.raises(UserError, match="--rate"):
        open_emg(str(path))
    assert read_whole(path, 500)[1][-1] == pytest.approx((ROWS - 1) / 500)


def test_a_rate_stated_above_the_header_is_used(path):
    assert read_whole(save(path, {"flexor": A}, above="Sampling rate: 2 kHz\n"))[0].rate_hz == 2000


def test_bursty_stamps_keep_their_gaps_and_their_pace_when_the_rate_drifts(path):
    n = np.arange(30_000)
    true_s = np.cumsum(np.where(n < 5000, 1 / 200, 1 / 196)) + 3 * (n >= 20_000)
    _, time_s, _ = read_whole(save(path, {"time_s": true_s[n // 10 * 10 + 9], "ch1": np.resize(A, len(n))}))
    assert np.flatnonzero(np.diff(time_s) > 0.006).tolist() == [19_999]
    assert abs(time_s - true_s).max() < 0.1


@pytest.mark.parametrize("burst", [1, 7])
def test_the_first_half_of_a_file_gives_exactly_the_first_half(path, monkeypatch, burst):
    monkeypatch.setattr(reading, "BATCH_LETTERS", 100_000)
    n = np.arange(12_000)
    columns = {"time_s": (n // burst * burst / 1259.259).round(6), "ch1": np.resize(A, len(n))}
    whole, whole_s, _ = read_whole(save(path, columns))
    half, half_s, _ = read_whole(save(path, {name: column[:6000] for name, column in columns.items()}))
    assert half.rate_hz == whole.rate_hz == pytest.approx(1259.259, rel=0.002)
    np.testing.assert_array_equal(half_s, whole_s[:6000])


@given(st.lists(st.floats(0, 7), max_size=30).map(sorted))
def test_reading_by_time_gives_each_sample_once_and_never_early(tmp_path_factory, until_s):
    path = save(tmp_path_factory.mktemp("emg") / "arm.csv", {"time_s": N / 200, "ch1": A})
    source, runs = open_emg(str(path)), []
    for now_s in [*until_s, 10.0]:
        runs += source.read(now_s)
        assert sum(len(run.time_s) for run in runs) == (now_s >= N / 200).sum()
    assert source.finished
    np.testing.assert_array_equal(joined(runs)[1][:, 0], A)


def test_counters_clocks_and_motion_sensors_are_never_muscles(path):
    columns = {"": N, "time_s": N / 200, "pkt": N // 2 % 256, "biceps": A, "accX": B, "Gyro Z": B, "az": B}
    columns |= {"triceps": C, "host": UNIX_S + N // 4 * 0.02, "battery": B, "rep": N // 400}
    assert read_whole(save(path, columns))[0].channels == ("biceps", "triceps")


def test_a_slow_envelope_and_a_dead_channel_are_still_muscles(path):
    columns = {
        "time_s": N / 200,
        "a": (1 - np.exp(-N / 300)).round(5),
        "b": N * 0,
        "c": np.sin(N / 90).round(2),
    }
    assert read_whole(save(path, columns))[0].channels == ("a", "b", "c")


def test_numbered_channels_keep_their_order_round_the_arm(path):
    source, _, values = read_whole(save(path, {"ch10": C, "ch2": B, "ch1": A, "age": A, "time_s": N / 200}))
    assert source.channels == ("ch1", "ch2", "ch10")
    np.testing.assert_array_equal(values, EMG[:, :3])


def test_channels_are_chosen_by_name_number_or_range(path):
    save(path, {"time_s": N / 200, "force": A} | {f"EMG {n + 1}": EMG[:, n] for n in range(8)})
    source, _, values = read_whole(path, channels=("emg_8", "2-3", "5", "force"))
    assert source.channels == ("EMG 8", "EMG 2", "EMG 3", "EMG 5", "force")
    np.testing.assert_array_equal(values, EMG[:, [7, 1, 2, 4, 0]])


def test_a_missing_value_or_a_repeated_row_drops_only_that_sample(path):
    rows = np.insert(N, 600, 599)
    cells = ["" if row == 300 else A[row] for row in rows]
    _, time_s, _ = read_whole(save(path, {"time_s": rows / 200, "ch1": cells, "ch2": B[rows]}))
    np.testing.assert_array_equal(time_s, np.delete(N, 300) / 200)


def test_labels_and_repetitions_come_without_moving_the_reader_on(path):
    labels = np.array(["Rest", "Hand Close", "rest ", "hand_close"])[N // 300]
    source = open_emg(str(save(path, {"time_s": N / 200, "ch1": A, "Label": labels, "rep": N // 600})))
    cues = source.cues()
    assert cues.labels.tolist() == ["Rest", "Hand Close"] * 2
    assert (cues.time_s.tolist(), cues.repetitions.tolist()) == ([0, 1.5, 3, 4.5], [0, 0, 1, 1])
    assert len(source.read(np.inf)[0].time_s) == ROWS


def test_a_myo_log_with_a_torn_line_keeps_its_labels(path):
    counts = EMG.astype(int).clip(-128, 127)
    save(path, {str(n): c for n, c in enumerate([*counts.T, N // 600 * 3])}, header=False)
    lines = path.read_text().splitlines()
    lines[100] = "-108,0"
    path.write_text("\n".join(lines))
    source, _, values = read_whole(path, 200)
    np.testing.assert_array_equal(values, np.delete(counts, 100, axis=0))
    assert source.cues().labels.tolist()[-2:] == ["rest", "3"]


def test_a_brainflow_file_gives_its_board_s_channels_rate_and_markers(path):
    marker = np.where(N == 500, 2.0, 0.0)
    rows = [N % 256, *EMG.T, *[A / 100] * 13, UNIX_S + N // 10 / 25, marker]
    source, _, values = read_whole(save(path, {str(n): row for n, row in enumerate(rows)}, False, "", "\t"))
    assert (source.rate_hz, source.cues().names) == (250, ("2",))
    np.testing.assert_array_equal(values, EMG)


def test_an_old_openbci_file_leaves_out_its_accelerometer(path):
    above = "%OpenBCI Raw EEG Data\n%Number of channels = 4\n%Sample Rate = 200.0 Hz\n"
    rows = [N % 201, *EMG.T[:7], ["12:00:53.329"] * ROWS, UNIX_S * 1000 + N // 2 * 10]
    source, _, values = read_whole(
        save(path, {str(n): row for n, row in enumerate(rows)}, False, above, ", ")
    )
    assert source.rate_hz == 200
    np.testing.assert_array_equal(values, EMG[:, :4])


def test_a_delsys_export_uses_the_emg_s_own_clock(path):
    slow = [n / 148 if n < 140 else "" for n in N]
    columns = {"X[s]": slow, "EMG sensor 1: Acc 1.X": slow, "X[s] ": N / 1250, "EMG sensor 1: EMG 1": A}
    source, time_s, _ = read_whole(save(path, columns))
    assert (source.rate_hz, source.channels, len(time_s)) == (1250, ("EMG sensor 1: EMG 1",), ROWS)
    save(path, columns | {" X[s]": N / 2000, "EMG sensor 2: EMG 2": B})
    with pytest.raises(UserError, match="several rates"):
        open_emg(str(path))


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"ch1": A}, {}, "Give --rate"),
        ({"time_s": N / 20, "ch1": A}, {}, "20 Hz, but EMG must be sampled at 50 to 4000"),
        ({"time_s": N / 8000, "ch1": A}, {}, "8000 Hz"),
        ({"ch1": A}, {"rate_hz": np.nan}, "50 to 4000"),
        ({"time_s": N / 200, "ch1": A}, {"rate_hz": 1000}, "at 200 Hz, not 1000"),
        ({"time_s": N / 200} | {f"ch{n}": A for n in range(65)}, {}, "65 EMG channels, and at most 64"),
        ({"time_s": N / 200, "acc_x": A}, {}, "no EMG channels"),
        ({"time_s": N / 200, "ch1": A}, {"channels": ("2",)}, "has 1 EMG channel"),
        ({"time_s": N / 200, "ch1": A}, {"channels": ("biceps",)}, "no channel called 'biceps'"),
        ({"time_s": N / 200, "ch1": A, "ch2": ["high"] * ROWS}, {}, "line 2, column ch2: 'high'"),
        ({"time_s": N / 200, "ch1": [*A[1:], "oops"]}, {}, "line 1201, column ch1: 'oops'"),
        ({"time_s": N % 600 / 200, "ch1": A}, {}, "line 602, column time_s: '0.0' is earlier"),
        ({"time_s": N / 200, "ch1": [""] * ROWS}, {}, "no sample with a number"),
        ({"Dear doctor": ["my arm hurts"] * 3}, {}, "is not a number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_gets_a_sentence_that_names_the_cause(path, columns, options, cause):
    with pytest.raises(UserError, match=cause):
        read_whole(save(path, columns), **options)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("timestamp", "%Y-%m-%dT%H:%M:%S.%fZ"),
        ("Date/Time", "%d.%m.%Y %H:%M:%S.%f"),
        ("Time", "%H:%M:%S.%f"),
        ("Time", "%d %b %Y %H:%M:%S.%f"),
        ("Time", "%m/%d/%Y %I:%M:%S.%f %p"),
    ],
)
def test_times_written_as_dates_or_on_a_clock_give_the_rate_even_across_midnight(path, name, form):
    stamps = [(datetime(2026, 3, 1, 23, 59, 58) + timedelta(seconds=n / 200)).strftime(form) for n in N]
    source, time_s, _ = read_whole(save(path, {"Date": ["01.03.2026"] * ROWS, name: stamps, "flexor": A}))
    assert (source.rate_hz, source.channels) == (200, ("flexor",))
    np.testing.assert_allclose(time_s, 86_398 + N / 200, rtol=0, atol=1e-6)


def test_a_copy_of_the_arduino_serial_monitor_is_timed_by_its_stamps(path):
    stamps = [f"10:00:{n / 200:06.3f}" for n in N]
    source, _, values = read_whole(save(path, {"": stamps, " ": A}, header=False, separator=" -> "))
    assert (source.rate_hz, values[:, 0].tolist()) == (200, A.tolist())


def test_stamps_that_a_spreadsheet_rounded_to_one_value_do_not_bend_time(path):
    _, time_s, _ = read_whole(save(path, {"timestamp": ["1.7E+12"] * ROWS, "ch1": A}), 200)
    np.testing.assert_allclose(time_s, N / 200)


@pytest.mark.parametrize(
    "others",
    [
        {"emg_index": N, "emg_pkt": N % 256, "EMG_TS": N / 200, "emg_1": A},
        {"ch0": N % 256, "ch1": A},
        {"ACCX": B, "magx": B, "w": B, "target": N // 400, "condition": N // 600, "flexor": A},
    ],
)
def test_no_name_makes_a_muscle_of_a_counter_a_motion_sensor_or_the_answer(path, others):
    assert read_whole(save(path, {"time_s": N / 200} | others))[0].channels == (list(others)[-1],)


@pytest.mark.parametrize(
    ("line", "rate_hz"),
    [("Sampling rate: 1259,26 Hz", 1259.26), ("Sample rate 2,000 Hz", 2000), ("Fs = 1,5 kHz", 1500)],
)
def test_a_stated_rate_may_have_a_comma_in_it(path, line, rate_hz):
    assert read_whole(save(path, {"a": A, "b": B}, above=f"{line}\n"))[0].rate_hz == rate_hz


def test_a_mostly_empty_channel_is_named_instead_of_leaving_only_gaps(path):
    save(path, {"time_s": N / 200, "ch1": A, "ch2": np.where(N % 10, "", B.astype(str))})
    with pytest.raises(UserError, match="ch2 is mostly empty"):
        open_emg(str(path))


def test_a_label_typed_only_where_its_movement_begins_holds_until_the_next(path):
    labels = np.where(N % 400, "", np.array(["rest", "close", "open"])[N // 400])
    cues = read_whole(save(path, {"time_s": N / 200, "ch1": A, "label": labels}))[0].cues()
    assert cues.at(np.array([1.0, 3.0, 5.0])).tolist() == ["rest", "close", "open"]


DISCOVER = "Application:, Trigno Discover (2.1.0.7)\nCollection Length (seconds):, 0.96\n"


def test_a_trigno_discover_export_is_read_past_its_rates_motion_sensors_and_events(path):
    above = DISCOVER + (
        "Avanti Sensor 1 (111), , , , Avanti Sensor 2 (222)\nsensor mode: 65, , , , sensor mode: 65\n"
        "EMG 1 Time Series (s), EMG 1 (mV), ACC X Time Series (s), ACC X (G), "
        "EMG 1 Time Series (s), EMG 1 (mV)\n, 1250 Hz, , 148.1481 Hz, , 1250 Hz\n"
        ", 0.0008 s, , 0.00675 s, , 0.0008 s, , Type, Name, Label, Time (s), , Pair\n"
    )
    slow = [n / 148 if n < 140 else "" for n in N]
    events = [", General, E1, E1, 0.5, , ", *[""] * (ROWS - 1)]
    columns = dict(enumerate([N / 1250, A, slow, slow, N / 1250, B, events]))
    source, _, values = read_whole(save(path, {str(n): c for n, c in columns.items()}, False, above, ", "))
    assert source.rate_hz == 1250
    np.testing.assert_array_equal(values, EMG[:, :2])


def test_a_trigno_discover_export_with_no_times_has_its_rate_below_its_names(path):
    above = DISCOVER + "EMG 1 (mV), EMG 1 (mV)\n1259.2593 Hz, {} Hz\n"
    assert read_whole(save(path, {"a": A, "b": B}, False, above.format(1259.2593)))[0].rate_hz == 1259.2593
    with pytest.raises(UserError, match="several rates"):
        open_emg(str(save(path, {"a": A, "b": B}, False, above.format(2148.1481))))
