from dataclasses import replace

import numpy as np
import pytest

from game.scoring.judging import judge
from game.scoring.reference import build_reference
from tests.game.scoring.movers import ARM, group, reach


@pytest.fixture(scope="module")
def reference():
    return build_reference(group(range(15)), "clinic")


def without(trial, *joints):
    kept = [place for place, joint in enumerate(ARM) if joint not in joints]
    return replace(trial, joints=tuple(ARM[place] for place in kept), angles_deg=trial.angles_deg[:, kept])


def test_about_one_sound_stranger_in_twenty_is_called_unusual():
    scores = []
    for first in range(0, 200, 10):
        reference = build_reference(group(range(first, first + 10), trials=2), "clinic")
        scores += [judge(reach(1000 + first * 2 + person), reference).score for person in range(20)]
    assert 0.005 < np.mean(np.array(scores) < 5) < 0.08
    assert np.median(scores) == pytest.approx(50, abs=10)


@pytest.mark.parametrize(
    ("fault", "aspect", "hint", "joint"),
    [
        ({"elbow": 0.3}, "range", "further", "elbow_flexion"),
        ({"lean_deg": 30.0}, "compensation", "keep_still", "trunk_flexion"),
        ({"slowness": 3.0}, "speed", "faster", None),
        ({"slowness": 0.3}, "speed", "slower", None),
        ({"tremor_deg": 6.0}, "steadiness", "steadier", None),
    ],
)
def test_each_fault_lowers_its_own_sub_score_and_is_named(reference, fault, aspect, hint, joint):
    quality = judge(reach(100, **fault), reference)
    assert quality.score < judge(reach(100), reference).score
    assert quality.sub_scores[aspect] < 5
    assert quality.hint == hint
    if joint:
        assert quality.joint == joint
        assert joint.replace("_", " ") in quality.sentence


def test_poor_trials_still_rank(reference):
    scores = [judge(reach(100, size=size), reference).score for size in (0.5, 0.3, 0.1, 0.05)]
    assert scores == sorted(set(scores), reverse=True)


def test_compensation_is_judged_only_where_trunk_or_shoulder_were_measured():
    def lower_arm(trial):
        return without(trial, "trunk_flexion", "shoulder_flexion")

    reference = build_reference([lower_arm(trial) for trial in group(range(6))], "clinic")
    assert set(judge(lower_arm(reach(100)), reference).sub_scores) == {
        "range",
        "smoothness",
        "speed",
        "steadiness",
    }


def test_a_missing_minor_joint_is_left_out_and_a_missing_main_one_is_a_poor_signal(reference):
    minor = judge(without(reach(100), "wrist_flexion"), reference)
    assert minor.score > 5
    assert "Left out: wrist_flexion" in minor.sentence
    main = judge(without(reach(100), "shoulder_flexion"), reference)
    assert (main.score, main.hint) == (None, "signal")
    assert "shoulder_flexion" in main.sentence


def test_a_stuck_sensor_is_a_poor_signal_not_a_stiff_joint(reference):
    trial = reach(100)
    trial.angles_deg[:, 1] = 12.0
    assert judge(trial, reference).score is None


@pytest.mark.parametrize("noise_deg", [0.5, 1.0, 2.0, 5.0, 20.0])
def test_noise_is_never_called_a_poor_movement(reference, noise_deg):
    scores = [judge(reach(person, noise_deg=noise_deg), reference).score for person in range(100, 130)]
    clean = [judge(reach(person), reference).score for person in range(100, 130)]
    changes = [noisy - score for noisy, score in zip(scores, clean, strict=True) if noisy is not None]
    assert bool(changes) == (noise_deg < 2)
    assert sum(changes) / len(scores) > -8


def test_the_order_of_columns_and_the_rate_do_not_matter(reference):
    trial = reach(100, rate_hz=200.0)
    turned = replace(
        trial, joints=ARM[::-1], angles_deg=trial.angles_deg[::8, ::-1], time_s=trial.time_s[::8]
    )
    assert judge(turned, reference).score == pytest.approx(judge(trial, reference).score, abs=4)


def test_two_ways_of_doing_a_task_are_two_clusters_and_halfway_is_neither():
    reference = build_reference(group(range(6)) + group(range(6, 12), elbow=-1.0), "clinic")
    assert len(reference.clusters.centres) == 2
    assert min(judge(reach(100, elbow=way), reference).score for way in (1.0, -1.0)) > 5
    assert judge(reach(100, elbow=0.1), reference).score < 5


def test_a_person_in_the_reference_is_not_judged_against_themselves():
    odd = group([100], trials=6, lean_deg=30.0)
    reference = build_reference(group(range(8)) + odd, "clinic")
    assert judge(odd[0], reference).score < judge(replace(odd[0], person="twin"), reference).score
