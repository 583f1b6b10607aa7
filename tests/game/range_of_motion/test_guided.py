import numpy as np
import pytest

from game.activity import Tick
from game.range_of_motion.guided import GuidedRange
from game.scene import Appearance
from intent.hand.joints import JOINT_INDEX, JOINTS, REST_POSE
from intent.messages import TOGGLE_PAUSE, Command, Intent, Status


class Patient:
    """Copies the ghost on the screen, as far as a stiff ring finger allows."""

    def __init__(self, activity):
        self.activity, self.now_s = activity, 0.0

    def press(self, action, value=None):
        self.activity.update(Tick(self.now_s, commands=[Command(action, value)]))

    def follow(self, seconds, signal="ok"):
        for _ in range(round(seconds * 20)):
            self.now_s += 0.05
            ghosts = [limb.pose for limb in self.activity.scene().limbs if limb.role == "ghost"]
            pose = (ghosts[0] if ghosts else REST_POSE).copy()
            pose[JOINT_INDEX["ring_pip"]] = np.clip(pose[JOINT_INDEX["ring_pip"]], 25, 60)
            intent = Intent(self.now_s, "rest", 1.0, {}, {}, pose, np.full(24, float(signal == "ok")), signal)
            status = Status("camera", signal, side="intact", advice="" if signal == "ok" else "no_hand")
            self.activity.update(Tick(self.now_s, [intent], [status]))


@pytest.fixture
def patient():
    patient = Patient(GuidedRange(Appearance("right")))
    patient.press("start")
    return patient


def test_it_measures_every_joint_that_a_camera_can_see(patient):
    patient.follow(65)
    assert any(line.startswith("Ring finger") for line in patient.activity.scene().hud.panel.lines)
    patient.press("start")
    result = patient.activity.result
    assert patient.activity.finished
    assert result.hand == "left"
    assert set(result.least_deg) == set(JOINTS) - {"elbow_flex"}
    assert (result.least_deg["ring_pip"], result.greatest_deg["ring_pip"]) == (25, 60)
    assert (result.least_deg["wrist_flex"], result.greatest_deg["wrist_flex"]) == (-60, 65)


def test_it_waits_while_the_hand_is_out_of_view(patient):
    patient.follow(30, "lost")
    hud = patient.activity.scene().hud
    assert hud.counter.startswith("1 ")
    assert "Show your hand" in hud.notice


def test_a_joint_whose_positions_were_not_all_held_is_not_reported(patient):
    patient.follow(11)
    patient.press("skip")
    patient.follow(32)
    patient.press("quit")
    result = patient.activity.result
    assert {"thumb_ip", "wrist_dev", "index_abd"} <= set(result.least_deg)
    assert not {"index_dip", "wrist_flex", "forearm_rot"} & set(result.least_deg)


def test_stopping_hides_the_limb_and_leaving_saves_nothing(patient):
    patient.follow(25)
    patient.press("stop")
    assert patient.activity.scene().limbs == ()
    patient.press("choose", 2)
    assert (patient.activity.finished, patient.activity.result) == (True, None)


def test_a_pause_hides_the_limb_and_outlasts_a_second_click(patient):
    patient.follow(1)
    patient.press("pause")
    patient.press("pause")
    patient.follow(20)
    scene = patient.activity.scene()
    assert (scene.limbs, scene.hud.panel.title) == ((), "Paused")
    assert patient.activity.unattended_choice() is None
    patient.press(TOGGLE_PAUSE.action, TOGGLE_PAUSE.value)
    scene = patient.activity.scene()
    assert (len(scene.limbs), scene.hud.counter) == (2, "1 of 12")


def test_stopping_at_the_end_keeps_the_result_on_offer(patient):
    patient.follow(65)
    patient.press("stop")
    assert patient.activity.scene().limbs == ()
    patient.press("start")
    assert patient.activity.result.greatest_deg["ring_pip"] == 60


def test_the_switch_scans_at_the_patients_own_pace():
    patient = Patient(GuidedRange(scan_s=3.0))
    for action in ("start", "switch", "switch"):
        patient.press(action)
    patient.follow(4)
    assert patient.activity.scene().hud.panel.marked == 1


def test_the_direct_method_is_asked_only_for_fingers():
    patient = Patient(GuidedRange(method="direct"))
    patient.press("start")
    assert patient.activity.scene().hud.counter == "1 of 4"
