import numpy as np

from game.range_of_motion.extremes import Extremes
from game.range_of_motion.report import summary
from game.range_of_motion.result import RangeOfMotion
from intent.hand.joints import pose_with


def measured(*frames):
    """Measure frames at 30 Hz, each given as the index PIP's angle and every joint's weight."""
    extremes = Extremes()
    for number, (angle_deg, weight) in enumerate(frames):
        extremes.add_frame(number / 30, pose_with({"index_pip": angle_deg}), np.full(24, weight))
    return extremes.result("left", "landmarks")


def test_one_wrong_frame_sets_no_record():
    result = measured(*10 * [(5, 1)], (-10, 1), *10 * [(80, 1)], (110, 1), *10 * [(80, 1)])
    assert (result.least_deg["index_pip"], result.greatest_deg["index_pip"]) == (5, 80)


def test_a_joint_that_was_never_seen_is_not_reported():
    assert measured(*20 * [(40, 0.3)]).least_deg == {}


def test_a_joint_that_was_hidden_at_its_furthest_is_not_reported_as_stiff():
    result = measured(*10 * [(5, 1)], *10 * [(30, 1)], *10 * [(95, 0.2)])
    assert "index_pip" not in result.greatest_deg
    assert set(result.total_active_motion_deg) == {"middle", "ring", "little"}
    assert "Not seen: Index PIP." in summary(result)


def test_a_trembling_joint_never_has_its_least_above_its_greatest():
    result = measured(*10 * [(38, 1), (42, 1)])
    assert 38 <= result.least_deg["index_pip"] <= result.greatest_deg["index_pip"] <= 42


def test_total_active_motion_is_flexion_less_the_lack_of_extension():
    joints = ("index_mcp", "index_pip", "index_dip")
    least, greatest = (
        dict(zip(joints, (-20, 15, 5), strict=True)),
        dict(zip(joints, (85, 100, 60), strict=True)),
    )
    result = RangeOfMotion("left", "landmarks", least, greatest)
    assert result.total_active_motion_deg == {"index": (85 + 100 + 60) - (0 + 15 + 5)}
