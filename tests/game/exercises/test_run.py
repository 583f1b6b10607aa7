from dataclasses import replace
from random import Random

import numpy as np
import pytest

from game.exercises.course import Player
from game.exercises.difficulty import Difficulty
from game.exercises.phantom import Phantom
from game.scene import Appearance
from game.scoring.repetition import prepare_references
from intent.hand.joints import JOINT_INDEX
from intent.hand.movements import pose_of
from intent.messages import Command, Status
from tests.game.exercises.playing import EMG, edited, intent_of, table_for

CLOSED = {"close": 0.7}
CAMERA = Status("camera", "ok", 30.0, side="intact")


def closing(**fields):
    return edited(
        "match", **{"movements": ["close"], "amounts": [0.7], "hold_s": 1, "repetitions": 2} | fields
    )


def started(level=None, **options):
    table = table_for(level or closing(), **options)
    table.until_trying()
    return table


@pytest.mark.parametrize("silence", [{"posture": {}, "signal": "lost"}, {"posture": None}])
def test_losing_the_signal_pauses_the_trial_instead_of_failing_it(silence):
    table = started()
    table.hold({}, 1)
    table.statuses = [Status("emg", "lost", advice="no_signal")]
    table.hold(seconds=40, **silence)
    assert (
        table.hud.notice
        == "Paused, waiting for the muscle sensors. No signal. Check the cable or the battery."
    )
    table.statuses = [EMG]
    table.hold(CLOSED, 1.2)
    (repetition,) = table.records
    assert repetition.outcome.completed
    assert repetition.active_s == pytest.approx(2.0, abs=0.06)
    assert [event.kind for event in table.events[:5]] == ["level", "target", "pause", "resume", "repetition"]


def test_a_gate_missed_just_after_a_dropout_is_no_failure_and_changes_nothing():
    table = started(edited("river"))
    table.hold(table.activity.prompt.posture, 3.8)
    table.hold({}, 2, signal="lost")
    table.hold({}, 0.5)
    table.to_the_end()
    result = table.activity.result
    assert (result.planned, result.trials, result.completed, table.records[0].difficulty) == (18, 17, 17, 3)


@pytest.mark.parametrize(("poor_s", "trials"), [(0.2, 1), (2, 0)])
def test_a_miss_is_not_counted_if_a_poor_signal_held_the_hand_at_rest(poor_s, trials):
    table = started()
    table.hold({}, poor_s, signal="degraded")
    table.until(lambda: not table.activity.trying)
    assert (table.activity.result.trials, table.activity.result.completed) == (trials, 0)


def test_play_goes_on_and_says_so_when_one_of_two_inputs_drops_out():
    table = started()
    table.statuses = [EMG, Status("tags", "lost", advice="no_tags")]
    table.hold(CLOSED, 1.1)
    assert table.hud.notice.startswith("Carrying on without the forearm stickers. No stickers in view.")
    assert table.records[0].outcome.completed


@pytest.mark.parametrize("action", ["stop", "switch", "pause"])
def test_one_action_hides_the_limb_and_stops_the_clock(action):
    table = started()
    assert table.activity.scene().limbs
    table.press(action)
    assert not table.activity.scene().limbs
    assert not table.activity.prompt.posture
    table.hold({}, 60)
    assert table.activity.result.trials == 0


def test_a_single_switch_can_pause_carry_on_and_stop():
    table = started()
    for _ in range(3):
        table.press("switch")
    assert table.activity.trying
    table.press("switch")
    table.press("switch")
    table.until(lambda: table.hud.panel.options[table.hud.panel.marked] == "Stop", unattended=False)
    table.press("switch")
    table.press("switch")
    assert table.activity.finished
    assert table.activity.result.ending == "stopped"


@pytest.mark.parametrize(("action", "ending"), [("quit", "stopped"), ("skip", "skipped")])
def test_leaving_early_keeps_what_is_done_and_does_not_count_the_rest(action, ending):
    table = started()
    table.hold(CLOSED, 1.1)
    table.until_trying()
    table.press(action)
    result = table.records[-1]
    assert table.activity.finished
    assert (result.ending, result.trials, result.completed, result.planned, result.score) == (
        ending,
        1,
        1,
        2,
        100,
    )


def test_difficulty_settles_at_three_successes_in_four():
    difficulty, random, successes = Difficulty(closing()), Random(0), 0
    for _ in range(3000):
        success = random.random() < 1 / (1 + np.exp(difficulty.value - 6.5))
        difficulty.learn(difficulty.value, success)
        successes += success
    assert 0.70 < successes / 3000 < 0.80


@pytest.mark.parametrize(("hand", "end"), [(dict, 6), (lambda _asked: {}, 4)])
def test_difficulty_stays_within_the_therapists_limits(hand, end):
    table = table_for(closing(repetitions=8, difficulty_lowest=4, difficulty_highest=6))
    table.to_the_end(hand)
    assert all(4 <= repetition.difficulty <= 6 for repetition in table.records[:-1])
    reached = table.activity.result.difficulty
    assert (reached.start, reached.end, reached.reached_highest) == (4, end, end == 6)


def test_harder_narrows_the_target_but_never_in_a_standard_test():
    def band_after(level, presses):
        table = table_for(level)
        table.tick({}, [Command("harder")] * presses)
        table.until_trying()
        return np.ptp(table.hud.gauges[0].band)

    assert band_after(closing(), 5) < 0.6 * band_after(closing(), 0)
    assert band_after(edited("tac"), 5) == band_after(edited("tac"), 0)


def test_a_level_leaves_out_what_is_not_calibrated_and_says_so():
    table = table_for(edited("match"), {"open", "close"})
    assert "Wrist in, Wrist back" in table.hud.panel.lines[-1]
    table.to_the_end()
    assert {repetition.movement for repetition in table.records[:-1]} == {"open", "close"}


@pytest.mark.parametrize(
    ("level", "options", "named"),
    [
        ("melody", {"movements": {"open", "close"}}, "Index finger"),
        ("together", {"player": Player(can_combine=lambda _movement: False)}, "Close + Palm down"),
        (
            "tac",
            {"player": Player(Phantom({"close": 0.3, "wrist_flexion": 0.3, "wrist_extension": 0.3}))},
            "range",
        ),
        ("follow", {}, "label column"),
    ],
)
def test_a_level_that_cannot_be_played_says_why(level, options, named):
    table = table_for(edited(level), **options)
    table.tick({})
    assert named in table.activity.problem
    assert table.hud.panel.lines == (table.activity.problem,)
    assert table.records[0].ending == "unplayable"


def test_neither_targets_nor_the_drawn_hand_go_past_an_allowed_range():
    level = closing(movements=["wrist_flexion"], amounts=[1.0])
    table = started(level, player=Player(Phantom({"wrist_flexion": 0.4})))
    table.hold({"wrist_flexion": 1.0}, 0.8)
    angles = [limb.pose[JOINT_INDEX["wrist_flex"]] for limb in table.activity.scene().limbs]
    assert angles == pytest.approx([0.4 * 65] * 2, abs=0.1)


def test_a_measured_wrist_keeps_within_its_range_even_when_it_is_not_in_play():
    measured = replace(intent_of(0.0, {}), pose=pose_of({"wrist_extension": 1.0, "pronation": 1.0}))
    drawn = Phantom({"wrist_extension": 0.5}).limited(measured).pose
    assert drawn == pytest.approx(pose_of({"wrist_extension": 0.5, "pronation": 1.0}))


def test_the_limb_starts_as_it_is_felt_and_eases_to_neutral():
    player = Player(Phantom(felt_posture={"close": 0.8}, ease_s=20))
    table = table_for(closing(repetitions=9), player=player, appearance=Appearance(length=0.5))
    for seconds, closed, length in [(0, 0.8, 0.5), (10, 0.4, 0.75), (15, 0.0, 1.0)]:
        table.press("start")
        table.hold({}, seconds)
        scene = table.activity.scene()
        assert scene.limbs[0].pose == pytest.approx(pose_of({"close": closed}), abs=0.6)
        assert scene.appearance.length == pytest.approx(length, abs=0.01)


def test_a_clenched_phantom_can_still_be_opened():
    pip = JOINT_INDEX["index_pip"]
    assert Phantom(felt_posture={"close": 1.0}).as_felt(pose_of({"open": 1.0}))[pip] < 10


@pytest.mark.parametrize(
    ("statuses", "effort", "kind"),
    [
        ([CAMERA], "intact", "camera"),
        ([Status("keys", "ok")], "intact", "keys"),
        ([CAMERA, EMG], "missing", "emg"),
    ],
)
def test_a_camera_on_the_other_hand_is_never_effort_from_the_missing_side(statuses, effort, kind):
    table = table_for(closing())
    table.statuses = statuses
    table.to_the_end()
    *repetitions, result = table.records
    assert {(each.effort, each.trial.measured.kind) for each in repetitions} == {(effort, kind)}
    assert result.missing_side_s == pytest.approx(2.0 if effort == "missing" else 0.0, abs=0.11)


def test_each_repetition_is_scored_and_hinted_and_can_become_the_baseline():
    def play(player):
        table = table_for(closing(repetitions=6), player=player)
        for pace in np.linspace(0.8, 1.2, 6):
            table.until_trying()
            for share in np.linspace(0, 1, round(20 * pace)):
                table.tick({"close": 0.7 * (3 * share**2 - 2 * share**3)})
            table.hold(CLOSED, 1)
            assert table.hud.instruction == "Relax" and table.hud.hint
        table.to_the_end()
        return table

    first = play(Player())
    assert "a built-in model" in first.hud.panel.footer and "virtual hand" in first.hud.panel.footer
    trials = [repetition.trial for repetition in first.records[:-1]]
    assert trials[0].angles_deg[-1] == pytest.approx(pose_of(CLOSED))
    second = play(Player(references=prepare_references(baseline=trials)))
    assert "your own baseline" in second.hud.panel.footer
    assert list(second.activity.result.quality) == ["baseline"]
