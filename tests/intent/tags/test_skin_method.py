"""The default method, on the simulated arm's corners."""

from dataclasses import replace

import numpy as np
import pytest

from intent.calibration.cues import Amounts, Labels
from intent.errors import UserError
from intent.simulation.tags import Setting
from intent.tags.decoder import reader_for
from intent.tags.learner import learn_skin, refresh
from intent.tags.targets import Scale
from tests.intent.tags.arms import MOVEMENTS, calibration, prompted, read, take_of, times, waves


def held(duration_s, level=1.0, movement="close"):
    return {movement: level * (times(duration_s) >= 2)}


def test_every_movement_works_and_the_reaction_time_is_found():
    section = calibration()
    assert section.check.working == MOVEMENTS
    assert section.check.accuracy > 0.95
    assert max(section.errors.values()) < 0.1
    assert section.settings["delay_s"] == pytest.approx(0.3, abs=0.07)


@pytest.mark.parametrize("level", [1.0, 0.5])
def test_a_posture_held_for_thirty_seconds_does_not_fade(level):
    close = read(calibration(), take_of(held(33, level)))[:, 0]
    assert close[45:75].mean() == pytest.approx(level, abs=0.15)
    assert close[-30:].mean() == pytest.approx(close[45:75].mean(), abs=0.08)


def test_a_movement_shows_within_a_fifth_of_a_second():
    close = read(calibration(), take_of(held(3)))[:, 0]
    assert close[29] < 0.05
    assert close[32] > 0.8


def test_a_relaxed_arm_waved_twice_as_far_as_in_calibration_leaves_the_hand_still():
    assert read(calibration(), take_of(held(60, 0.0), Setting(sway=2, take=2))).mean() < 0.02


def test_an_arm_that_kept_still_for_the_calibration_may_move_in_play():
    cues, amounts = prompted()
    amounts_read = read(learn_skin(take_of(amounts, Setting(sway=0.02)), cues), take_of(held(20)))
    assert amounts_read[45:, 0].mean() > 0.8
    assert amounts_read[:, 1:].mean() < 0.05


def test_the_camera_may_be_turned_upside_down():
    take = take_of(held(5))
    turned = replace(take, corners=[639, 359] - take.corners)
    assert read(calibration(), turned)[-15:, 0].mean() > 0.85


def test_hidden_tags_are_filled_in():
    take = take_of(held(8))
    take.corners[60:, [2, 3, 4, 9]] = np.nan
    assert read(calibration(), take)[-30:].mean(axis=0) == pytest.approx([1, 0, 0], abs=0.15)


def test_tags_hidden_now_and_then_in_the_calibration_do_no_harm():
    cues, amounts = prompted()
    take = take_of(amounts)
    take.corners[np.random.default_rng(0).random((len(take.time_s), 10)) < 0.15] = np.nan
    take.corners[200:215] = np.nan
    assert learn_skin(take, cues).check.working == MOVEMENTS


def test_the_past_does_not_depend_on_the_future():
    take = take_of(held(6))
    shorter = replace(take, time_s=take.time_s[:50], corners=take.corners[:50])
    assert np.array_equal(read(calibration(), take)[:50], read(calibration(), shorter))


def test_a_known_rest_sets_the_zero():
    tense = take_of(held(8, 0.5))
    assert read(calibration(), tense)[-1, 0] > 0.3
    assert read(calibration(), tense, resting=True)[-1, 0] < 0.05


def test_open_and_close_work_on_a_short_stump_at_a_laptops_distance():
    laptop = Setting(tags=4, distance_m=0.55, size_px=(1280, 720))
    cues, amounts = prompted(("open", "close"))
    section = learn_skin(take_of(amounts, laptop), cues)
    guesses = read(section, take_of(amounts, replace(laptop, take=1)))
    assert np.abs(guesses - np.column_stack(list(amounts.values()))).mean() < 0.06


def test_two_fingers_at_once_are_read_though_only_single_ones_were_cued():
    cues, amounts = waves(("index_flexion", "combo", "thumb_flexion"))
    both = take_of(held(5, 0.8, "index_flexion") | held(5, 0.5, "combo"))
    guesses = read(learn_skin(take_of(amounts, Setting()), cues), both)
    assert guesses[-20:].mean(axis=0) == pytest.approx([0.8, 0.5, 0], abs=0.17)


def test_cues_keep_their_own_units_and_may_go_both_ways():
    cues, amounts = waves(("wrist_flexion", "wrist_extension"))
    angles = Amounts(cues.time_s, ("wrist_deg",), cues.values @ [[60.0], [-40.0]])
    made = {"wrist_flexion": amounts["wrist_flexion"], "wrist_extension": amounts["wrist_extension"]}
    section = learn_skin(take_of(made, Setting()), angles)
    scale = Scale.from_json(section.settings["scale"])
    degrees = [scale.values(row)["wrist_deg"] for row in read(section, take_of(made))]
    assert np.corrcoef(degrees[3:], angles.values[:-3, 0])[0, 1] > 0.8
    assert max(degrees) > 45
    assert min(degrees) < -15


@pytest.mark.parametrize("rounds", [1, 3])
def test_a_movement_that_does_not_move_the_skin_is_reported_and_never_played(rounds):
    cues, amounts = prompted(rounds=rounds)
    section = learn_skin(take_of({**amounts, "open": 0 * amounts["open"]}), cues)
    assert section.check.weak == ("open",)
    assert section.check.working == ("close", "index_flexion")
    assert not read(section, take_of(amounts))[:, 1].any()


def test_two_labels_for_the_same_movement_are_reported_as_confused():
    cues, amounts = prompted()
    same = {"close": amounts["close"] + amounts["open"], "index_flexion": amounts["index_flexion"]}
    check = learn_skin(take_of(same), cues).check
    assert "index_flexion" in check.working
    assert not {"close", "open"} <= set(check.working)


def test_with_no_label_for_rest_the_one_returned_to_is_the_zero():
    cues, amounts = prompted()
    numbered = Labels(cues.time_s, np.where(cues.labels == "Rest", "0", cues.labels))
    assert learn_skin(take_of(amounts), numbered).labels == ("0", *MOVEMENTS)


def test_stickers_put_on_again_are_noticed_and_move_nothing():
    take = take_of(held(3), Setting(day=1))
    reader = reader_for(calibration(), take.lens)
    assert all(reader.read(*frame, False) is None for frame in zip(take.time_s, take.corners, strict=True))
    assert reader.advice == "refresh"


def test_one_sticker_that_has_slipped_is_left_out():
    take = take_of(held(5))
    take.corners[:, 4] += [5.0, -3.0]
    assert read(calibration(), take)[-15:].mean(axis=0) == pytest.approx([1, 0, 0], abs=0.15)


@pytest.mark.parametrize("tags", [10, 8])
def test_a_short_refresh_restores_even_a_movement_that_it_left_out(tags):
    cues, amounts = prompted(("close", "open"), rounds=1, hold_s=1.5, rest_s=1.0)
    section = refresh(calibration(), take_of(amounts, Setting(day=1)).first_tags(tags), cues)
    for column, movement in enumerate(MOVEMENTS):
        take = take_of(held(5, 1.0, movement), Setting(day=1, take=2)).first_tags(tags)
        assert read(section, take)[-20:].mean(axis=0) == pytest.approx(np.eye(3)[column], abs=0.35)


def test_a_refresh_is_refused_if_the_stickers_were_shuffled_or_nothing_moved():
    cues, amounts = prompted(("close", "open"), rounds=1)
    take = take_of(amounts, Setting(day=1))
    with pytest.raises(UserError, match="too far from where they were"):
        refresh(calibration(), replace(take, corners=take.corners[:, [4, 1, 2, 3, 0, 5, 6, 7, 8, 9]]), cues)
    with pytest.raises(UserError, match="did not look like"):
        refresh(calibration(), take_of({"close": 0 * amounts["close"]}, Setting(day=1)), cues)


def test_a_guided_refresh_can_follow_a_calibration_from_columns_with_other_spellings():
    cues, amounts = waves(("index_flexion", "close"))
    earlier = learn_skin(take_of(amounts, Setting()), replace(cues, names=("Index", "fist")))
    cues, amounts = prompted(("close", "index_flexion"), rounds=1, hold_s=1.5, rest_s=1.0)
    section = refresh(earlier, take_of(amounts, Setting(day=1)), cues)
    assert section.labels == ("Index", "fist")
    assert read(section, take_of(held(5), Setting(day=1, take=2)))[-20:].mean(axis=0) == pytest.approx(
        [0, 1], abs=0.3
    )
    with pytest.raises(UserError, match="own movements: Index, fist"):
        refresh(earlier, take_of(amounts, Setting(day=1)), prompted(("open",))[0])
