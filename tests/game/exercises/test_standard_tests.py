"""Every expected figure here is worked out by hand from the test's definition."""

import math

import numpy as np
import pytest

from game.exercises.level import load_level
from intent.calibration.cues import Labels
from intent.messages import Prompt
from tests.game.exercises import playing
from tests.game.exercises.playing import edited, table_for

WRIST = ["wrist_flexion", "wrist_extension"]
FULL_DEG = {"wrist_flexion": 65, "wrist_extension": 60, "pronation": 80}


def aimed_at(level, movement):
    """Return a table whose first trial asks for that movement."""
    for seed in range(50):
        table = table_for(level, seed=seed)
        table.until_trying()
        if table.events[-1].name == movement:
            return table
    raise AssertionError(movement)


def sweep(table, start_deg, end_deg, seconds, **other_deg):
    for angle_deg in np.linspace(start_deg, end_deg, round(seconds / playing.STEP_S) + 1)[1:]:
        table.tick(
            {name: deg / FULL_DEG[name] for name, deg in {"wrist_flexion": angle_deg, **other_deg}.items()}
        )


def test_the_shipped_tests_have_the_usual_settings():
    tac, fitts = load_level("tac"), load_level("fitts")
    assert (tac.distance_deg, tac.tolerance_deg, tac.hold_s, tac.time_limit_s) == (40, 5, 2, 30)
    assert (fitts.hold_s, fitts.time_limit_s) == (1, 15)
    assert load_level("motion-test").repetitions == 2 * 3


@pytest.mark.parametrize("step_s", [0.05, 0.01, 0.1])
def test_motion_test_times_run_from_the_onset_at_any_input_rate(monkeypatch, step_s):
    monkeypatch.setattr(playing, "STEP_S", step_s)
    table = aimed_at(edited("motion-test"), "close")
    for movement, seconds in [
        ("rest", 0.5),
        ("open", 0.2),
        ("close", 0.5),
        ("rest", 0.1),
        ("Hand Close", 0.5),
    ]:
        assert not table.records
        table.hold({}, seconds, movement=movement)
    # After the onset: 4 wrong, 10 right, 2 wrong, 10 right.
    assert table.records[0].outcome.measures == pytest.approx(
        {"selection_time_s": 0.25, "completion_time_s": 1.3, "real_time_accuracy_percent": 100 * 20 / 26}
    )


@pytest.mark.parametrize(("wait_s", "completed"), [(9.0, True), (9.05, False)])
def test_motion_test_needs_twenty_correct_within_ten_seconds(wait_s, completed):
    table = aimed_at(edited("motion-test"), "close")
    table.hold({}, wait_s)
    table.hold({"close": 1.0}, 1.0)
    assert table.records[0].outcome.completed is completed


def test_tac_counts_an_overshoot_and_the_longer_path():
    table = aimed_at(edited("tac"), "wrist_flexion")
    assert table.activity.control.mode == "velocity"
    sweep(table, 0, 60, 1.5)
    sweep(table, 60, 40, 0.5)  # 2° a step, so 44° at 1.9 s is the first point back inside.
    sweep(table, 40, 40, 1.85)
    assert not table.records
    sweep(table, 40, 40, 0.05)
    assert table.records[0].outcome.measures == pytest.approx(
        {"overshoots": 1, "completion_time_s": 1.9, "path_efficiency_percent": 100 * 40 / 80}
    )
    assert table.activity.control.mode == "position"


def test_tac_fails_at_thirty_seconds_when_another_joint_is_out():
    table = aimed_at(edited("tac-two"), "wrist_flexion")
    sweep(table, 40, 40, 29.95, pronation=6)
    assert not table.records
    sweep(table, 40, 40, 0.05, pronation=6)
    assert not table.records[0].outcome.completed


def test_tac_path_efficiency_of_one_joint_after_the_other_is_one_over_root_two():
    table = aimed_at(edited("tac-two"), "wrist_flexion+pronation")
    sweep(table, 0, 40, 1)
    sweep(table, 40, 40, 2.1, pronation=40)
    assert table.records[0].outcome.measures["path_efficiency_percent"] == pytest.approx(100 / math.sqrt(2))


def test_fitts_throughput_is_the_index_of_difficulty_over_the_movement_time():
    table = aimed_at(edited("fitts", movements=WRIST, distances_deg=[49], widths_deg=[7]), "wrist_flexion")
    sweep(table, 0, 46, 2)
    sweep(table, 46, 46, 1)
    assert table.records[0].outcome.measures["throughput_bits_s"] == pytest.approx(3 / 2)  # log2(49 / 7 + 1)


def following(rows, repetitions=None):
    time_s, labels = zip(*rows, strict=True)
    cues = Labels(np.array(time_s, dtype=float), np.array(labels), repetitions and np.array(repetitions))
    return table_for(edited("follow"), movements=(), cues=cues)


def test_follow_takes_targets_from_the_labels_and_tells_the_decoder_nothing():
    table = following([(500, "Hand Close"), (503, "No Motion"), (505, "wave"), (508, "open"), (511, "rest")])
    table.now_s = 500.0
    table.press("pause")
    for movement, seconds in [("close", 3), ("rest", 2), ("wave", 3), ("close", 4)]:
        table.hold({}, seconds, movement=movement)
        assert table.activity.prompt == Prompt()
    table.tick({}, ended=True)
    *repetitions, result = table.records
    assert [(each.movement, each.outcome.completed) for each in repetitions] == [
        ("close", True), ("wave", True), ("open", False),
    ]  # fmt: skip
    assert (result.ending, result.trials, result.completed, round(result.score)) == ("finished", 3, 2, 67)


def test_follow_does_not_count_a_trial_that_fell_in_a_gap_but_does_count_the_last():
    table = following([(0, "close"), (3, "close"), (6, "open")], repetitions=[1, 2, 2])
    table.hold({"close": 1.0}, 3)
    table.now_s = 6.0
    table.hold({}, 1.5)
    table.tick(None, ended=True)
    assert [(each.number, each.outcome.completed) for each in table.records[:-1]] == [(1, True), (3, False)]
