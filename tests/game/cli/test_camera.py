"""The hand camera through the commands."""

import csv
import json

import cv2
import numpy as np
import pytest
from PIL import Image

from intent.hand.joints import JOINTS, REST_POSE
from scripts.camera.scenes import Hand, picture
from tests.hand_camera import FIST, OPEN, POINT, curls_deg, film, install_networks, save_video


@pytest.fixture(autouse=True)
def _networks():
    install_networks()


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def pose_in(row):
    return np.array([float(row[joint]) for joint in JOINTS])


def test_photos_as_people_keep_them_are_each_judged_alone(mirrorhand, tmp_path):
    folder = tmp_path / "mes photos d'été"
    (folder / "older").mkdir(parents=True)
    hand = Image.fromarray(picture(Hand(POINT))[..., ::-1])
    hand.save(folder / "1 plain.png")
    upright = Image.Exif()
    upright[0x0112] = 6
    hand.rotate(90, expand=True).save(folder / "2 turned.JPG", exif=upright, quality=95)
    hand.convert("L").save(folder / "3 grey.png")
    cut_out = np.array(hand.convert("RGBA"))
    cut_out[:, :150] = 0
    Image.fromarray(cut_out).save(folder / "4 transparent.png")
    cv2.imwrite(str(tmp_path / "wall.png"), picture())
    (tmp_path / "wall.png").rename(folder / "5 no hand.png")
    (folder / "notes.txt").write_text("Tuesday")
    (folder / "._1 plain.png").write_bytes(b"\0")

    mirrorhand("decode", f"camera:{folder}", "-o", "angles.csv")
    *hands, wall = rows_of(tmp_path / "angles.csv")
    assert [row["file"][0] for row in hands] == ["1", "2", "3", "4"]
    for row in hands:
        assert (curls_deg(pose_in(row)) > 110).tolist() == [False, True, True, True]
        assert np.abs(pose_in(row) - pose_in(hands[0])).mean() < 5
    assert (wall["signal"], wall["index_mcp"]) == ("lost", "")


def test_a_damaged_video_is_named_and_nothing_is_written(mirrorhand, tmp_path):
    save_video(tmp_path / "clip.avi", film((picture(Hand(OPEN)), 2)))
    whole = (tmp_path / "clip.avi").read_bytes()
    (tmp_path / "clip.avi").write_bytes(whole[: len(whole) // 3])
    assert (
        "clip.avi is damaged" in mirrorhand("decode", "camera:clip.avi", "-o", "out.csv", fails=True).stderr
    )
    assert not (tmp_path / "out.csv").exists()


def test_the_intact_hand_plays_a_level(mirrorhand, tmp_path):
    relaxed, closed, opened = (picture(Hand(pose)) for pose in (REST_POSE, FIST, OPEN))
    save_video(tmp_path / "clip.avi", film(*2 * [(relaxed, 3), (closed, 3), (relaxed, 3), (opened, 3)]))
    result = json.loads(
        mirrorhand("play", "open-close", "--input", "camera:clip.avi", "--headless", "--json").stdout
    )
    assert result["completed"] >= 2


def test_range_of_motion_from_a_video_gives_a_table_and_a_plot(mirrorhand, tmp_path):
    save_video(tmp_path / "clip.avi", film((picture(Hand(OPEN)), 1), (picture(Hand(POINT)), 1)))
    result = json.loads(mirrorhand("range", "camera:clip.avi", "-o", "today.csv", "--json").stdout)
    assert result["hand"] == "left"
    assert result["total_active_motion_deg"]["index"] < 30
    rows = {row["joint"]: row for row in rows_of(tmp_path / "today.csv")}
    assert float(rows["middle_pip"]["least_deg"]) == pytest.approx(0, abs=12)
    assert float(rows["middle_pip"]["greatest_deg"]) == pytest.approx(
        POINT[JOINTS.index("middle_pip")], abs=15
    )
    assert float(rows["middle_pip"]["error_deg"]) > 0
    assert "elbow_flex" not in rows
    assert cv2.imread(str(tmp_path / "today.png")).std() > 10


def test_range_of_motion_from_photos_replaces_none_of_them(mirrorhand, tmp_path):
    (tmp_path / "photos").mkdir()
    for name, pose in (("open", OPEN), ("fist", FIST)):
        cv2.imwrite(str(tmp_path / "photos" / f"{name}.png"), picture(Hand(pose)))
    assert "would replace" in mirrorhand("range", "camera:photos", "-o", "photos/fist.csv", fails=True).stderr
    printed = mirrorhand("range", "camera:photos").stdout
    assert "Middle PIP" in printed
    assert "Mean error" in printed
    assert len(list(tmp_path.glob("range-*"))) == 2


def test_range_of_motion_needs_a_camera_and_a_hand(mirrorhand, tmp_path):
    cv2.imwrite(str(tmp_path / "wall.png"), picture())
    assert "No hand was seen" in mirrorhand("range", "camera:wall.png", fails=True).stderr
    assert "measured by a camera" in mirrorhand("range", "sim", fails=True).stderr
    assert not list(tmp_path.glob("range-*"))


def test_the_cameras_method_can_be_chosen_beside_emg(mirrorhand, tmp_path):
    save_video(tmp_path / "clip.avi", film((picture(Hand(OPEN)), 1)))
    play = ("play", "open-close", "--input", "sim", "--input", "camera:clip.avi", "--headless", "--json")
    assert "camera:direct or emg:direct" in mirrorhand(*play, "--method", "direct", fails=True).stderr
    assert json.loads(mirrorhand(*play, "--method", "camera:direct").stdout)["completed"] >= 2
