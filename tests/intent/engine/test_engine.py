import time

import numpy as np
import pytest

from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.engine.process import EngineProcess
from intent.errors import UserError
from intent.messages import Control, Prompt
from tests.simulated import simulated_model, write_recording


def steps(engine, start_s, end_s, step_s=0.025):
    return [intent for now_s in np.arange(start_s, end_s, step_s) for intent in engine.step(float(now_s))]


def test_the_simulated_arm_follows_a_prompt_after_a_reaction_time():
    with Engine(Setup(("sim",), simulated_model())) as engine:
        assert {intent.movement for intent in steps(engine, 0, 1)} == {"rest"}
        engine.prompt(Prompt({"close": 0.6}))
        intents = steps(engine, 1, 5)
    assert 1.2 < next(intent.time_s for intent in intents if intent.movement == "close") < 1.7
    assert np.mean([intent.posture["close"] for intent in intents[-40:]]) == pytest.approx(0.6, abs=0.08)


def test_the_simulated_arm_reaches_a_target_under_velocity_control():
    with Engine(Setup(("sim",), simulated_model())) as engine:
        engine.set_control(Control("velocity"))
        engine.prompt(Prompt({"wrist_extension": 0.6}))
        assert steps(engine, 0, 8)[-1].posture["wrist_extension"] == pytest.approx(0.6, abs=0.08)


@pytest.mark.parametrize("source", ["sim", "keys"])
def test_keys_steer_the_hand_whatever_is_prompted(source):
    with Engine(Setup((source,), simulated_model())) as engine:
        engine.prompt(Prompt({"close": 1.0}))
        engine.steer({"open": 0.9})
        assert steps(engine, 0, 2)[-1].movement == "open"


def test_a_classifier_combines_only_what_it_was_calibrated_on():
    with Engine(Setup(("sim",), simulated_model())) as engine:
        assert not engine.can_combine("close+wrist_flexion")
    with Engine(Setup(("keys",))) as engine:
        assert engine.can_combine("close+wrist_flexion")


def test_a_recording_gives_the_same_intents_however_it_is_stepped(tmp_path):
    setup = Setup(
        (f"emg:{write_recording(tmp_path / 'arm.csv', ('close',), 1, start_s=500)}",), simulated_model()
    )
    runs = []
    for step_s in (0.007, 0.2):
        with Engine(setup) as engine:
            assert engine.start_s == 500
            runs.append([(i.time_s, i.movement, *i.pose) for i in steps(engine, 500, 509.2, step_s)])
            assert engine.finished
    assert runs[0] == runs[1]
    assert "close" in {row[1] for row in runs[0]}


def test_the_engine_runs_in_its_own_process_in_real_time():
    with EngineProcess(Setup(("sim",), simulated_model())) as engine:
        assert engine.movements == {"open", "close", "wrist_flexion", "wrist_extension"}
        engine.begin(time.perf_counter())
        engine.prompt(Prompt({"close": 1.0}))
        deadline_s, seen = time.monotonic() + 60, set()
        while "close" not in seen and time.monotonic() < deadline_s:
            seen |= {intent.movement for intent in engine.step(0.0)}
            time.sleep(0.02)
        assert "close" in seen
        assert [status.kind for status in engine.statuses()] == ["emg"]


def test_a_refusal_in_the_engines_process_reaches_the_user(tmp_path):
    with (
        EngineProcess(Setup((f"emg:{tmp_path / 'gone.csv'}",), simulated_model())) as engine,
        pytest.raises(UserError, match=r"gone\.csv"),
    ):
        engine.step(0.0)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [(("sim", "emg:sim"), "one input of each kind"), (("emg",), "where"), (("arm.csv",), "no kind of input")],
)
def test_inputs_that_cannot_work_are_named(inputs, words):
    with pytest.raises(UserError, match=words):
        Engine(Setup(inputs))
