import numpy as np
import pytest

from game.exercises import things
from game.exercises.grasp import clearance_m, closing_on
from game.exercises.level import load_level
from game.scene import Appearance
from intent.hand.kinematics import landmarks
from intent.hand.skeleton import FINGER_RADIUS_M
from intent.messages import Placement
from tests.game.exercises.playing import EVERY_MOVEMENT, edited, table_for

THINGS = ["GLASS", "JUG", "EGG", "BERRY", "KEY"]


def test_left_and_right_are_dealt_evenly_and_judged_with_no_sensor():
    table = table_for(edited("left-right"), movements=())
    table.press("start")
    sides = []
    for _ in range(12):
        while not table.hud.panel:
            table.tick()
        sides.append(table.activity.scene().limbs[0].side)
        table.hold(None, 0.5)
        table.press("choose", 0)
        table.tick()
    table.to_the_end(lambda _asked: None)
    figures = table.activity.result.figures
    assert sides.count("left") == 6
    assert (figures["left_correct_percent"], figures["right_correct_percent"]) == (100, 0)
    assert figures["response_time_s"] == pytest.approx(0.65, abs=0.06)
    assert {repetition.effort for repetition in table.records[:-1]} == {"none"}


def test_left_right_can_be_paused_with_the_switch_alone():
    table = table_for(edited("left-right"))
    table.until_trying()
    table.press("switch")
    table.until(lambda: table.hud.panel.options[table.hud.panel.marked] == "Pause", unattended=False)
    table.press("switch")
    assert table.hud.panel.title == "Paused"
    assert not table.activity.scene().limbs


def test_in_imagery_the_limb_moves_by_itself_whatever_the_sensor_says():
    table = table_for(edited("imagine", movements=["wrist_flexion"]), movements=())
    table.until_trying()
    table.hold({"close": 1.0}, 4.5, signal="lost")
    assert table.activity.scene().limbs[0].pose[20] == pytest.approx(65)
    assert not table.hud.notice


@pytest.mark.parametrize(("side", "other"), [("left", "right"), ("right", "left")])
def test_the_mirror_shows_the_intact_arm_too(side, other):
    table = table_for(edited("mirror"), appearance=Appearance(side))
    assert [limb.side for limb in table.activity.scene().limbs] == [None, other]


def test_squeezing_too_hard_breaks_the_egg_but_a_brief_overshoot_does_not():
    table = table_for(edited("egg"))
    table.until_trying()
    table.hold({"close": 1.0}, 0.2)
    table.hold({"close": 0.45}, 2.6)
    table.until_trying()
    table.hold({"close": 1.0}, 0.5)
    assert [each.outcome.completed for each in table.records] == [True, False]
    assert "crack" in table.sounds
    assert "egg" not in [prop.shape for prop in table.activity.scene().props]


def test_holding_every_finger_down_plays_no_tune():
    level = edited("first-tune")
    table = table_for(level)
    table.to_the_end(lambda _asked: dict.fromkeys(level.movements, 1.0))
    assert table.activity.result.completed == 0


def test_each_finger_has_its_own_note():
    table = table_for(edited("melody", repetitions=1))
    table.to_the_end()
    assert table.sounds == ["note1", "note2", "note3", "note4", "note5", "finish"]


def test_steering_needs_graded_effort_and_falls_back_to_a_pair_that_works():
    level = edited("river", difficulty_lowest=7)
    graded, all_out = table_for(level, {"open", "close"}), table_for(level, {"open", "close"})
    graded.to_the_end()
    all_out.to_the_end(lambda asked: dict.fromkeys(asked, 1.0))
    assert graded.activity.result.completed == 18
    assert all_out.activity.result.completed == 0


def test_the_game_makes_the_movements_of_a_task_that_are_not_calibrated():
    table = table_for(edited("pour", repetitions=1), {"close"})
    table.until(lambda: table.hud.instruction == "Let go", lambda _asked: {"close": 0.8})
    assert max(prop.fill for prop in table.activity.scene().props) > 0.8
    table.to_the_end()
    assert table.activity.result.completed == 1


@pytest.mark.parametrize(("speed_m_s", "reach_s"), [(None, 1.8), (0.08, 1.05), (0.0, 3.0 + 1.8)])
def test_the_patient_reaches_if_the_input_gives_a_position_and_else_the_game_does(speed_m_s, reach_s):
    table = table_for(edited("tidy"))
    table.until_trying()
    began_s = table.now_s
    while table.hud.instruction == "Reaching out":
        table.tick({}, placement=None if speed_m_s is None else Placement((speed_m_s * table.now_s, 0, 0)))
    assert table.now_s - began_s == pytest.approx(reach_s, abs=0.15)


@pytest.mark.parametrize("name", THINGS)
def test_the_thumb_and_a_finger_touch_what_they_hold_and_nothing_sinks_in(name):
    thing = getattr(things, name)
    gaps_m = clearance_m(thing, np.array([closing_on(thing, share) for share in np.linspace(0, 1, 30)]))
    assert gaps_m.min() > -0.001
    assert gaps_m[-1, :2].min(axis=-1).max() < 0.003


@pytest.mark.parametrize("size", [0.7, 1.25])
@pytest.mark.parametrize("name", ["tidy", "berry-picking"])
def test_no_joint_passes_through_the_thing_at_any_moment_of_a_task(name, size):
    table = table_for(edited(name, repetitions=1), appearance=Appearance(size=size))
    nearest_m = []

    def hand(asked):
        scene = table.activity.scene()
        limb, held = scene.limbs[0], scene.props[-1]
        offsets = (
            landmarks(limb.pose)[[2, 3, 6, 7, 10, 11, 14, 15, 18, 19]] * size + limb.placement.position_m
        )
        offsets -= held.position_m
        level_with_it = np.abs(offsets[:, 1]) < held.size_m[1] / 2
        nearest_m.extend(np.hypot(offsets[:, 0], offsets[:, 2])[level_with_it] - held.size_m[0] / 2)
        return asked

    table.until(lambda: table.records, hand)
    assert 0.4 * FINGER_RADIUS_M * size < min(nearest_m) < 0.025 * size


def test_the_default_level_is_about_a_minute_of_two_pairs():
    table = table_for(load_level("match"))
    table.to_the_end()
    assert table.activity.result.trials == 12
    assert 35 < table.now_s < 75


def test_above_the_elbow_the_reach_is_the_patient_s_own_unless_the_elbow_is_not_calibrated():
    def without_the_elbow(asked):
        return {movement: amount for movement, amount in asked.items() if "elbow" not in movement}

    for calibrated, completed in ((EVERY_MOVEMENT, 0), ({"open", "close"}, 1)):
        table = table_for(edited("elbow-tidy", repetitions=1), calibrated)
        table.to_the_end(without_the_elbow)
        assert (table.activity.result.trials, table.activity.result.completed) == (1, completed)
