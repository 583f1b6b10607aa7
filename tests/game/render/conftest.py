import os
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

from game.render.headless import HeadlessView

SIZE = (640, 360)
JPEG = [cv2.IMWRITE_JPEG_QUALITY, 88, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
PICTURES = Path(__file__).parent / "pictures"


@pytest.fixture(scope="module")
def view():
    with closing(HeadlessView(SIZE)) as view:
        yield view


@pytest.fixture
def picture_of(view):
    """Return a scene as RGB integers."""

    def draw(scene, frame=None):
        view.draw(scene, frame)
        return view.image().astype(int)

    return draw


@pytest.fixture
def looks_like(tmp_path):
    """Compare with a picture that has been looked at. `NEW_PICTURES=1 pytest` replaces the pictures."""

    def check(image, name):
        small = cv2.resize(np.uint8(image)[..., ::-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        path = PICTURES / f"{name}.jpg"
        if os.environ.get("NEW_PICTURES"):
            path.write_bytes(cv2.imencode(".jpg", small, JPEG)[1].tobytes())
        expected = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
        # Drivers differ in single pixels along edges; a wrong finger or word differs over a patch.
        difference = np.abs(cv2.blur(small.astype(float) - expected, (5, 5))).max(axis=2)
        (tmp_path / f"{name}.png").write_bytes(cv2.imencode(".png", small)[1].tobytes())
        assert difference.max() < 24, f"{tmp_path / name}.png is not like {path}"
        assert difference.mean() < 3

    return check
