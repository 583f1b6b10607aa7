import csv
import json
import subprocess

import numpy as np
import pytest

from intent.simulation.tags import Setting
from tests.intent.tags.arms import frames_of, waves, write_video

CORNERS = [f"{axis}{corner}" for corner in range(4) for axis in "xy"]
FINGERS = ("index", "combo")


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def corners_in(row):
    return np.array([float(row[name]) for name in CORNERS]).reshape(4, 2)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A video of a strapped arm at 7.5 frames a second, with its cues."""
    folder = tmp_path_factory.mktemp("un avant-bras")
    cues, amounts = waves(("index_flexion", "combo"), rounds=5)
    setting = Setting(tags=8, sway=0.05, size_px=(320, 180), distance_m=0.14)
    write_video(folder / "arm.avi", [frame.image for frame in frames_of(amounts, setting)][::2], 7.5)
    table = np.column_stack([cues.time_s, 100 * cues.values])
    np.savetxt(folder / "cues.csv", table, "%.4f", ",", header="time_s,index,combo", comments="")
    return f"tags:{folder / 'arm.avi'}", "--cues", folder / "cues.csv"


@pytest.mark.parametrize(("paper", "size_mm"), [("a4", (210, 297)), ("Letter", (215.9, 279.4))])
def test_the_printed_stickers_are_true_to_size_and_can_be_found(
    mirrorhand, program, tmp_path, paper, size_mm
):
    mirrorhand("tags", "sheet", "--paper", paper, "-o", "sheet.pdf")
    px_per_mm = 5
    printing = [program("pdftoppm"), "-r", "127", "-singlefile", "-png", "sheet.pdf", "page"]
    subprocess.run(printing, cwd=tmp_path, check=True)
    mirrorhand("tags", "find", "page.png", "-o", "found.csv")
    rows = rows_of(tmp_path / "found.csv")
    assert [int(row["id"]) for row in rows] == [*range(10), 100]
    widths_mm = [np.linalg.norm(np.diff(corners_in(row), axis=0), axis=1).mean() / px_per_mm for row in rows]
    assert widths_mm == pytest.approx([15] * 10 + [40], abs=0.15)
    page_px = np.frombuffer((tmp_path / "page.png").read_bytes()[16:24], ">u4")
    assert page_px / px_per_mm == pytest.approx(size_mm, abs=0.3)


def test_find_numbers_the_frames_of_a_video_and_says_when_there_is_nothing(mirrorhand, tmp_path):
    images = [frame.image for frame in frames_of({"close": np.zeros(2)}, Setting(tags=4))]
    write_video(tmp_path / "arm.avi", [0 * images[0], *images])
    done = mirrorhand("tags", "find", "arm.avi", "-o", "found.csv")
    rows = rows_of(tmp_path / "found.csv")
    assert list(rows[0]) == ["frame", "id", *CORNERS]
    assert [(row["frame"], row["id"]) for row in rows] == [(frame, tag) for frame in "12" for tag in "0123"]
    assert (done.stdout, done.stderr) == ("", "Wrote 8 tags to found.csv.\n")

    write_video(tmp_path / "dark.avi", [0 * images[0]])
    assert "No tags" in mirrorhand("tags", "find", "dark.avi", "-o", "found.csv").stderr
    assert rows_of(tmp_path / "found.csv") == []
    assert "being read" in mirrorhand("tags", "find", "arm.avi", "-o", "arm.avi", fails=True).stderr


def test_a_video_is_calibrated_and_decoded_in_the_cues_own_units(mirrorhand, tmp_path, recording):
    mirrorhand("calibrate", *recording, "-o", "arm.model")
    mirrorhand("decode", recording[0], "--model", "arm.model", "-o", "decoded.csv")
    decoded, cues = rows_of(tmp_path / "decoded.csv"), rows_of(recording[2])[::2]
    for finger in FINGERS:
        guessed, asked = ([float(row[finger]) for row in rows] for rows in (decoded, cues))
        assert np.abs(np.subtract(guessed[2:], asked[:-2])).mean() < 6
    assert max(float(row["index_pip"]) for row in decoded) > 70
    refused = mirrorhand(
        "decode", recording[0], "--model", "arm.model", "--method", "rff", "-o", "x.csv", fails=True
    )
    assert "calibrated by the method skin" in refused.stderr


def test_evaluate_reports_every_protocol_and_trial_beside_guessing(mirrorhand, tmp_path, recording):
    figures = json.loads(mirrorhand("evaluate", *recording, "--json").stdout)
    assert len(figures["protocols"]) == 5
    for result in (figures["held_out_repetitions"], figures["protocols"]["consecutive_5_fold"]):
        assert result["nrmse"] < 0.7 * result["guessing_the_mean"]
        assert result["guessing_the_mean"] == pytest.approx(0.309, abs=0.01)  # √(3/8 s − s²/4), s = 0.325
    trials = figures["trials"]
    assert trials["six_proximal_tags"]["tags_in_a_frame"] == 6
    assert trials["contrast"]["0.5"]["skin"] < trials["contrast"]["0.5"]["guessing_the_mean"]
    assert trials["brightness"].keys() == {"-100", "-50", "+50", "+100"}
    assert "not_run" in trials["blur_px"]["29"]
    assert len(list((tmp_path / "evaluation").glob("tags_*.png"))) == 3


@pytest.mark.parametrize("photos", ["tags_closeup", "tags_duckietown", "tags_swarmathon"])
def test_find_gets_the_tags_in_real_photos(mirrorhand, shared, tmp_path, photos):
    folder = shared / "data/tags" / photos
    mirrorhand("tags", "find", folder, "-o", "found.csv")
    rows = rows_of(tmp_path / "found.csv")
    hits = [
        any(
            (row["file"], int(row["id"])) == (file, tag["id"])
            and np.abs(corners_in(row) - tag["corners"]).max() < 2
            for row in rows
        )
        for file, tags in json.loads((folder / "reference.json").read_text()).items()
        for tag in tags
    ]
    assert np.mean(hits) >= 0.95


@pytest.mark.parametrize(("photos", "focal_px"), [("calib_charuco", 452.5), ("calib_chessboard_720p", 1157)])
def test_camera_finds_the_published_focal_length_from_real_photos(
    mirrorhand, shared, tmp_path, photos, focal_px
):
    mirrorhand("tags", "camera", shared / "data/tags" / photos, "-o", "camera.json")
    assert json.loads((tmp_path / "camera.json").read_text())["matrix"][0][0] == pytest.approx(
        focal_px, rel=0.02
    )
