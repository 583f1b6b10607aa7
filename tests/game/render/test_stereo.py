from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.render.canvas import Canvas
from game.render.headless import windowless_context
from game.render.opengl import Target
from game.render.quality import BEST
from game.render.stereo import EyeView, StereoPainter, Tracking
from game.render.transforms import frustum, placed
from game.scene import Appearance, Hud, Limb, Scene
from intent.hand.joints import REST_POSE

SIDE_PX = 320
HAND = Scene((Limb(REST_POSE),), hud=Hud(instruction="Open your hand"))
STRAPPED_M = (0.16, 0.91, -0.24)


def head_at(position_m=(0.0, 1.2, 0.0), yaw_deg=0.0, pitch_deg=-25.0):
    return placed(position_m, Rotation.from_euler("xy", (pitch_deg, yaw_deg), degrees=True).as_quat())


@pytest.fixture(scope="module")
def canvas():
    context = windowless_context()
    yield Canvas(context)
    context.release()


@pytest.fixture
def headset(canvas):
    """A painter, and a function that returns what each eye is shown."""
    painter = StereoPainter(canvas, BEST)
    outputs = [Target(canvas.context, (SIDE_PX, SIDE_PX)).resolved for _ in range(2)]

    def look(scene, head, **controllers):
        eyes = [EyeView(head @ placed((x_m, 0.0, 0.0)), frustum(-1, 1, -1, 1)) for x_m in (-0.032, 0.032)]
        painter.draw(scene, None, Tracking(eyes, controllers), outputs)
        return [
            np.frombuffer(each.read(), np.uint8).reshape(SIDE_PX, -1, 3)[::-1].astype(int) for each in outputs
        ]

    return painter, look


def skin_centre(picture):
    red, green, blue = np.moveaxis(picture, 2, 0)
    rows, columns = np.nonzero((red > 1.22 * green) & (green > blue) & (red > 150))
    return np.median(columns), np.median(rows)


def test_each_eye_sees_the_hand_from_its_own_place(headset, looks_like):
    left, right = headset[1](HAND, head_at())
    # Eyes 64 mm apart and a hand about half a metre away, at 160 px to the unit.
    assert skin_centre(left)[0] - skin_centre(right)[0] == pytest.approx(160 * 0.064 / 0.5, abs=5)
    looks_like(np.hstack([left, right]), "vr")


def test_the_world_stays_still_as_the_head_turns_and_recentring_brings_it_round(headset):
    painter, look = headset
    ahead = look(HAND, head_at())[0]
    assert skin_centre(look(HAND, head_at(yaw_deg=15))[0])[0] > skin_centre(ahead)[0] + 25
    painter.recentre()
    assert np.abs(look(HAND, head_at((1.0, 0.8, 2.0), yaw_deg=130))[0] - ahead).mean() < 0.1


def test_a_left_arm_is_on_the_left(headset):
    picture = headset[1](replace(HAND, appearance=Appearance("left")), head_at())[1]
    assert skin_centre(picture)[0] < SIDE_PX / 2 - 20


def test_the_limb_follows_a_controller_on_the_stump_and_stays_when_it_drops_out(headset):
    look = headset[1]
    before = skin_centre(look(HAND, head_at(), right=placed(STRAPPED_M))[0])
    moved = look(HAND, head_at(), right=placed((-0.1, 0.0, 0.0)) @ placed(STRAPPED_M))[0]
    assert before[0] - skin_centre(moved)[0] == pytest.approx(160 * 0.1 / 0.5, abs=8)
    assert (look(HAND, head_at())[0] == moved).all()


@pytest.mark.parametrize(
    ("side", "place_m", "framing"),
    [("left", STRAPPED_M, "hand"), ("right", (1.5, 0.7, 0.0), "hand"), ("right", STRAPPED_M, "reach")],
    ids=["in the intact hand", "on a shelf", "while the game carries the arm"],
)
def test_other_controllers_do_not_move_the_limb(headset, side, place_m, framing):
    look, scene = headset[1], replace(HAND, framing=framing)
    before = look(scene, head_at(), **{side: placed(place_m)})[0]
    assert (look(scene, head_at(), **{side: placed((0.1, 0.1, 0.0)) @ placed(place_m)})[0] == before).all()
