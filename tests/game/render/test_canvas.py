from contextlib import closing
from dataclasses import replace
from itertools import combinations
from typing import get_args

import numpy as np
import pytest

from game.render.canvas import Canvas
from game.render.headless import HeadlessView, windowless_context
from game.render.quality import LADDER
from game.scene import Appearance, Framing, Hud, Limb, Prop, Scene, Shape
from intent.hand.joints import REST_POSE
from intent.hand.movements import MOVEMENTS, pose_of
from intent.messages import Placement

RESTING = Scene((Limb(REST_POSE),))
FINGERS_UP_PALM_TO_VIEWER = Placement((0.0, -0.06, -0.1), (0.5, 0.5, -0.5, 0.5))


def changed(first, second):
    return np.abs(first - second).max(axis=2) > 30


def tiled(pictures, columns):
    return np.vstack([np.hstack(pictures[row : row + columns]) for row in range(0, len(pictures), columns)])


def test_every_named_movement_looks_as_it_should_and_unlike_any_other(looks_like):
    with closing(HeadlessView((400, 260))) as view:
        pictures = []
        for movement in MOVEMENTS:
            view.draw(
                Scene((Limb(pose_of({movement: 1})),), framing="arm" if "elbow" in movement else "hand")
            )
            pictures.append(view.image().astype(int))
    looks_like(tiled(pictures, 6), "movements")
    assert min(changed(first, second).sum() for first, second in combinations(pictures, 2)) > 150


def test_a_left_arm_is_a_right_arms_mirror_image(picture_of):
    scene = Scene((Limb(pose_of({"point": 1})),), (Prop("jug", (-0.1, 0, -0.15), (0.06,) * 3, (1, 0, 0)),))
    left = picture_of(replace(scene, appearance=Appearance("left")))
    assert changed(left[:, ::-1], picture_of(scene)).mean() < 0.003


@pytest.mark.parametrize("patient", ["right", "left"])
@pytest.mark.parametrize(("shown", "thumb_is_on_the_right"), [("right", True), ("left", False)])
def test_a_pictured_hand_is_the_side_it_claims_whichever_the_patient_lacks(
    picture_of, patient, shown, thumb_is_on_the_right
):
    # Look at the palm of your own right hand, fingers up: its thumb is on the right.
    placement = FINGERS_UP_PALM_TO_VIEWER
    if shown == "left":
        placement = replace(placement, orientation_xyzw=(0.5, -0.5, 0.5, 0.5))
    thumb_out, thumb_in = (
        picture_of(
            Scene(
                (Limb(pose_of({movement: 1}), "picture", placement, side=shown),),
                framing="front",
                appearance=Appearance(patient),
            )
        )
        for movement in ("thumb_extension", "thumb_adduction")
    )
    columns = np.nonzero(changed(thumb_out, thumb_in)[:260])[1]
    assert (columns.mean() > thumb_out.shape[1] / 2) == thumb_is_on_the_right


def test_the_limb_takes_the_patients_tone_size_length_and_level(picture_of, looks_like):
    appearances = [
        *(Appearance(skin_tone=tone) for tone in (0.0, 0.5, 1.0)),
        Appearance(size=0.8),
        Appearance(length=0.5),
        Appearance(above_elbow=True),
    ]
    pictures = [picture_of(replace(RESTING, appearance=each)) for each in appearances]
    looks_like(tiled(pictures, 3), "appearances")
    skin = changed(pictures[0], pictures[2])
    assert pictures[0][skin].mean() > pictures[1][skin].mean() + 25 > pictures[2][skin].mean() + 50


def test_each_framing_shows_the_arm(picture_of, looks_like):
    pictures = [picture_of(replace(RESTING, framing=framing)) for framing in get_args(Framing)]
    for framing, picture in zip(get_args(Framing), pictures, strict=True):
        assert changed(picture, picture_of(Scene(framing=framing))).mean() > 0.015
    looks_like(np.vstack(pictures), "framings")


def test_a_hidden_limb_leaves_no_trace_not_even_a_shadow(picture_of):
    assert (picture_of(Scene((Limb(REST_POSE, opacity=0.0),))) == picture_of(Scene())).all()


def test_the_arm_casts_a_shadow_on_the_table(picture_of):
    empty, with_arm = picture_of(Scene()), picture_of(RESTING)
    darker_but_still_felt = (with_arm < empty - 15).all(axis=2) & (with_arm[..., 1] > with_arm[..., 0] + 15)
    assert darker_but_still_felt[:, :450].mean() > 0.015


def test_a_ghost_shows_even_behind_the_hand_and_leaves_a_matching_hand_clear(picture_of, looks_like):
    def with_ghost(movement):
        return picture_of(Scene((*RESTING.limbs, Limb(pose_of({movement: 1}), "ghost"))))

    beside_the_card = np.s_[:, :500]
    assert changed(with_ghost("ring_extension"), picture_of(RESTING))[beside_the_card].sum() > 200
    assert not changed(with_ghost("rest"), picture_of(RESTING))[beside_the_card].any()
    looks_like(np.hstack([with_ghost("close"), with_ghost("wrist_extension")]), "ghosts")


@pytest.mark.parametrize(
    ("framing", "movement", "opacity", "shown"),
    [
        ("hand", "close", 1, True),
        ("hand", "close", 0.6, False),
        ("arm", "close", 1, True),
        ("arm", "elbow_flexion", 1, False),
    ],
)
def test_a_hand_to_match_now_is_also_shown_close_up(picture_of, framing, movement, opacity, shown):
    alone = replace(RESTING, framing=framing)
    ghost = Limb(pose_of({movement: 1}), "ghost", opacity=opacity)
    with_ghost = replace(alone, limbs=(*alone.limbs, ghost))
    assert changed(picture_of(with_ghost), picture_of(alone))[56:166, 590:626].any() == shown


def test_every_shape_is_drawn(picture_of, looks_like):
    props = tuple(
        Prop(
            shape,
            (-0.37 + 0.09 * (number % 6), -0.085, -0.28 + 0.17 * (number // 6)),
            (0.06, 0.015 if shape in ("ring", "leaf") else 0.07, 0.06),
            (0.9, 0.5, 0.35),
            opacity=0.4 if shape == "jug" else 1.0,
            fill=0.7,
        )
        for number, shape in enumerate(get_args(Shape))
    )
    looks_like(picture_of(Scene(props=props, framing="table")), "shapes")


def test_water_rises_in_a_glass_as_it_fills(picture_of):
    def glass(fill):
        cup = Prop("cup", (-0.02, 0, -0.07), (0.07, 0.1, 0.07), (1, 1, 1), opacity=0.3, fill=fill)
        return picture_of(Scene(props=(cup,)))

    low, high = (np.nonzero(changed(glass(fill), glass(0.0)))[0].min() for fill in (0.2, 0.8))
    assert high < low - 30


def test_lower_quality_shows_the_same_scene():
    with windowless_context() as context:
        canvas = Canvas(context)
        scene = replace(RESTING, hud=Hud(instruction="Open your hand"))
        best, *others = (canvas.photograph(scene, None, (640, 360), each).astype(int) for each in LADDER)
    context.release()
    for picture in others:
        assert changed(picture, best).mean() < 0.015
