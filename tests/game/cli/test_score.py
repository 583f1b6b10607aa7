import csv
from dataclasses import replace

import pytest

from game.scoring.trial_files import write_trials
from tests.game.scoring.movers import group, reach


@pytest.fixture
def score(tmp_path, mirrorhand):
    def run(trials, reference, *options, fails=False):
        write_trials(trials, tmp_path / "trials.csv")
        write_trials(reference, tmp_path / "reference.csv")
        words = ["score", "trials.csv", "--reference", "reference.csv", "-o", "scores.csv", *options]
        done = mirrorhand(*words, fails=fails)
        if fails:
            return done.stderr
        with (tmp_path / "scores.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return run


def test_every_trial_gets_a_row_whose_score_owes_nothing_to_the_others(score, tmp_path):
    sound, brief = reach(100, 0, task="Reach"), reach(100, 2)
    brief = replace(brief, time_s=brief.time_s[:1], angles_deg=brief.angles_deg[:1])
    trials = [sound, reach(100, 1, lean_deg=30.0), brief, reach(100, 3, task="wave")]
    rows = score(trials, group(range(8)), "--plot", "clusters.png")
    assert list(rows[0])[:4] == ["person", "task", "trial", "score"]
    assert float(rows[1]["score"]) < 5 < float(rows[0]["score"])
    assert rows[1]["joint"] == "trunk_flexion"
    assert rows[2]["score"] == rows[3]["score"] == ""
    assert "too few samples" in rows[2]["sentence"]
    assert "no task called wave" in rows[3]["sentence"]
    assert (tmp_path / "clusters.png").read_bytes().startswith(b"\x89PNG")
    assert score([sound], group(range(8))) == rows[:1]


def test_one_persons_trials_are_a_baseline_for_them_and_too_few_for_anyone_else(score):
    baseline = group([1], trials=8)
    assert "own baseline" in score([reach(1, 20)], baseline)[0]["sentence"]
    assert "too few people" in score([reach(2)], baseline, fails=True)


def test_the_scores_never_overwrite_the_trials(score):
    assert "would be lost" in score([reach()], group(range(5)), "-o", "trials.csv", fails=True)
