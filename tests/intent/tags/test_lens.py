import json

import cv2
import numpy as np
import pygame
import pytest

from game.board_window import gather_views
from intent.errors import UserError
from intent.sources.source import Frame
from intent.tags.lens import Lens, load_lens, save_lens
from intent.tags.lens_calibration import ENOUGH_VIEWS, LensCalibration
from intent.tags.sheet import board_cells

FOCAL_PX = 600.0
TILTS = [
    (0.5, 0, 0),
    (-0.45, 0.1, 0.3),
    (0, 0.5, 0),
    (0.1, -0.5, -0.2),
    (0.35, 0.35, 1.5),
    (-0.3, -0.35, 0.6),
]
CHESSBOARD = np.kron(np.indices((8, 6)).sum(axis=0) % 2 * 255, np.ones((10, 10))).astype(np.uint8)


def photo(cells, tilt):
    page = np.pad(cells, 10, constant_values=255).repeat(6, 0).repeat(6, 1)
    rotation = cv2.Rodrigues(np.array(tilt, float))[0]
    centre = rotation[:, :2] @ (np.array(page.shape[::-1]) / 2)
    camera = np.array([[FOCAL_PX, 0, 319.5], [0, FOCAL_PX, 239.5], [0, 0, 1]])
    warp = camera @ np.column_stack([rotation[:, :2], [0, 0, 1.45 * len(page)] - centre])
    grey = cv2.warpPerspective(cv2.GaussianBlur(page, (0, 0), 1.2), warp, (640, 480), borderValue=140)
    return np.dstack([grey] * 3)


def calibrated(images):
    calibration = LensCalibration("photos", live=False)
    for number, image in enumerate(images):
        calibration.push(Frame(float(number), image, f"{number}.png"))
    return calibration.result()


@pytest.mark.parametrize("cells", [board_cells(), CHESSBOARD], ids=["the sheet's board", "a chessboard"])
def test_the_focal_length_is_found_from_a_board_of_unknown_size(cells):
    result = calibrated([photo(cells, tilt) for tilt in TILTS])
    assert result.lens.matrix[0][0] == pytest.approx(FOCAL_PX, rel=0.02)
    assert (result.lens.width, result.lens.height) == (640, 480)


def test_photos_with_no_board_or_all_the_same_are_refused():
    with pytest.raises(UserError, match="found in 0 different views"):
        calibrated([np.full((480, 640, 3), 99, np.uint8)] * 3)
    with pytest.raises(UserError, match="found in 1 different views"):
        calibrated([photo(CHESSBOARD, TILTS[0])] * 3)


def test_a_board_that_was_never_tilted_is_refused():
    with pytest.raises(UserError, match="Tilt the board"):
        calibrated([photo(CHESSBOARD, (0, 0, turn)) for turn in (0, 0.2, 0.4, 0.6)])


def test_a_live_camera_is_calibrated_from_the_moments_when_the_board_is_still(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    turns = np.arange(ENOUGH_VIEWS) * 2.4
    pictures = [photo(board_cells(), (0.4 * np.cos(turn), 0.4 * np.sin(turn), turn / 20)) for turn in turns]
    frames = [Frame(n / 2, pictures[n // 2]) for n in range(2 * len(pictures))]

    class Camera:
        def read(self, _until_s):
            if len(frames) == 1:
                pygame.event.post(pygame.event.Event(pygame.QUIT))
            return [frames.pop(0)]

    calibration = LensCalibration("camera 0", live=True)
    gather_views(Camera(), calibration)
    assert calibration.views == ENOUGH_VIEWS
    assert calibration.result().lens.matrix[0][0] == pytest.approx(FOCAL_PX, rel=0.02)


def test_the_camera_file_has_the_documented_fields_and_survives_notepad(tmp_path):
    path = tmp_path / "camera.json"
    save_lens(Lens.guessed(640, 480), path)
    assert list(json.loads(path.read_text())) == ["width", "height", "matrix", "distortion", "tag_size_m"]
    path.write_text(path.read_text(), encoding="utf-8-sig")
    assert load_lens(path) == Lens.guessed(640, 480)


@pytest.mark.parametrize(
    "change",
    [{"matrix": [1, 2]}, {"width": None}, {"distortion": [0]}, {"tag_size_m": 15}, {"matrix": [[0] * 3] * 3}],
)
def test_a_faulty_camera_file_is_named(tmp_path, change):
    (tmp_path / "camera.json").write_text(json.dumps(Lens.guessed(640, 480).as_json() | change))
    with pytest.raises(UserError, match=r"camera\.json is not a camera file"):
        load_lens(tmp_path / "camera.json")


def test_a_scaled_picture_sees_the_same_rays():
    lens, corner_px = Lens.guessed(1280, 720), np.array([[-0.5, -0.5]])
    assert lens.resized(640, 360).rays(corner_px) == pytest.approx(lens.rays(corner_px))
