"""The signal check, and calibrations that are odd or impossible."""

from dataclasses import replace

import numpy as np
import pytest

from intent.calibration.cues import Labels
from intent.emg import learner
from intent.emg.decoder import EmgDecoder
from intent.errors import UserError
from intent.sources.source import Samples
from tests.intent.emg.forearm import FOUR, MUSCLES, Forearm, by_step, rounds, share


@pytest.mark.parametrize("kind", ["pattern", "envelope", "synergy"])
def test_a_good_calibration_has_nothing_to_report(calibrated, kind):
    _, section = calibrated(kind)
    check = section.check
    assert (check.working, check.confused, check.weak, check.channels) == (FOUR, (), (), {})
    assert check.accuracy > 0.95
    assert set(section.errors) == set(FOUR)
    assert max(section.errors.values()) < 0.15


@pytest.mark.parametrize("dead", [0.0, np.nan])
def test_dead_clipped_and_noisy_channels_are_named_and_the_rest_carry_on(dead):
    def spoilt(samples):
        samples.values[:, 1] = dead
        samples.values[:, 4] = samples.values[:, 4].clip(-60, 60)
        samples.values[:, 6] += np.random.default_rng(len(samples.time_s)).normal(0, 70, len(samples.time_s))
        return samples

    arm = Forearm()
    samples, labels = arm.perform(rounds())
    section = arm.learn(spoilt(samples), labels)
    assert section.check.channels == {"ch2": "dead", "ch5": "clipped", "ch7": "noisy"}
    steps = rounds(count=1)
    readings = EmgDecoder(section, arm.rate_hz).push(spoilt(replace(arm, seed=1).perform(steps)[0]))
    assert min(share(own, step[0]) for step, own in zip(steps, by_step(readings, steps), strict=True)) > 0.9


def test_twins_are_confused_an_absent_movement_is_weak_and_the_others_work():
    check = Forearm(muscles=MUSCLES | {"pinch": MUSCLES["close"]}).calibrate((*FOUR, "pinch", "point")).check
    assert check.confused == (("close", "pinch"),)
    assert check.weak == ("point",)
    assert set(check.working) in (set(FOUR), {*FOUR[1:], "pinch"})


def test_noise_alone_gives_no_working_movement():
    assert Forearm(muscles={}).calibrate().check.working == ()


def test_one_repetition_is_enough_but_claims_no_accuracy():
    arm = Forearm()
    section = arm.learn(*arm.perform(rounds(count=1)))
    assert section.check.accuracy is None
    assert replace(arm, seed=1).share_right(section, rounds(count=1)) == 1


@pytest.mark.parametrize("rest", ["No Motion", "0"])
def test_rest_is_found_under_another_name(rest):
    arm = Forearm()
    samples, labels = arm.perform(rounds()[1:])
    section = arm.learn(
        samples, replace(labels, labels=np.where(labels.labels == "rest", rest, labels.labels))
    )
    assert section.labels == (rest, *FOUR)


@pytest.mark.parametrize("envelope", [False, True])
def test_with_no_rest_recorded_the_hand_still_relaxes(envelope):
    arm = Forearm(envelope=envelope)
    section = arm.learn(*arm.perform(rounds()[1::2]))
    assert replace(arm, seed=1).share_right(section, rounds(count=1)) > 0.95


def test_unlabelled_time_and_faulty_samples_are_not_learnt_from():
    arm = Forearm()
    samples, labels = arm.perform([("open", 20.0), *rounds()])
    samples.values[5000:5100] = np.nan
    section = arm.learn(samples, replace(labels, labels=np.array(["", *labels.labels[1:]])))
    assert section.check.working == FOUR
    assert section.check.accuracy > 0.95


def flat(samples, labels):
    return replace(samples, values=samples.values * 0), labels


def too_many(samples, labels):
    return samples, Labels(np.arange(80) / 2, np.arange(80).astype(str))


def a_flicker(samples, labels):
    return samples, Labels(
        np.append(labels.time_s, [41.0, 41.1]), np.append(labels.labels, ["pinch", "rest"])
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (flat, "arm.csv gave no muscle signal"),
        (too_many, "80 different cues"),
        (a_flicker, "too little sound signal for 'pinch'"),
        (
            lambda samples, labels: (Samples(samples.time_s[:50], samples.values[:50]), labels),
            "too little signal",
        ),
        (lambda samples, labels: (samples, replace(labels, time_s=labels.time_s + 900)), "same clock"),
        (lambda samples, labels: (samples, Labels(np.zeros(1), np.array(["rest"]))), "holds only rest"),
        (lambda samples, labels: (samples, Labels(np.zeros(1), np.array(["close"]))), "only 'close'"),
    ],
)
def test_what_cannot_be_learnt_is_refused_with_its_cause(spoil, message):
    arm = Forearm()
    with pytest.raises(UserError, match=message):
        arm.learn(*spoil(*arm.perform(rounds())))


def test_an_endless_recording_is_refused_as_it_comes(monkeypatch):
    monkeypatch.setattr(learner, "MOST_VALUES", 8 * 200 * 120)
    arm = Forearm()
    with pytest.raises(UserError, match="at most 2 minutes"):
        arm.learn(*arm.perform([("rest", 121.0)]))


@pytest.mark.parametrize("envelope", [False, True])
def test_muscle_bars_work_before_anything_is_learnt(envelope):
    arm = Forearm(envelope=envelope, mains_hz=0 if envelope else 50)
    pupil = learner.EmgLearner(arm.source(), None)
    assert pupil.status().levels == ()
    samples, _ = arm.perform([("rest", 2.0), ("wrist_flexion", 2.0), ("rest", 1.0)])
    seen = []
    for part in zip(np.split(samples.time_s, 50), np.split(samples.values, 50), strict=True):
        pupil.push(Samples(*part))
        seen.append(pupil.status().levels)
    assert max(seen[15] + seen[-1]) < 0.2
    assert seen[38][2] > 0.5
    assert seen[38][6] < 0.2
