"""The components and samples, run against the tests' own small declaration of UnityEngine."""

import json
from contextlib import closing

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from intent.hand.joints import JOINT_INDEX, REST_POSE
from intent.hand.kinematics import FINGERTIPS, bone_transforms, landmarks
from intent.hand.movements import pose_of
from intent.messages import Command, Event
from intent.osc.control import ControlListener
from intent.osc.hand_input import HandDecoder, HandPort
from intent.osc.sending import Sender
from tests.intent.osc.wire import eventually, free_port, in_unity, intent_at, random_poses

ELBOW = JOINT_INDEX["elbow_flex"]


def arm_points(pose, side):
    """The shoulder, the elbow and the 21 landmarks, in Unity's axes."""
    return in_unity(np.vstack([bone_transforms(pose)[:2, :3, 3], landmarks(pose)]), side)


@pytest.mark.parametrize(
    ("side", "kind", "elbow"),
    [
        ("right", "humanoid", True),
        ("left", "humanoid", False),
        ("right", "custom", False),
        ("left", "custom", True),
    ],
)
def test_a_larger_rig_with_its_own_axes_and_spread_fingers_follows_every_pose(probe, side, kind, elbow):
    def on_the_avatar(pose):
        return 1.3 * Rotation.from_rotvec([0.4, -1.9, 0.8]).apply(arm_points(pose, side)) + (1, 2, 3)

    bind, poses = np.zeros(24), random_poses(50)
    bind[[JOINT_INDEX["index_abd"], JOINT_INDEX["little_abd"], JOINT_INDEX["thumb_cmc_flex"]]] = 10, -15, 20
    lines = [on_the_avatar(bind).tolist(), *poses.tolist()]
    moved = probe.run("Rig", side, kind, elbow, lines=lines)
    poses[:, ELBOW] *= elbow
    assert np.abs(np.array(moved) - [on_the_avatar(pose) for pose in poses]).max() < 0.001


def test_a_stop_hides_a_rigs_hand_and_going_on_brings_it_back(probe):
    lines = [arm_points(np.zeros(24), "right").tolist(), REST_POSE.tolist(), [], REST_POSE.tolist()]
    before, stopped, after = np.array(probe.run("Rig", "right", "humanoid", False, lines=lines))
    assert np.ptp(stopped[2:], axis=0).max() == 0
    assert after == pytest.approx(before, abs=1e-5)


def test_a_driver_with_no_bones_says_what_to_do(probe):
    probe.run("Rig", "right", "none", False, lines=[arm_points(np.zeros(24), "right").tolist()])
    assert "fill in the custom bones" in probe.complaints


def test_the_primitive_hand_follows_on_its_controller_and_events_fire_on_the_main_thread(probe):
    port, pose = free_port(), pose_of({"pinch": 1.0, "elbow_flexion": 1.0})
    with (
        probe.started("Sample", port, [1, 2, 3]) as scene,
        closing(Sender([str(port)], "intent", "left")) as sender,
    ):

        def after(packets):
            print(packets, file=scene.stdin)
            return json.loads(scene.stdout.readline())

        sender.send(intent_at(0.0, pose, "pinch"))
        events = [
            Event("level", 0, "grips", 1), Event("target", 0, "pinch", 1, 0.5),
            Event("repetition", 0, "pinch", 1, 1),
            Event("score", 0, "quality", 1, 80), Event("score", 0, "level", 1, 90), Event("pause", 0),
            Event("resume", 0), Event("prompt", 0, "open", 1, 3), Event("calibrated", 0, "", 4),
        ]  # fmt: skip
        for event in events:
            sender.publish(event)
        playing = after(12)
        sender.publish(Event("stop", 0))
        sender.beat(0.0)
        stopped = after(14)
    assert playing["fired"] == [
        "movement pinch", "level grips", "target pinch 0.5", "repetition True", "quality 80", "score 90",
        "pause", "resume", "prompt open 3", "calibrated 4",
    ]  # fmt: skip
    wrist = np.array([1, 2, 3.15])
    tips = wrist + in_unity(landmarks(pose_of({"pinch": 1.0}))[list(FINGERTIPS)], "left")
    assert np.array(playing["ends"])[list(FINGERTIPS)] == pytest.approx(tips, abs=0.001)
    assert (playing["shown"], stopped["shown"]) == (True, False)
    assert stopped["fired"] == ["visible False", "stop"]


def test_each_button_reaches_the_game_as_its_command(probe):
    port = free_port()
    with closing(ControlListener(str(port))) as listener:
        probe.run("Buttons", port)
        assert eventually(lambda: listener.commands(0.0)) == [
            Command("level", "first_grips"), Command("start"), Command("pause"), Command("skip"),
            Command("calibrate"), Command("begin_trial", "close"), Command("end_trial", 0),
            Command("stop"),
        ]  # fmt: skip


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_headsets_joints_come_back_as_the_pose_that_made_them(probe, side):
    pose, port = pose_of({"tripod": 0.8, "pronation": 0.5}), free_port()
    points = Rotation.from_euler("y", 70, degrees=True).apply(in_unity(landmarks(pose), side)) + np.array(
        [0, 1, 0]
    )
    # XR Hands also has the palm and the fingers' metacarpals.
    joints = np.insert(points, [1, 5, 9, 13, 17], 9.0, axis=0)
    with closing(HandPort(str(port))) as source:
        decoder = HandDecoder("right", source.listener.dropped)
        probe.run("Track", port, side, lines=[joints.tolist()])
        [reading] = eventually(lambda: decoder.push(source.read(0.0)[0]))
    assert reading.pose == pytest.approx(pose, abs=0.5)
    assert decoder.status().side == ("missing" if side == "right" else "intact")
