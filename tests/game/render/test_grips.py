from itertools import combinations

import pytest

from intent.hand.movements import MOVEMENTS, pose_of
from tests.game.render.flesh import DIGITS, free_part, gap_mm, part, surface

SKIN_GIVES_MM = 2.0
HAND_MOVEMENTS = MOVEMENTS[: MOVEMENTS.index("wrist_flexion")]


@pytest.mark.parametrize(
    ("grip", "touched"),
    [
        ("pinch", "index_distal"),
        ("tripod", "index_distal"),
        ("tripod", "middle_distal"),
        ("key_grip", "index_intermediate"),
    ],
)
def test_in_a_grip_the_thumbs_skin_meets_the_fingers(grip, touched):
    assert abs(gap_mm(surface(pose_of({grip: 1})), part("thumb_distal"), part(touched))) < 1.0
    assert gap_mm(surface(pose_of({grip: 0.5})), part("thumb_distal"), part(touched)) > 5


@pytest.mark.parametrize("movement", HAND_MOVEMENTS)
def test_no_digit_passes_through_another_or_the_palm_on_the_way_to_a_movement(movement):
    palm = part("hand", "thumb_metacarpal")
    for amount in (0.5, 0.7, 0.85, 1.0):
        skin = surface(pose_of({movement: amount}))
        for first, second in combinations(DIGITS, 2):
            assert gap_mm(skin, free_part(first), free_part(second)) > -SKIN_GIVES_MM, (amount, first, second)
        for digit in DIGITS[1:]:
            assert gap_mm(skin, part(f"{digit}_distal"), palm) > -SKIN_GIVES_MM, (amount, digit)


def test_a_fist_is_closed_right_up_to_the_palm():
    skin = surface(pose_of({"close": 1}))
    for finger in DIGITS[1:]:
        assert gap_mm(skin, part(f"{finger}_distal"), part("hand", "thumb_metacarpal")) < 6
