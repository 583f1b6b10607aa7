"""EMG, tags and a teacher together, on the simulated arm."""

import numpy as np
import pytest

from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.engine.offline import calibrate_recordings
from intent.errors import UserError
from intent.hand.joints import JOINTS
from intent.hand.movements import pose_of
from intent.messages import Prompt
from intent.simulation.emg import SimulatedEmg
from intent.simulation.person import SINGLE_MOVEMENTS, SimulatedPerson
from intent.tables.writing import write_table
from tests.simulated import simulated_model

BOTH = ("emg:sim", "tags:sim")
FINGERS = ("index_flexion", "little_flexion")


def test_one_calibration_trains_both_inputs_and_the_hand_outlives_either():
    model = simulated_model(BOTH, ("open", "close"))
    assert set(model.sections) == {"emg", "tags"}
    for failing in (0, 1):
        with Engine(Setup(BOTH, model)) as engine:
            engine.prompt(Prompt({"close": 0.7}))
            intents = []
            for step in range(1, 160):
                if step == 80:
                    engine.inputs[failing].source.read = lambda _until_s: []
                intents += engine.step(step / 40)
            lost = [status.kind for status in engine.statuses() if status.signal == "lost"]
        held = [intent for intent in intents if intent.time_s > 1.5]
        assert lost == [("emg", "tags")[failing]]
        assert {(intent.signal, intent.movement) for intent in held} == {("ok", "close")}
        assert np.abs(np.diff([intent.pose for intent in held], axis=0)).max() < 5


def write_free_movement(folder, seconds, speeds_hz, bending=1.0):
    """The stump's EMG, and the intact hand's angles on a clock that starts elsewhere."""
    person, runs, efforts = SimulatedPerson(), [], []
    source = SimulatedEmg(person)
    frames_s = np.arange(0, seconds, 0.05)
    for now_s in frames_s:
        amounts = np.maximum(np.sin(2 * np.pi * np.array(speeds_hz) * now_s), 0)
        person.hear(Prompt(dict(zip(FINGERS, amounts, strict=True))), now_s)
        runs += source.read(now_s)
        efforts.append(
            person.effort(np.array([now_s]))[0, [SINGLE_MOVEMENTS.index(name) for name in FINGERS]]
        )
    values = np.vstack([run.values for run in runs]).round(1)
    write_table(
        folder / "arm.csv",
        {"time_s": np.arange(len(values)) / 1000, **dict(zip(source.channels, values.T, strict=True))},
    )
    poses = np.array([pose_of(dict(zip(FINGERS, bending * effort, strict=True))) for effort in efforts])
    write_table(folder / "hand.csv", {"time_s": frames_s + 900, **dict(zip(JOINTS, poses.T, strict=True))})
    return Setup((f"emg:{folder / 'arm.csv'}", f"replay:{folder / 'hand.csv'}")), frames_s, np.array(efforts)


def test_the_intact_hand_teaches_single_fingers_with_no_cues(tmp_path):
    model = calibrate_recordings(write_free_movement(tmp_path, 60, (0.21, 0.13))[0])
    assert model.sections["emg"].labels == FINGERS

    later, frames_s, truth = write_free_movement(tmp_path, 20, (0.15, 0.27))
    with Engine(Setup(later.inputs[:1], model)) as engine:
        decoded = [intents[-1].activations if (intents := engine.step(now_s)) else {} for now_s in frames_s]
    guess = np.array([[efforts.get(finger, 0.0) for finger in FINGERS] for efforts in decoded])
    assert (1 - ((guess - truth) ** 2).mean(axis=0) / truth.var(axis=0)).min() > 0.75


def test_a_teacher_that_never_bends_a_finger_is_told_so(tmp_path):
    with pytest.raises(UserError, match="no finger bend"):
        calibrate_recordings(write_free_movement(tmp_path, 15, (0.21, 0.13), bending=0.0)[0])
