"""EMG through the commands, as a user types them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from intent.engine.kinds import Options
from intent.engine.kinds.emg import KIND
from intent.errors import UserError
from intent.learning.model import Model
from intent.learning.model_file import save_model
from tests.intent.emg.forearm import FINGERS, FOUR, MUSCLES, Forearm, rounds, wiggle, write_csv

PNG = b"\x89PNG"


def test_evaluate_gives_figures_by_repetition_and_three_pictures(mirrorhand, tmp_path):
    odd = "costs $5 or $\\frac"
    arm = Forearm(muscles=MUSCLES | {odd: MUSCLES["close"]})
    write_csv(tmp_path / "día 1.csv", *arm.perform(rounds((*FOUR[:3], odd)), late_s=0.5))
    figures = json.loads(mirrorhand("evaluate", "emg:día 1.csv", "--method", "Synergy", "--json").stdout)
    assert list(figures["accuracy_by_repetition"]) == ["1", "2", "3"]
    assert figures["accuracy_of_each"]["open"] > 0.95
    assert figures["confused"] == [["close", odd]]
    assert np.sum(figures["confusion"], axis=1) == pytest.approx(1)
    assert figures["after_onset"]["still_resting"][0] > 0.5
    assert figures["after_onset"]["still_resting"][6] == 0
    for name in ("confusion", "after-onset", "synergies"):
        assert (tmp_path / "evaluation" / f"{name}.png").read_bytes().startswith(PNG)


def test_evaluate_never_scores_what_it_learnt_from(tmp_path):
    path = write_csv(tmp_path / "noise.csv", *Forearm(muscles={}).perform(rounds()))
    assert KIND.evaluate([str(path)], None, Options(), None)["accuracy"] < 0.35
    assert list(tmp_path.iterdir()) == [path]


def test_evaluate_averages_several_recordings(tmp_path):
    arms = {"good.csv": Forearm(), "noise.csv": Forearm(muscles={})}
    paths = [str(write_csv(tmp_path / name, *arm.perform(rounds()))) for name, arm in arms.items()]
    assert KIND.evaluate(paths, None, Options(), None)["accuracy"] == pytest.approx((1 + 0.2) / 2, abs=0.08)


def test_evaluate_scores_continuous_cues(tmp_path):
    samples, cues = wiggle(Forearm(4, muscles=FINGERS), 50)
    figures = KIND.evaluate([str(write_csv(tmp_path / "arm.csv", samples))], cues, Options(), tmp_path)
    assert min(figures["r2_of_each"].values()) > 0.7
    assert (tmp_path / "traces.png").read_bytes().startswith(PNG)


def test_evaluate_needs_labels_and_two_repetitions(tmp_path):
    samples, labels = Forearm().perform(rounds(count=1))
    for given, message in [(None, "has no labels"), (labels, "made only once")]:
        with pytest.raises(UserError, match=message):
            KIND.evaluate([str(write_csv(tmp_path / "arm.csv", samples, given))], None, Options(), None)


def test_synergies_of_two_weeks_are_compared_in_words_json_and_a_picture(mirrorhand, calibrated, tmp_path):
    arm, section = calibrated("synergy")
    save_model(Model({"emg": section}), tmp_path / "first.model")
    save_model(
        Model({"emg": replace(arm, seed=1, turn=0.25).calibrate(method="synergy")}), tmp_path / "now.model"
    )
    figures = json.loads(
        mirrorhand("synergies", "first.model", "now.model", "-o", "both.png", "--json").stdout
    )
    assert (figures["turn"], figures["mirrored"]) == (2, False)
    assert figures["similarity"] > 0.97
    assert (tmp_path / "both.png").read_bytes().startswith(PNG)
    assert "first.model: 4 synergies account for" in mirrorhand("synergies", "first.model").stdout


def test_synergies_says_how_to_get_some(mirrorhand, calibrated, tmp_path):
    save_model(Model({"emg": calibrated("pattern")[1]}), tmp_path / "arm.model")
    assert "--method synergy" in mirrorhand("synergies", "arm.model", fails=True).stderr


@pytest.mark.parametrize(
    ("arm", "method", "message"),
    [
        (Forearm(channels=6), None, "arm.csv has 6 EMG channels, but left.model was calibrated on 8"),
        (Forearm(rate_hz=500), None, "500 Hz, but left.model was calibrated at 200 Hz"),
        (Forearm(), "synergy", "calibrate again with --method synergy"),
        (Forearm(), "magic", "no method called 'magic'"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(calibrated, arm, method, message):
    model = Model({"emg": calibrated("pattern")[1]}, name="left.model")
    with pytest.raises(UserError, match=message):
        KIND.decoder(arm.source(), model, Options(method=method))


@pytest.mark.parametrize("kind", ["pattern", "synergy"])
@pytest.mark.parametrize("rate_hz", [193.0, 208.0])
def test_a_device_that_runs_a_little_fast_or_slow_still_obeys(calibrated, kind, rate_hz):
    arm, section = calibrated(kind)
    later = replace(arm, seed=1, rate_hz=rate_hz)
    KIND.decoder(later.source(), Model({"emg": section}), Options())
    assert later.share_right(section, rounds(count=1)) > 0.97


def test_the_default_method_loads_no_heavy_library(mirrorhand, tmp_path):
    write_csv(tmp_path / "arm.csv", *Forearm().perform(rounds()))
    done = mirrorhand("calibrate", "emg:arm.csv", "-o", "arm.model", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "intent.emg.calibration" in done.stderr
    assert not [name for name in ("scipy", "sklearn", "matplotlib") if name in done.stderr]
