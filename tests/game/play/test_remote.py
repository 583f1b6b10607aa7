"""A stream under another program's orders, on the simulated arm and a made-up clock."""

import pytest

from game.play.loop import run_hurried
from game.play.remote import Remote
from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated
from intent.messages import Command, Prompt

MOVEMENTS = ("open", "close")


@pytest.fixture(scope="module")
def setup():
    return Setup(("sim",), calibrate_simulated(Setup(("sim",)), MOVEMENTS))


class Orders:
    """Gives each command at its time, quits at the end, and keeps what came back."""

    def __init__(self, end_s, orders):
        self._orders = [*orders, (end_s, "quit")]
        self._now_s = 0.0
        self.events, self.intents, self.prompts, self.refusals, self.models = [], [], [], [], []

    def commands(self):
        due = [Command(*order[1:]) for order in self._orders if order[0] <= self._now_s]
        del self._orders[: len(due)]
        return due

    def watch(self, tick, effects, activity):
        self._now_s = tick.now_s
        self.events += effects.events if not activity.finished else ()
        self.intents += tick.intents
        self.prompts.append(activity.prompt)

    @property
    def kinds(self):
        return [event.kind for event in self.events]

    def movements(self, after_s=0.0):
        return {intent.movement for intent in self.intents if intent.time_s > after_s}


def streamed(setup, end_s, *orders, simulated=True, to_calibrate=MOVEMENTS):
    seen = Orders(end_s, orders)
    with Engine(setup) as engine:
        listeners = {"on_refusal": seen.refusals.append, "on_calibrated": seen.models.append}
        run_hurried(
            Remote(engine, simulated=simulated, to_calibrate=to_calibrate, **listeners), engine, [seen]
        )
    return seen


def test_left_alone_the_simulated_arm_goes_round_its_movements(setup):
    assert streamed(setup, 13).movements(after_s=6.5) == {"rest", "open", "close"}


def test_an_idle_patient_is_asked_for_nothing_and_is_not_taken_to_be_resting(setup):
    assert all(prompt == Prompt() for prompt in streamed(setup, 4, simulated=False).prompts)


def test_a_chosen_level_is_played_to_its_score_and_the_stream_goes_on(setup):
    seen = streamed(setup, 70, (0, "level", "Match"))
    assert seen.kinds[:4] == ["level", "target", "repetition", "score"]
    assert (seen.events[-1].kind, seen.events[-1].name) == ("score", "level")
    assert seen.events[-1].value > 50
    assert seen.movements(after_s=seen.events[-1].time_s) >= {"open", "close"}


def test_a_repeated_pause_stays_a_pause(setup):
    seen = streamed(
        setup, 9, (0, "level", "Open Close"), (0.2, "pause"), (0.3, "pause"), (5, "start"), (5.1, "start")
    )
    assert seen.kinds[:4] == ["level", "pause", "resume", "target"]
    assert seen.events[2].time_s > 5


@pytest.mark.parametrize("order", [("start",), ("level", "match"), ("calibrate",), ("begin_trial", "close")])
def test_a_stop_ends_anything_and_nothing_happens_until_a_start(setup, order):
    seen = streamed(setup, 10, (0, *order), (1.5, "stop"), (9, "start"))
    assert seen.kinds[-2:] == ["stop", "resume"]
    assert {intent.movement for intent in seen.intents if 4 < intent.time_s < 9} == {"rest"}


def test_a_calibration_is_prompted_by_events_and_then_moves_the_hand():
    seen = streamed(Setup(("sim",), will_calibrate=True), 48, (0, "calibrate"))
    prompts = [event.name for event in seen.events if event.kind == "prompt"]
    assert prompts == ["rest", "open", "rest", "close"] * 3 + ["rest"]
    assert (seen.events[-1].kind, seen.events[-1].number) == ("calibrated", 2)
    assert set(seen.models[0].labels) == {"rest", "open", "close"}
    assert seen.movements(after_s=40) == {"rest", "open", "close"}


def test_unitys_own_trials_are_scored_and_one_with_no_movement_scores_nothing(setup):
    orders = [
        (0, "begin_trial", "fist"),
        (2, "end_trial", 1),
        (6, "begin_trial", "apple"),
        (8, "end_trial", 0),
    ]
    events = streamed(setup, 9, *orders).events
    assert [(each.kind, each.name, each.number) for each in events] == [
        ("repetition", "fist", 1), ("score", "quality", 1),
        ("repetition", "apple", 2), ("score", "quality", 2),
    ]  # fmt: skip
    assert [events[0].value, events[2].value, events[3].value] == [1, 0, 0]
    assert events[1].value > 30


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (("level", "nothing"), "no built-in level"),
        (("level", "follow"), "recording"),
        (("calibrate",), "cannot be calibrated"),
        (("end_trial", 1), "No trial"),
    ],
)
def test_an_order_that_cannot_be_obeyed_is_refused_and_the_stream_goes_on(setup, order, reason):
    seen = streamed(setup, 3, (0, *order), to_calibrate=())
    assert [(event.kind, event.name) for event in seen.events] == [("refused", order[0])]
    assert reason in seen.refusals[0]
    assert "open" in seen.movements()
