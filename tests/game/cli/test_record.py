import signal
import subprocess
import sys
import time

import cv2
import edfio
import numpy as np
import pytest
import scipy.io

from tests.intent.sources.reading_emg import read_whole, sending_osc


def test_ctrl_c_ends_a_live_recording_and_keeps_it(tmp_path):
    with sending_osc(lambda number: [("/emg", [number % 2 + 0.5, 7.0])]) as port:
        command = [sys.executable, "-m", "game", "record", f"emg:osc/{port}", "-o", "bras é.csv"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8") as recorder:
            assert "Ctrl-C" in recorder.stderr.readline()
            while sum(path.stat().st_size for path in tmp_path.rglob("*.csv")) < 4000:
                assert recorder.poll() is None
                time.sleep(0.05)
            recorder.send_signal(signal.SIGINT)
            said = recorder.stderr.read()
    source, time_s, values = read_whole(tmp_path / "bras é.csv")
    assert recorder.returncode == 0
    assert f"2-channel EMG at {source.rate_hz:g} Hz" in said
    assert (time_s[0], source.rate_hz) == (0, pytest.approx(200, rel=0.1))
    assert len(values) > 200 and set(values.ravel()) == {0.5, 1.5, 7}


def test_a_device_s_file_becomes_csv_with_its_labels(mirrorhand, tmp_path):
    emg, codes = np.random.default_rng(0).random((400, 10)), np.repeat([0, 12], 200)
    scipy.io.savemat(
        tmp_path / "S1.mat", {"emg": emg, "stimulus": codes, "repetition": codes // 12, "exercise": 1}
    )
    mirrorhand("record", "emg:S1.mat", "-o", "arm.csv", "--channels", "1-3")
    source, _, values = read_whole(tmp_path / "arm.csv")
    np.testing.assert_array_equal(values, emg[:, :3])
    assert (source.rate_hz, source.cues().names) == (100, ("rest", "thumb_extension"))


def test_seconds_sets_the_length(mirrorhand, tmp_path):
    mirrorhand("record", "sim", "-o", "arm.csv", "--seconds", "1.25")
    assert read_whole(tmp_path / "arm.csv")[1][-1] == pytest.approx(1.25, abs=0.01)


def test_a_slow_camera_s_video_keeps_true_time(mirrorhand, tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "in.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for number in range(11):
        writer.write(np.full((48, 64, 3), 20 * number, np.uint8))
    writer.release()
    mirrorhand("record", "tags:in.avi", "-o", "out.mp4")
    video = cv2.VideoCapture(str(tmp_path / "out.mp4"))
    assert (video.get(cv2.CAP_PROP_FPS), video.get(cv2.CAP_PROP_FRAME_COUNT)) == (30, 31)
    np.testing.assert_allclose([video.read()[1].mean() for _ in range(31)], np.arange(31) // 3 * 20, atol=6)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("emg:bad.csv -o old.csv", "is not a number"),
        ("emg:old.csv -o old.csv", "the input itself"),
        ("keys -o old.csv", "no raw signal"),
        ("sim -o old.csv", "--seconds"),
        ("sim -o arm.mp4 --seconds 1", "End its name in .csv"),
    ],
)
def test_a_failed_recording_says_why_and_leaves_the_old_file(mirrorhand, tmp_path, words, cause):
    (tmp_path / "old.csv").write_text("old")
    (tmp_path / "bad.csv").write_text("time_s,ch1\n0,1\n0.005,2\n0.01,oops\n")
    assert cause in mirrorhand("record", *words.split(), fails=True).stderr
    assert (tmp_path / "old.csv").read_text() == "old"


@pytest.mark.parametrize("labels", [("EMG", "EMG", "EMG"), ("EMG 2", "EMG 1", "Force")])
def test_every_chosen_channel_is_in_the_converted_file_whatever_it_was_called(mirrorhand, tmp_path, labels):
    emg = np.random.default_rng(0).normal(0, 30, (3, 1000))
    signals = [edfio.EdfSignal(values, 500, label=label) for values, label in zip(emg, labels, strict=True)]
    edfio.Edf(signals).write(tmp_path / "arm.edf")
    chosen = ("--channels", ",".join(labels)) if "Force" in labels else ()
    mirrorhand("record", "emg:arm.edf", "-o", "arm.csv", *chosen)
    np.testing.assert_allclose(read_whole(tmp_path / "arm.csv")[2], emg.T, atol=0.01)
