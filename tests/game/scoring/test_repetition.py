import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.scoring.repetition import judge_repetition, prepare_references
from game.scoring.trial import Measurement
from game.scoring.trial_files import read_trials, write_trials
from tests.game.scoring.movers import EMG, grip

BASELINE = [grip(trial) for trial in range(8)]
REFERENCES = prepare_references(baseline=BASELINE)
CLINIC = [replace(grip(trial), person=f"P{trial}") for trial in range(20, 30)]


def test_with_no_reference_the_built_in_model_is_used_and_named():
    smooth, halting = (judge_repetition(grip(steps=steps), prepare_references()) for steps in (1, 4))
    assert (smooth.reference, smooth.hint, halting.hint) == ("model", "good", "smoother")
    assert smooth.score > 90 > 60 > halting.score
    assert "built-in model" in smooth.sentence


def test_a_score_from_emg_says_that_it_is_about_the_virtual_hand_and_one_from_a_camera_does_not():
    from_emg = judge_repetition(grip(50), REFERENCES)
    from_camera = judge_repetition(grip(50, measured=Measurement("camera", 30.0)), REFERENCES)
    assert from_emg.virtual and "virtual hand" in from_emg.sentence
    assert not from_camera.virtual and "virtual" not in from_camera.sentence


@pytest.mark.parametrize("change", [{"kind": "tags"}, {"filter": "lda"}, {"rate_hz": 60.0}])
def test_a_reference_from_another_input_is_never_used(change):
    assert judge_repetition(grip(measured=replace(EMG, **change)), REFERENCES).reference == "model"


def test_the_first_source_with_enough_trials_is_the_reference():
    def used(**sources):
        return judge_repetition(grip(50), prepare_references(**sources)).reference

    assert used(baseline=BASELINE, intact=BASELINE, clinic=CLINIC) == "baseline"
    assert used(baseline=BASELINE[:4], intact=BASELINE, clinic=CLINIC) == "intact"
    assert used(clinic=CLINIC) == "clinic"


def test_a_patients_usual_repetitions_are_rarely_unusual_beside_their_baseline():
    scores = []
    for first in range(0, 400, 20):
        references = prepare_references(baseline=[grip(first + trial) for trial in range(8)])
        scores += [judge_repetition(grip(first + trial), references).score for trial in range(8, 20)]
    assert np.mean(np.array(scores) < 5) < 0.08
    assert np.median(scores) == pytest.approx(50, abs=12)


@pytest.mark.parametrize("amount", [0.0, 0.4])
def test_a_small_grip_is_asked_to_take_the_fingers_further(amount):
    quality = judge_repetition(grip(50, amount=amount), REFERENCES)
    assert quality.score < 5
    assert (quality.hint, quality.body_part) == ("further", "fingers")


@pytest.mark.parametrize("references", [{}, REFERENCES])
def test_a_lost_signal_is_not_scored(references):
    trial = grip(50)
    trial.angles_deg[8:22] = np.nan
    quality = judge_repetition(trial, references)
    assert (quality.score, quality.hint) == (None, "signal")


def test_a_saved_baseline_gives_the_same_scores(tmp_path):
    write_trials(BASELINE, tmp_path / "baseline.csv")
    again = prepare_references(baseline=read_trials(tmp_path / "baseline.csv"))
    assert judge_repetition(grip(50), again) == judge_repetition(grip(50), REFERENCES)


@given(
    steps_s=st.lists(st.sampled_from([0.05] * 20 + [0.0, -0.05, 1e6]), max_size=60),
    size_deg=st.sampled_from([0.0, 0.01, 3.0, 500.0]),
    lost=st.sampled_from([0.0, 0.1, 1.0]),
)
def test_any_stream_gives_a_score_in_range_or_none(steps_s, size_deg, lost):
    random = np.random.default_rng(0)
    angles = size_deg * random.normal(size=(len(steps_s), 24)).cumsum(axis=0)
    angles[random.random(angles.shape) < lost] = np.nan
    trial = replace(grip(), time_s=np.cumsum(steps_s), angles_deg=angles)
    for references in ({}, REFERENCES, prepare_references(baseline=[trial] * 6)):
        score = judge_repetition(trial, references).score
        assert score is None or 0 <= score <= 100


def test_scoring_in_the_game_loads_no_slow_library():
    code = "import sys, game.scoring.repetition; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"scipy", "sklearn", "matplotlib", "pyarrow"} & set(loaded.split())
