"""Models saved by each version of the format, on the simulated arm. Later versions must decode with them."""

from pathlib import Path

import pytest

from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.learning.model_file import load_model
from intent.messages import Prompt

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("name", ["emg-pattern", "emg-synergy", "emg-proportional", "tags-skin"])
def test_a_model_of_version_one_still_moves_the_hand(name):
    model = load_model(FIXTURES / "version-1" / f"{name}.model")
    with Engine(Setup((f"{name.partition('-')[0]}:sim",), model)) as engine:
        resting = [intent for step in range(1, 40) for intent in engine.step(step / 40)]
        engine.prompt(Prompt({"close": 1.0}))
        closing = [intent for step in range(40, 120) for intent in engine.step(step / 40)]
    assert (resting[-1].movement, closing[-1].movement) == ("rest", "close")
    assert closing[-1].activations["close"] == pytest.approx(1.0, abs=0.15)
