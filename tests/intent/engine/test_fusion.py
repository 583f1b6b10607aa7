import numpy as np
import pytest

from intent.calibration.signal_check import SignalCheck
from intent.decoding import Reading
from intent.engine.blending import Witness
from intent.engine.estimates import Interpreter, amounts_in, leading_movement
from intent.engine.fusion import Fusion
from intent.hand.joints import JOINT_INDEX, REST_POSE
from intent.hand.movements import pose_of
from intent.learning.model import Model, Section
from intent.messages import Control

WRIST = JOINT_INDEX["wrist_flex"]


def witness(**errors):
    section = Section("m", tuple(errors), {}, {}, SignalCheck(tuple(errors)), errors)
    return Witness(Interpreter(Model(), section))


def camera():
    return Witness(Interpreter(Model(), None), intact_side=True)


def effort(signal="ok", **activations):
    return Reading(0.0, signal, activations=activations)


def posed(**amounts):
    return Reading(0.0, "ok", pose=pose_of(amounts), weights=np.ones(24))


def hold(fusion, seconds, *readings):
    """Give each input its reading 50 times a second; None is silence."""
    start_s = max(fusion.time_s, 0.0)
    intents = []
    for tick in range(1, round(seconds * 50) + 1):
        heard = [fusion.hear(i, one, start_s + tick / 50) for i, one in enumerate(readings) if one]
        intents += heard or [fusion.intent_at(start_s + tick / 50)]
    return intents


def test_under_position_control_effort_sets_the_angle_and_rest_relaxes_it():
    fusion = Fusion([witness(wrist_flexion=0.1)], Control())
    assert hold(fusion, 1, effort(wrist_flexion=0.5))[-1].pose[WRIST] == pytest.approx(
        pose_of({"wrist_flexion": 1})[WRIST] / 2, abs=0.2
    )
    assert hold(fusion, 1, effort())[-1].pose == pytest.approx(REST_POSE, abs=0.2)


def test_under_velocity_control_effort_sets_the_speed_and_rest_holds():
    fusion = Fusion([witness(wrist_flexion=0.1, wrist_extension=0.1)], Control("velocity", speed_deg_s=60))
    hold(fusion, 1, effort())
    hold(fusion, 1, effort(wrist_flexion=0.5))
    assert hold(fusion, 2, effort())[-1].pose[WRIST] == pytest.approx(30)
    assert hold(fusion, 1, effort(wrist_extension=1.0))[-1].pose[WRIST] == pytest.approx(-30)


def test_each_movement_is_weighed_by_each_inputs_calibrated_error():
    fusion = Fusion([witness(close=0.0, pronation=0.1), witness(close=0.16)], Control())
    intent = hold(fusion, 6, effort(close=1.0, pronation=0.6), effort(close=0.5))[-1]
    assert intent.activations == pytest.approx({"close": (5 * 1.0 + 0.5) / 6, "pronation": 0.6}, abs=0.001)
    assert intent.movement == "close+pronation"


@pytest.mark.parametrize("fault", [None, effort("lost"), effort("degraded", close=0.0)])
def test_when_one_input_fails_the_other_carries_on_with_no_jump(fault):
    fusion = Fusion([witness(close=0.05), witness(close=0.1)], Control())
    intents = hold(fusion, 1, effort(close=1.0), effort(close=0.5))[-1:]
    intents += hold(fusion, 2, fault, effort(close=0.5))
    intents_after = hold(fusion, 2, effort(close=1.0), effort(close=0.5))
    assert intents[-1].activations["close"] == pytest.approx(0.5, abs=0.02)
    assert {intent.signal for intent in intents} == {"ok"}
    assert np.abs(np.diff([intent.pose for intent in intents + intents_after], axis=0)).max() < 9


def test_the_quicker_input_starts_the_movement_whichever_it_is():
    fusion = Fusion([witness(close=0.1), witness(close=0.1)], Control())
    for _ in range(3):
        hold(fusion, 2, effort(), effort())
        early = hold(fusion, 0.1, effort(), effort(close=0.8))
        hold(fusion, 2, effort(close=0.8), effort(close=0.8))
        hold(fusion, 0.1, effort(close=0.8), effort())
    assert early[-1].activations["close"] > 0.7


def test_a_degraded_input_still_counts_while_it_agrees_with_a_sound_one():
    fusion = Fusion([witness(close=0.1), witness(close=0.1)], Control())
    agreeing = hold(fusion, 6, effort(close=0.8), effort("degraded", close=0.7))
    assert agreeing[-1].activations["close"] == pytest.approx(0.75, abs=0.005)
    assert hold(fusion, 1, effort(close=0.8), effort("degraded", close=0.1))[-1].activations == {"close": 0.8}


def test_when_every_input_is_lost_the_hand_eases_to_rest():
    fusion = Fusion([camera()], Control())
    intents = hold(fusion, 0.5, posed(close=1.0)) + hold(fusion, 3, None)
    assert intents[-1].signal == "lost"
    assert not intents[-1].weights.any()
    assert intents[-1].pose == pytest.approx(REST_POSE, abs=0.5)
    assert np.abs(np.diff([intent.pose for intent in intents], axis=0)).max() < 10


def test_a_measured_pose_is_shown_as_measured():
    fusion = Fusion([camera()], Control(movements=("open", "close")))
    intent = hold(fusion, 0.1, posed(close=0.6, supination=0.5))[-1]
    assert intent.pose == pytest.approx(pose_of({"close": 0.6, "supination": 0.5}))
    assert intent.movement == "close"
    assert intent.activations["close"] == pytest.approx(0.6, abs=0.02)


def test_a_camera_on_the_intact_hand_is_never_the_missing_sides_effort():
    fusion = Fusion([witness(close=0.1), camera()], Control())
    intent = hold(fusion, 1, effort(), posed(close=1.0))[-1]
    assert (intent.movement, intent.activations) == ("rest", {})
    assert intent.pose == pytest.approx(REST_POSE, abs=0.5)

    intent = hold(fusion, 3, None, posed(close=1.0))[-1]
    assert (intent.signal, intent.activations) == ("lost", {})
    assert intent.pose == pytest.approx(pose_of({"close": 1.0}), abs=0.5)


def test_a_movement_dropped_as_confused_counts_as_its_partner_in_a_level():
    check = SignalCheck(working=("close",), confused=(("close", "pinch"),))
    interpreter = Interpreter(Model(), Section("m", ("rest", "close", "pinch"), {}, {}, check))
    reading = Reading(0.0, "ok", "pinch", 0.9, {"pinch": 0.7})
    in_level, decoded = interpreter.estimate(reading, ("close",)), interpreter.estimate(reading, ())
    assert (in_level.movement, in_level.efforts) == ("close", {"close": 0.7})
    assert (decoded.movement, decoded.efforts) == ("pinch", {"pinch": 0.7})


def test_a_pose_is_read_as_the_one_movement_that_makes_it():
    movements = ("open", "close", "pinch", "point", "wrist_flexion")
    for movement in movements:
        assert leading_movement(amounts_in(pose_of({movement: 0.8}), None, movements))[0] == movement
