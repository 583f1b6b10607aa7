import math
from contextlib import closing

import pytest

from intent.engine.engine import Engine
from intent.engine.kinds import Options
from intent.engine.link import Setup
from intent.errors import UserError
from intent.hand.joints import JOINT_INDEX
from intent.sources.replay import Replay

DECODED = """time_s,movement,confidence,signal,rest,Hand Close,index_pip,wrist_flex
10.0,rest,0.9,ok,1,0,18,0
10.1,Hand Close,0.8,ok,0,0.5,60,
10.2,Hand Close,0.7,degraded,0,1,100,5
"""
PIP, WRIST = JOINT_INDEX["index_pip"], JOINT_INDEX["wrist_flex"]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "séance 1.csv").write_text(text, encoding="utf-8")
        return tmp_path / "séance 1.csv"

    return save


def test_a_decoded_file_plays_at_its_own_pace_as_the_intents_that_it_holds(saved):
    with Engine(Setup((f"replay:{saved(DECODED)}",))) as engine:
        assert engine.start_s == 10.0
        rest, closing_hand = engine.step(10.15)
        assert not engine.finished
        [doubtful] = engine.step(10.25)
        assert engine.finished
    assert (rest.movement, closing_hand.movement, doubtful.signal) == ("rest", "close", "degraded")
    assert (closing_hand.confidence, closing_hand.activations) == (0.8, {"close": 0.5})
    assert (closing_hand.pose[PIP], closing_hand.weights[PIP], closing_hand.weights[WRIST]) == (60, 1, 0)


def test_a_loop_never_ends_and_its_time_keeps_rising(saved):
    with Engine(Setup((f"replay:{saved(DECODED)}",), options=Options(loop=True))) as engine:
        intents = engine.step(10.7)
        assert not engine.finished
    assert [each.time_s for each in intents[:7]] == pytest.approx(
        [10, 10.1, 10.2, 10.22, 10.32, 10.42, 10.44]
    )


def test_a_spreadsheets_copy_gives_the_same_readings(saved):
    def read(text):
        with closing(Replay(saved(text))) as replay:
            return [(r.time_s, r.signal, r.confidence, r.pose.tolist()) for r in replay.read(math.inf)]

    assert read("My arm\n\n" + DECODED.upper().replace(",", ";").replace(".", ",")) == read(DECODED)


def test_a_long_file_is_read_whole_in_bounded_batches(saved):
    rows = "".join(f"{row / 100},{row % 90}\n" for row in range(120_000))
    sizes = []
    with closing(Replay(saved(f"time_s,index_pip\n{rows}"))) as replay:
        while not replay.finished:
            sizes.append(len(replay.read(math.inf)))
    assert sum(sizes) == 120_000
    assert max(sizes) < 10_000


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("time_s,ch1,ch2\n0,1,2\n", "no joint angles or movements"),
        ("file,index_pip\na.jpg,20\n", "no time_s column"),
        ("time_s,index_pip\n1,20\n0.5,20\n", "line 3.*earlier than a row above"),
        ("time_s,index_pip\n1,20\n,20\n", "line 3.*not a time"),
        ("time_s,index_pip\n1,20\n2,20\n3,2o\n", "line 4.*not a number"),
        ("time_s,signal,index_pip\n1,fine,20\n", "not ok, degraded or lost"),
    ],
)
def test_a_file_that_is_no_decoded_file_says_why(saved, text, complaint):
    with pytest.raises(UserError, match=complaint):
        Replay(saved(text))
