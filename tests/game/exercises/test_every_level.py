"""One contract for all the built-in levels."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from game.exercises.course import Player
from game.exercises.level import builtin_levels, exercise_named
from game.exercises.phantom import Phantom
from game.exercises.preview import preview_scene
from game.exercises.run import LevelRun
from game.play.loop import run_hurried
from game.render.headless import HeadlessView
from game.scene import Hud
from intent.decoding import Reading
from intent.engine.engine import Engine
from intent.engine.link import Setup
from intent.engine.offline import calibrate_simulated
from intent.hand.movements import pose_of
from intent.simulation.person import SINGLE_MOVEMENTS
from tests.game.exercises.playing import EVERY_MOVEMENT, table_for

LEVELS = builtin_levels()
PLAYED = [level for level in LEVELS if not exercise_named(level.exercise).from_recording]
MOVING = [level for level in PLAYED if exercise_named(level.exercise).needs_sensor]
SIZE = (320, 180)


def each_of(levels):
    return pytest.mark.parametrize("level", levels, ids=lambda level: level.name)


def shortened(level, trials):
    return level.model_copy(update={"repetitions": -(-trials // len(level.movements))})


@cache
def simulated_arm(movements):
    return Setup(("sim",), calibrate_simulated(Setup(("sim",)), sorted(movements)))


@each_of(PLAYED)
def test_the_simulated_arm_scores_well_through_the_real_decoder(level):
    with Engine(simulated_arm(frozenset(level.movements))) as engine:
        run = LevelRun(shortened(level, 4), engine.movements)
        run_hurried(run, engine)
    assert (run.result.ending, run.result.left_out) == ("finished", ())
    assert run.result.trials == run.result.planned
    assert run.result.score >= 70


@each_of({level.exercise: level for level in MOVING}.values())
def test_a_hand_measured_as_joint_angles_plays_it_too(level, monkeypatch):
    """As a camera, a glove or a replay gives it: poses alone, with each joint some degrees off."""
    random = np.random.default_rng(0)
    off_deg = random.normal(0, 5, 24)
    with Engine(Setup(("keys",))) as engine:

        def measure(now_s):
            efforts = dict(zip(SINGLE_MOVEMENTS, engine.person.effort(np.array([now_s]))[0], strict=True))
            pose = pose_of(efforts) + off_deg + random.normal(0, 1, 24)
            return [Reading(now_s, "ok", pose=pose, weights=np.ones(24))]

        monkeypatch.setattr(engine.inputs[0].source, "read", measure)
        run = LevelRun(shortened(level, 2), engine.movements)
        run_hurried(run, engine)
    assert run.result.completed == run.result.planned


@each_of(MOVING)
def test_a_resting_hand_scores_poorly_even_at_the_easiest(level):
    easiest = {"difficulty_start": 1} if "difficulty_start" in type(level).model_fields else {}
    table = table_for(shortened(level, 1).model_copy(update=easiest))
    table.to_the_end(lambda _asked: {})
    assert table.activity.result.trials > 0
    assert table.activity.result.completed == 0
    assert table.activity.result.score <= 5


@each_of(PLAYED)
def test_every_frame_can_be_drawn_and_a_limited_range_is_enough(level):
    table = table_for(shortened(level, 1), player=Player(Phantom(dict.fromkeys(EVERY_MOVEMENT, 0.85))))
    framings = set()

    def hand(asked):
        scene = table.activity.scene()
        framings.add(scene.framing)
        assert scene.hud.instruction or scene.hud.panel
        assert all(min(prop.size_m) > 0 for prop in scene.props)
        assert all(0 <= gauge.value <= 1 for gauge in scene.hud.gauges)
        assert max(asked.values(), default=0) <= 0.85
        return asked

    table.to_the_end(hand)
    assert len(framings) == 1
    assert table.activity.result.completed == table.activity.result.planned


@pytest.fixture(scope="module")
def picture():
    view = HeadlessView(SIZE)

    def take(scene):
        view.draw(scene)
        return view.image().astype(int)

    yield take
    view.close()


def where_different(first, second):
    return np.abs(first - second).max(axis=-1) > 40


@each_of(LEVELS)
def test_the_picture_shows_the_limb_and_the_props_clear_of_the_words_and_the_edges(level, picture):
    scene = preview_scene(level)
    bare = replace(scene, hud=Hud())
    without_words = picture(bare)
    words = where_different(picture(scene), without_words)
    limb = where_different(without_words, picture(replace(bare, limbs=())))
    assert 0.03 < words.mean() < 0.35
    assert (limb & ~words).mean() > 0.015
    if scene.props:
        props = where_different(without_words, picture(replace(bare, props=())))
        assert props.mean() > 0.003
        assert (props & words).sum() < 0.1 * props.sum()
        assert not (props[[0, -1]].any() or props[:, [0, -1]].any())
