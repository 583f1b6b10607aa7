"""A few people from the public sets; benchmarks/emg_accuracy.py measures them all."""

import json

import numpy as np
import pytest

from intent.calibration.cues import Labels
from intent.emg.decoder import EmgDecoder
from intent.sources.source import Samples
from tests.intent.emg.forearm import Forearm, write_csv


def excerpt(path, wanted):
    person = dict(np.load(path))
    kept = wanted(person)
    time_s = np.arange(kept.sum()) / person["fs"]
    values = person["emg"][kept] * float(person["scale"])
    return Samples(time_s, values), Labels(time_s, person["classes"][person["label"][kept]])


def share_right(section, samples, labels):
    readings = EmgDecoder(section, 200.0).push(samples)
    time_s = np.array([reading.time_s for reading in readings])
    settled = labels.at(time_s) == labels.at(time_s - 0.4)
    return np.mean((np.array([reading.label for reading in readings]) == labels.at(time_s))[settled])


@pytest.mark.parametrize("person", ["s01", "s04", "s07"])
def test_a_myo_that_was_really_turned_still_obeys(shared, person):
    path = shared / f"data/emg/myo_shift/{person}.npz"
    section = Forearm().learn(*excerpt(path, lambda data: data["session"] == 0))
    assert share_right(section, *excerpt(path, lambda data: data["session"] > 0)) > 0.85


def test_a_real_recording_completes_its_own_prompts_and_not_swapped_ones(shared, mirrorhand, tmp_path):
    path = shared / "data/emg/biopatrec_grips/s02.npz"
    write_csv(tmp_path / "train.csv", *excerpt(path, lambda data: data["rep"] < 2))
    mirrorhand("calibrate", "emg:train.csv", "-o", "arm.model")
    samples, labels = excerpt(path, lambda data: data["rep"] == 2)
    movements = [name for name in labels.names if name != "rest"]
    other = dict(zip(movements, np.roll(movements, 3), strict=True))
    swapped = Labels(labels.time_s, np.array([other.get(label, label) for label in labels.labels]))
    completed = []
    for prompts in (labels, swapped):
        write_csv(tmp_path / "test.csv", samples, prompts)
        done = mirrorhand(
            "play", "follow", "--input", "emg:test.csv", "--model", "arm.model", "--headless", "--json"
        )
        result = json.loads(done.stdout)
        completed.append(result["completed"] / result["trials"])
    assert completed[0] >= 0.8
    assert completed[1] <= 0.2
