import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.render.skinning import dual_quaternions, posed
from game.scene import MIDLINE_X_M, Appearance, Limb
from intent.hand.joints import REST_POSE
from intent.hand.kinematics import FINGERTIPS, landmarks
from intent.hand.movements import pose_of
from intent.hand.skeleton import BONE_INDEX, BONES

TIPS = [BONE_INDEX[bone.name] for bone in BONES if bone.name.endswith("distal")]
PINCH = pose_of({"pinch": 1, "pronation": 0.5})


def test_every_turn_becomes_its_quaternion_half_turns_included():
    vectors = np.vstack([np.pi * np.eye(3), np.random.default_rng(0).normal(0, 2, (len(BONES) - 3, 3))])
    turns = Rotation.from_rotvec(vectors)
    real = dual_quaternions(turns.as_matrix(), np.zeros((len(BONES), 3)))[:, :4]
    assert np.abs((real * turns.as_quat()).sum(1)) == pytest.approx(1)


@pytest.mark.parametrize("length", [1.0, 0.5])
def test_the_drawn_fingertips_are_where_the_rules_take_them_to_be(length):
    drawn_m = posed(Limb(PINCH), Appearance(size=1.1, length=length)).bone_ends_m[TIPS]
    assert drawn_m == pytest.approx(1.1 * landmarks(PINCH)[list(FINGERTIPS)])


def test_the_intact_arm_is_the_missing_ones_mirror_image_across_the_body():
    missing, intact = (posed(Limb(PINCH, side=side), Appearance()).bone_ends_m for side in (None, "left"))
    assert (missing[:, 0] + intact[:, 0]) / 2 == pytest.approx(MIDLINE_X_M)
    assert missing[:, 1:] == pytest.approx(intact[:, 1:])


def test_the_intact_arm_is_never_telescoped():
    whole, felt = (posed(Limb(PINCH, side="left"), Appearance(length=length)) for length in (1.0, 0.4))
    assert felt.bone_ends_m == pytest.approx(whole.bone_ends_m)


def test_the_upper_arm_can_lead_back_to_a_shoulder_without_moving_the_hand():
    upright, led = (posed(Limb(REST_POSE), Appearance(), shoulder) for shoulder in (None, (0.0, 0.0, 2.0)))
    assert led.bone_ends_m[0] == pytest.approx([0, 0, 0.245 + 0.27])
    assert led.bone_ends_m[1:] == pytest.approx(upright.bone_ends_m[1:])
