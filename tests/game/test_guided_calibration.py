from dataclasses import replace

import numpy as np
import pytest

from game.activity import Tick
from game.guided_calibration import GuidedCalibration
from game.play.loop import run_hurried
from game.signal_findings import findings
from intent.calibration.signal_check import SignalCheck
from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.errors import UserError
from intent.learning.model import Model, Section
from intent.messages import Command, Status
from tests.simulated import MOVEMENTS, simulated_model

SECTION = Section("m", ("rest", "open", "close"), {}, {}, SignalCheck(("open", "close")))


class Notebook:
    """A trainer that only keeps what it is told."""

    model = Model({"emg": SECTION})
    cues = kept = refusal = None

    def begin_calibration(self, manner):
        pass

    def learn(self, cues):
        if self.refusal:
            raise UserError(self.refusal)
        self.cues = cues
        return self.model

    def end_calibration(self, keep):
        self.kept = keep


class Sitting:
    def __init__(self):
        self.trainer, self.now_s = Notebook(), 0.0
        self.calibration = GuidedCalibration(self.trainer, ("open", "close"))

    def wait(self, seconds, *commands, signal="ok"):
        for _ in range(round(seconds * 20)):
            self.now_s += 0.05
            self.calibration.update(Tick(self.now_s, (), [Status("emg", signal, levels=(0.5,))], commands))
            commands = ()
        return self.calibration.scene()

    def seconds_labelled(self, label, start_s=0.0, end_s=np.inf):
        return (self.trainer.cues.at(np.arange(start_s, min(end_s, self.now_s), 0.01)) == label).sum() / 100


def test_a_calibration_on_the_simulated_arm_makes_every_movement_playable():
    with Engine(Setup(("sim",), will_calibrate=True)) as engine:
        assert engine.movements == set()
        calibration = GuidedCalibration(engine, ("open", "close", "close+pronation"))
        run_hurried(calibration, engine)
        assert engine.movements == {"open", "close", "pronation"}
    assert set(calibration.model.sections["emg"].check.working) == {"open", "close", "close+pronation"}


def test_a_refresh_takes_ten_seconds_and_keeps_every_movement():
    with Engine(Setup(("sim",), simulated_model())) as engine:
        calibration = GuidedCalibration(engine, MOVEMENTS, refresh=True)
        assert "about 10 seconds" in " ".join(calibration.scene().hud.panel.lines)
        run_hurried(calibration, engine)
        assert calibration.model is not None
        assert engine.movements == set(MOVEMENTS)


def test_the_hand_shows_the_movement_with_a_countdown_and_muscle_bars():
    scene = Sitting().wait(4.5, Command("switch"))
    assert (scene.hud.instruction, scene.hud.ring_text, scene.hud.muscles) == ("Open your hand", "2", (0.5,))
    assert scene.limbs[0].pose[6] == pytest.approx(0, abs=1)


def test_a_movement_cut_short_by_a_lost_signal_is_asked_again_and_not_learnt_from():
    sitting = Sitting()
    sitting.wait(4, Command("choose"))
    sitting.wait(5, signal="lost")
    assert sitting.wait(60).hud.panel.title == "Signal check"
    assert sitting.seconds_labelled("open", end_s=9) == 0
    assert sitting.seconds_labelled("open") == pytest.approx(9, abs=0.3)


def test_redoing_one_movement_replaces_only_that_movement():
    sitting = Sitting()
    sitting.wait(45, Command("choose"))
    assert sitting.wait(1, Command("choose", 1)).hud.panel.options == ("Open", "Close", "Back")
    sitting.wait(30, Command("choose", 1))
    assert sitting.seconds_labelled("close", end_s=45) == 0
    assert sitting.seconds_labelled("close") == pytest.approx(9, abs=0.3)
    assert sitting.seconds_labelled("open", end_s=45) == pytest.approx(9, abs=0.3)
    sitting.wait(1, Command("choose"))
    assert sitting.calibration.finished
    assert sitting.trainer.kept


def test_stopping_hides_the_limb_and_leaving_keeps_nothing():
    sitting = Sitting()
    sitting.wait(4, Command("choose"))
    assert sitting.wait(1, Command("stop")).limbs == ()
    sitting.wait(1, Command("choose", 1))
    assert (sitting.calibration.finished, sitting.calibration.model, sitting.trainer.kept) == (
        True,
        None,
        False,
    )


def test_a_calibration_that_cannot_be_learnt_says_why():
    sitting = Sitting()
    sitting.trainer.refusal = "Every channel is flat."
    assert sitting.wait(45, Command("choose")).hud.panel.lines == ("Every channel is flat.",)


def test_the_signal_check_is_in_plain_words():
    check = SignalCheck(("open",), (("close", "open"),), (), {"ch2": "dead", "ch5": "dead"}, 0.8)
    assert findings(Model({"emg": replace(SECTION, check=check)})) == [
        "These work well together: Open.",
        "No signal from sensor ch2, ch5. Check its contact and cable.",
        "Close and Open are confused with each other.",
        "On repetitions kept aside, it was right 80% of the time.",
    ]
