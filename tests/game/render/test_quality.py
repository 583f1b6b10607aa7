from itertools import pairwise

from game.render.quality import BEST, LADDER, Governor


def played(governor, cost_s, frames):
    """Return the rung of each frame on a computer that takes `cost_s[rung]` to draw."""
    rungs = []
    for _ in range(frames):
        rungs.append(LADDER.index(governor.quality))
        governor.record(cost_s[rungs[-1]])
    return rungs


def test_a_slow_computer_is_brought_to_30_frames_a_second_within_a_second_or_two():
    cost_s = (0.12, 0.06, 0.045, 0.025, 0.02)
    rungs = played(Governor(software=True), cost_s, 600)
    assert set(rungs[30:]) == {3}


def test_a_graphics_card_keeps_full_quality_through_a_lone_slow_frame():
    governor = Governor(software=False)
    for drawing_s in [0.003] * 20 + [0.9] + [0.003] * 20:
        governor.record(drawing_s)
        assert governor.quality == BEST


def test_quality_comes_back_when_the_computer_is_free_again():
    governor = Governor(software=True)
    played(governor, (0.1,) * 5, 100)
    assert played(governor, (0.01,) * 5, 600)[-1] == 1


def test_the_picture_does_not_keep_changing_between_two_qualities():
    ten_minutes = played(Governor(software=False), (0.04, 0.01, 0.01, 0.01, 0.01), 36_000)
    assert sum(first != second for first, second in pairwise(ten_minutes)) <= 12
