from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.cluster import KMeans

from game.scoring.comparison import compare_groups
from game.scoring.distance_from_chance import distances_from_chance, p_above_threshold
from game.scoring.group_features import six_features
from game.scoring.permutation_test import adjusted, arrangements, energy_test
from game.scoring.two_means import two_means
from intent.errors import UserError
from tests.game.scoring.movers import group


def test_the_six_features_of_a_sine_wave():
    time_s = np.linspace(0, 2, 2001)
    found = six_features(time_s, -40 + 10 * np.sin(2 * np.pi * time_s)[:, None])[0]
    assert found == pytest.approx([-30, 20, 80, -40, 20 * np.pi, 4], rel=0.005)


def test_clusters_are_as_tight_as_scikit_learns():
    sets = np.random.default_rng(0).normal(size=(40, 24, 6))
    ours = [
        sum(((points[side] - points[side].mean(axis=0)) ** 2).sum() for side in (second, ~second))
        for points, second in zip(sets, two_means(sets, np.random.default_rng(0)), strict=True)
    ]
    theirs = [KMeans(2, n_init=5, random_state=0).fit(points).inertia_ for points in sets]
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.01)


def test_distance_from_chance_is_the_accuracy_beyond_half():
    values = np.array([-1.0] * 6 + [-9.0] * 5 + [-1.0])
    second = np.arange(12) >= 6
    distances = distances_from_chance(values[:, None, None], np.arange(12).astype(str), second)
    assert distances == pytest.approx(np.full((1, 10), 100 * 11 / 12 - 50))


@pytest.mark.parametrize("draws", [[50] * 10, [25, 25, 30, 40, 20, 45, 30, 30, 10, 50], list(range(10))])
def test_the_threshold_test_is_the_rank_sum_test(draws):
    expected = stats.mannwhitneyu(draws, [25] * 10, alternative="greater", method="asymptotic").pvalue
    assert p_above_threshold(np.array(draws, dtype=float)) == pytest.approx(expected)


@pytest.mark.parametrize(("counts", "kind"), [((0, 4, 5), "independent"), ((7, 0, 0), "samples")])
def test_the_permutation_test_agrees_with_scipy(counts, kind):
    random = np.random.default_rng(3)
    first, second = random.normal(size=counts[0] + counts[1]), random.normal(1, size=counts[0] + counts[2])
    expected = stats.permutation_test(
        (first, second), stats.energy_distance, permutation_type=kind, alternative="greater"
    ).pvalue
    assert energy_test(np.r_[first, second][:, None], arrangements(*counts))[0] == pytest.approx(expected)


def test_adjusted_p_values_are_benjamini_hochbergs():
    p_values = np.array([0.01, 0.04, 0.03, 0.9, 0.002])
    assert adjusted(np.r_[p_values, np.nan])[:5] == pytest.approx(stats.false_discovery_control(p_values))


@pytest.mark.parametrize("method", ["permutation", "paper"])
def test_only_the_joint_that_differs_is_flagged(method):
    cells = compare_groups(group(range(12)), group(range(20, 26), lean_deg=25.0), method)
    assert [cell.joint for cell in cells if cell.flagged] == ["trunk_flexion"]
    assert cells[0].distance_from_chance > 45


def test_many_trials_of_few_people_do_not_raise_false_alarms():
    flags = [
        cell.flagged
        for first in range(0, 250, 10)
        for cell in compare_groups(group(range(first, first + 5), 4), group(range(first + 5, first + 10), 4))
    ]
    assert np.mean(flags) < 0.11


def test_the_same_people_measured_twice_are_compared_with_themselves():
    cells = compare_groups(group(range(7)), group(range(7), lean_deg=6.0))
    assert [cell.flagged for cell in cells] == [True, False, False, False]
    assert cells[0].p_value == 2 / 2**7


def test_a_constant_joint_or_a_task_of_one_group_is_listed_as_untested():
    others = [replace(t, angles_deg=t.angles_deg * [1, 1, 1, 0]) for t in group(range(10, 15))]
    cells = compare_groups(group(range(5)) + group(range(5), task="wave"), others)
    assert [bool(cell.note) for cell in cells] == [False] * 3 + [True] * 5
    assert not any(cell.flagged for cell in cells[3:])


def test_too_few_people_for_any_p_value_to_be_small_are_refused():
    with pytest.raises(
        UserError, match=r"too few people to compare: 3 against 3.*4 against 3, or 5 against 2"
    ):
        compare_groups(group(range(3), trials=10), group(range(3, 6), trials=10))
    for first, second in ((4, 3), (5, 2)):
        assert not compare_groups(group(range(first)), group(range(10, 10 + second)))[0].note
