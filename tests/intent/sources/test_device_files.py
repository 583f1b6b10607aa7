import gzip
import random
import struct

import edfio
import numpy as np
import pytest
import scipy.io

from intent.errors import UserError
from intent.sources.cue_files import read_cues
from intent.sources.emg import open_emg
from tests.intent.sources.reading_emg import read_whole

EMG = np.random.default_rng(1).normal(0, 30, (2000, 12)).round(1)


def save_edf(path, rows=2000):
    Signal, File = (edfio.BdfSignal, edfio.Bdf) if path.suffix == ".bdf" else (edfio.EdfSignal, edfio.Edf)
    emg = np.resize(EMG, (rows, 12))
    signals = [
        Signal(emg[:, 0], 500, label="Flexor", physical_dimension="uV"),
        Signal(emg[:, 2], 500, label="Hand", physical_dimension="g"),
        Signal(emg[::2, 1], 250, label="Extensor", physical_dimension="uV"),
        Signal(emg[::50, 3], 10, label="Skin"),
    ]
    File(signals, annotations=[edfio.EdfAnnotation(1, 2, "close")]).write(path)
    return path


def chunk(tag, stream, content):
    content = struct.pack("<H", tag) + (struct.pack("<I", stream) if stream else b"") + content
    return struct.pack("<BI", 4, len(content)) + content


def xdf_stream(number, name, kind, stamps_s, rows, labels=()):
    """Written by the XDF 1.0 specification."""
    text = isinstance(rows[0], str)
    channels = "".join(f"<channel><label>{label}</label></channel>" for label in labels)
    header = (
        f"<info><name>{name}</name><type>{kind}</type><channel_count>{1 if text else len(rows[0])}"
        f"</channel_count><nominal_srate>{0 if text else 200}</nominal_srate><channel_format>"
        f"{'string' if text else 'double64'}</channel_format>"
        f"<desc><channels>{channels}</channels></desc></info>"
    )
    samples = b"".join(
        struct.pack("<Bd", 8, at_s) + (bytes([1, len(row)]) + row.encode() if text else row.tobytes())
        for at_s, row in zip(stamps_s, rows, strict=True)
    )
    footer = f"<info><sample_count>{len(rows)}</sample_count></info>"
    return b"".join(
        [
            chunk(2, number, header.encode()),
            chunk(3, number, struct.pack("<BI", 4, len(rows)) + samples),
            chunk(4, number, struct.pack("<dd", 100, 0)),
            chunk(6, number, footer.encode()),
        ]
    )


def save_xdf(path, more=b""):
    n = np.arange(600)
    stamps_s = 100 + n // 4 / 50 + (n >= 400)
    path.write_bytes(
        b"XDF:"
        + chunk(1, 0, b"<info><version>1.0</version></info>")
        + xdf_stream(1, "Cap", "EEG", stamps_s[:9], EMG[:9, 5:7])
        + xdf_stream(2, "Arm", "EMG", stamps_s, EMG[:600, :3], ["flexor", "extensor", "AccX"])
        + xdf_stream(3, "Cues", "Markers", [100.0, 101.0], ["rest", "close"])
        + more
    )
    return path


def save_ninapro(path):
    codes = np.repeat([0, 6, 0, 17], 500)
    scipy.io.savemat(path, {"emg": EMG, "stimulus": codes, "repetition": np.repeat([0, 1, 0, 2], 500)})
    return path


def save_biopatrec(path):
    session = {"sF": 500, "cT": 1, "rT": 1, "nR": 2, "tdata": EMG[:, :4].reshape(2000, 2, 2)}
    scipy.io.savemat(path, {"recSession": session | {"mov": np.array(["Open Hand", "Pronation"], object)}})
    return path


def save_csv(path):
    rows = (
        f"{n / 200},{a},{b},{('rest', 'close')[n // 10 % 2]},1\n" for n, (a, b) in enumerate(EMG[:40, :2])
    )
    path.write_text("Left arm\ntime_s,ch1,ch2,label,rep\ns,mV,mV,,\n" + "".join(rows))
    return path


def save_log(path):
    path.write_text(
        "".join(f"{n}\t{a}\t{b}\t{1.7e9 + n // 2 / 100}\t0\n" for n, (a, b) in enumerate(EMG[:40, :2]))
    )
    return path


@pytest.mark.parametrize("name", ["arm.edf", "arm.bdf"])
def test_edf_gives_its_muscles_at_one_rate_with_annotations_as_labels(tmp_path, name):
    source, time_s, values = read_whole(save_edf(tmp_path / name, rows=40_000))
    emg = np.resize(EMG, (40_000, 12))
    assert (source.rate_hz, source.channels, time_s[-1]) == (500, ("Flexor", "Extensor"), 79.998)
    np.testing.assert_allclose(values[:, 0], emg[:, 0], atol=0.01)
    np.testing.assert_allclose(values[::2, 1], emg[::2, 1], atol=0.01)
    assert source.cues().at(np.array([0.5, 2, 3.5])).tolist() == ["rest", "close", "rest"]


@pytest.mark.parametrize("name", ["arm.edf", "arm.bdf"])
def test_a_pause_in_a_discontinuous_edf_is_a_gap(tmp_path, name):
    path = save_edf(tmp_path / name)
    paused = path.read_bytes().replace(b"DF+C", b"DF+D").replace(b"+3\x14\x14", b"+9\x14\x14")
    path.write_bytes(paused.replace(b"+2\x14\x14", b"+8\x14\x14"))
    _, time_s, values = read_whole(path)
    np.testing.assert_allclose(time_s, np.arange(2000) / 500 + 6 * (np.arange(2000) >= 1000))
    np.testing.assert_allclose(values[:, 0], EMG[:, 0], atol=0.01)


def test_a_damaged_matlab_file_that_would_crash_its_reader_gets_a_sentence(tmp_path):
    path = save_ninapro(tmp_path / "a.mat")
    doubles = struct.pack("<II", 9, EMG.nbytes)
    path.write_bytes(path.read_bytes().replace(doubles, struct.pack("<II", 8, EMG.nbytes)))
    with pytest.raises(UserError, match="damaged"):
        open_emg(str(path))


def test_xdf_gives_its_emg_stream_with_its_gap_and_markers(tmp_path):
    source, time_s, values = read_whole(save_xdf(tmp_path / "arm.xdf"))
    assert (source.rate_hz, source.channels) == (200, ("flexor", "extensor"))
    np.testing.assert_array_equal(values, EMG[:600, :2])
    assert np.flatnonzero(np.diff(time_s) > 0.006).tolist() == [399]
    assert source.cues().at(np.array([100.5, 101.5])).tolist() == ["rest", "close"]


def test_a_packed_xdf_is_held_to_the_size_limit_once_unpacked(tmp_path, monkeypatch):
    path = tmp_path / "arm.xdfz"
    path.write_bytes(gzip.compress(save_xdf(tmp_path / "arm.xdf").read_bytes()))
    np.testing.assert_array_equal(read_whole(path)[2], EMG[:600, :2])
    monkeypatch.setattr("intent.sources.xdf_files.MOST_BYTES_READ_WHOLE", 10_000)
    with pytest.raises(UserError, match="once unpacked"):
        open_emg(str(path))


def test_of_two_emg_streams_the_user_chooses(tmp_path):
    path = save_xdf(
        tmp_path / "arm.xdf", xdf_stream(4, "Other arm", "EMG", np.arange(50) / 200, EMG[:50, 8:9])
    )
    with pytest.raises(UserError, match=r"emg:arm\.xdf/Arm, emg:arm\.xdf/Other arm"):
        open_emg(str(path))
    np.testing.assert_array_equal(read_whole(f"{path}/other arm")[2], EMG[:50, 8:9])


def test_ninapro_gives_named_movements_and_repetitions(tmp_path):
    source, _, values = read_whole(save_ninapro(tmp_path / "S1.mat"), channels=("1-8",))
    assert source.rate_hz == 2000
    np.testing.assert_array_equal(values, EMG[:, :8])
    assert source.cues().labels.tolist() == ["rest", "close", "rest", "close+wrist_extension"]
    assert source.cues().repetitions.tolist() == [1, 1, 2, 2]


def test_biopatrec_gives_each_movement_in_turn_after_a_gap(tmp_path):
    source, time_s, values = read_whole(save_biopatrec(tmp_path / "session.mat"))
    np.testing.assert_array_equal(values, np.vstack([EMG[:, [0, 2]], EMG[:, [1, 3]]]))
    assert np.flatnonzero(np.diff(time_s) > 0.003).tolist() == [1999]
    labels = source.cues().at(time_s[250::500]).tolist()
    assert labels == ["Open Hand", "rest"] * 2 + ["Pronation", "rest"] * 2


def test_other_matlab_files_are_refused_with_what_to_do(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"x": EMG})
    with pytest.raises(UserError, match="Export it as CSV"):
        open_emg(str(tmp_path / "a.mat"))
    (tmp_path / "a.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    with pytest.raises(UserError, match="-v7"):
        open_emg(str(tmp_path / "a.mat"))


BINARY = {
    "a.edf": save_edf,
    "a.bdf": save_edf,
    "a.xdf": save_xdf,
    "a.mat": save_ninapro,
    "b.mat": save_biopatrec,
}


@pytest.mark.parametrize("name", BINARY)
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.75, 0.99])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name, share):
    path = BINARY[name](tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(UserError, match="cut short" if share else "is empty"):
        read_whole(path)


@pytest.mark.parametrize("save", [save_csv, save_log])
def test_no_damage_to_a_table_gives_anything_but_samples_or_a_sentence(tmp_path, save):
    path, chance = save(tmp_path / "a.csv"), random.Random(0)
    whole, outcomes = path.read_bytes(), set()
    scraps = [
        *(bytes([byte]) for byte in b',;\t"\n\r #-.e09\0\xff'),
        b"",
        b"nan",
        b"1e308",
        b"time",
        b"\n\n,",
    ]
    for _ in range(300):
        text = whole[: chance.choice([30, 80, 200, None])]
        for _ in range(chance.choice([1, 2, 5, 30])):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(scraps) + text[at + chance.choice([0, 1, 3]) :]
        path.write_bytes(text)
        try:
            source, time_s, values = read_whole(path, chance.choice([None, 200]))
            assert np.isfinite(values).all() and (np.diff(time_s) > 0).all(), text
            source.cues()
            outcomes.add("read")
            read_cues(path)
        except UserError as error:
            assert "\n" not in str(error), text
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("name", "rate_hz", "shape", "first", "labels"),
    [
        ("openbci_gui_v6.txt", 250, (1500, 8), 61379.36, 0),
        ("brainflow_ganglion.csv", 200, (1200, 4), -1960.425638, 0),
        ("delsys_trigno.csv", 1259.259, (2519, 2), 0, 0),
        ("myo_torn_lines.txt", 200, (2400, 8), 1, 2),
        ("biopatrec_recsession.mat", 1000, (108_000, 4), None, 7),
        ("ninapro_S1_A1_E1.mat", 100, (101_014, 10), None, 13),
        ("clock_resets.xdf", 93, (27_815, 8), 0.14180787, 6),
        ("generator.bdf", 500, (15_000, 5), None, 0),
    ],
)
def test_real_device_files_are_read(shared, name, rate_hz, shape, first, labels):
    source, time_s, values = read_whole(
        shared / "data/emg/device_files" / name, 200 if "myo" in name else None
    )
    assert (source.rate_hz, values.shape) == (pytest.approx(rate_hz, rel=0.01), shape)
    assert first is None or values[0, 0] == pytest.approx(first)
    assert (np.diff(time_s) > 0).all()
    assert len(source.cues().names if source.cues() else ()) == labels


@pytest.mark.parametrize("name", ["minimal.xdf", "empty_streams.xdf"])
def test_real_files_too_slow_to_be_emg_are_refused(shared, name):
    with pytest.raises(UserError, match="50 to 4000 Hz"):
        open_emg(str(shared / "data/emg/device_files" / name))
