import numpy as np
import pytest

from intent.camera.angles import FINGER_JOINTS
from intent.camera.methods import SEEN_ABOVE
from scripts.camera.scenes import Hand, picture
from tests.conftest import ROOT
from tests.hand_camera import FIST, OPEN, curls_deg, decoder, film, photo, watch


@pytest.fixture(scope="module")
def direct():
    return decoder(method="direct")


def test_the_shipped_network_is_under_5_mb():
    assert (ROOT / "assets/direct.onnx").stat().st_size < 5_000_000


@pytest.mark.parametrize("side", ["left", "right"])
def test_it_tells_a_fist_from_an_open_hand(direct, side):
    opened, fist = (curls_deg(photo(picture(Hand(pose, side)), direct).pose) for pose in (OPEN, FIST))
    assert opened.mean() < 110 < fist.mean()


def test_it_claims_only_its_twelve_angles(direct):
    assert set(np.flatnonzero(photo(picture(Hand(OPEN)), direct).weights)) == set(FINGER_JOINTS.ravel())


def test_it_asks_for_the_palm_when_shown_the_back_of_the_hand():
    direct = decoder(method="direct")
    reading = watch(film((picture(Hand(OPEN, roll_deg=180)), 0.3)), direct)[-1]
    assert (reading.signal, direct.status().advice) == ("degraded", "face_palm")
    assert reading.weights.max() < SEEN_ABOVE
