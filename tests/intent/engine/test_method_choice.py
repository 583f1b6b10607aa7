"""`--method` with several inputs."""

import pytest

from intent.engine.engine import Engine
from intent.engine.kinds import Options
from intent.engine.link import Setup
from intent.engine.method_choice import options_for
from intent.engine.offline import with_simulation_calibrated
from intent.errors import UserError

ALL = ("emg:lsl", "tags:0", "camera:1")


def methods(asked):
    return [options_for([text], Setup(ALL, options=Options(method=asked))).method for text in ALL]


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        (None, [None, None, None]),
        ("Synergy", ["synergy", None, None]),
        ("rff", [None, "rff", None]),
        ("landmarks", [None, None, "landmarks"]),
        ("emg:direct", ["direct", None, None]),
        ("Camera:Direct", [None, None, "direct"]),
    ],
)
def test_a_method_goes_only_to_the_input_that_it_is_for(asked, given):
    assert methods(asked) == given


def test_a_name_that_two_inputs_share_is_refused_with_both_ways_to_write_it():
    with pytest.raises(UserError, match="camera:direct or emg:direct"):
        methods("direct")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [("ridge", "EMG has no method called 'ridge'"), ("tags:ridge", "not among the inputs")],
)
def test_a_method_for_none_of_the_inputs_is_refused(asked, cause):
    with pytest.raises(UserError, match=cause):
        with_simulation_calibrated(Setup(("emg:sim",), options=Options(method=asked)), ("open", "close"))


def test_one_calibration_gives_one_input_the_method_and_the_other_its_default():
    setup = Setup(("emg:sim", "tags:sim"), options=Options(method="direct"))
    with Engine(with_simulation_calibrated(setup, ("open", "close"))) as engine:
        learnt = {kind: section.method for kind, section in engine.model.sections.items()}
    assert learnt == {"emg": "direct", "tags": "skin"}
