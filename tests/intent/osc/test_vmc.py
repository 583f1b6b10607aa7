from contextlib import closing

import numpy as np
import pytest
from pythonosc.osc_bundle import OscBundle
from scipy.spatial.transform import Rotation

from intent.hand.kinematics import landmarks
from intent.osc.sending import Sender
from tests.intent.osc.wire import Inbox, in_unity, intent_at, random_poses

DIGITS = ("Thumb", "Index", "Middle", "Ring", "Little")
PARTS = ("Proximal", "Intermediate", "Distal")


def bones_sent(pose, side):
    with Inbox() as inbox, closing(Sender([inbox.address], "vmc", side)) as sender:
        sender.send(intent_at(0.0, pose))
        messages = [each for packet in (inbox.next(), inbox.next()) for each in OscBundle(packet)]
    assert [(each.address, each.params) for each in messages[:2]] == [
        ("/VMC/Ext/OK", [1]),
        ("/VMC/Ext/T", [0]),
    ]
    assert {each.address for each in messages[2:]} == {"/VMC/Ext/Bone/Pos"}
    return {each.params[0]: (each.params[1:4], Rotation.from_quat(each.params[4:])) for each in messages[2:]}


def where(bones, side, *chain):
    """Follow a Humanoid's hierarchy as a receiver does."""
    position, turn = np.zeros(3), Rotation.identity()
    for name in ("UpperArm", "LowerArm", "Hand", *chain):
        offset, local = bones[side.title() + name]
        position, turn = position + turn.apply(offset), turn * local
    return position


@pytest.mark.parametrize("side", ["left", "right"])
def test_an_avatar_that_applies_the_bones_has_its_joints_where_ours_are(side):
    for pose in random_poses(10):
        bones = bones_sent(pose, side)
        last_joints = np.array([where(bones, side, *(digit + part for part in PARTS)) for digit in DIGITS])
        expected = in_unity(landmarks(pose), side)
        assert last_joints - where(bones, side) == pytest.approx(expected[3::4] - expected[0], abs=1e-5)


@pytest.mark.parametrize(("side", "outward"), [("left", -1), ("right", 1)])
def test_offsets_are_a_t_pose_with_the_thumb_forward_and_fingers_curl_downward(side, outward):
    pose = np.zeros(24)
    pose[10] = 90  # The middle finger's PIP.
    bones = {name.removeprefix(side.title()): bone for name, bone in bones_sent(pose, side).items()}
    assert len(bones) == 18
    assert all(outward * offset[0] > 0.01 for offset, _ in bones.values())
    assert bones["ThumbProximal"][0][2] > 0 > bones["LittleProximal"][0][2]
    assert bones["MiddleIntermediate"][1].apply([outward, 0, 0]) == pytest.approx([0, -1, 0], abs=0.01)
    assert bones["UpperArm"][1].apply([outward, 0, 0])[1] < -0.9
