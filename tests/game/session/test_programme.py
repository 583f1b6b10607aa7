import re
from dataclasses import replace

import pytest
import tomli_w

from game.exercises.kinds import NAMES
from game.exercises.level import builtin_levels, exercise_named, load_level
from game.exercises.results import DifficultyReached
from game.places import shipped
from game.session.programme import Profile, Programme, load_programme
from game.session.stages import starter_levels, suggest_stage
from intent.errors import UserError
from tests.game.exercises.playing import edited, table_for

PROFILE = '[profile]\npseudonym = "Heron"\nside = "Left"\n'
TOPPED = DifficultyReached(9, 10, True, 0, 0)
MIDDLING = DifficultyReached(3, 6, False, 0, 0)
STRUGGLED = DifficultyReached(1, 1, False, 10, 4)
HALF = DifficultyReached(1, 1, False, 10, 5)


def written(tmp_path, content):
    path = tmp_path / "week 1.toml"
    path.write_text(content, encoding="utf-8")
    return path


def result_of(name, reached):
    return replace(table_for(edited(name)).activity.result, difficulty=reached)


def test_a_programme_names_levels_changes_them_or_finds_their_files_beside_it(tmp_path):
    (tmp_path / "own.toml").write_text('exercise = "match"\nmovements = ["pinch"]')
    levels = 'Levels = ["imagine-wrist", { based_on = "egg", difficulty_highest = 5 }, "own.toml"]\n'
    programme = load_programme(written(tmp_path, levels + PROFILE + "ranges = { fist = 0.6 }"))
    assert [level.name for level in programme.levels] == ["imagine-wrist", "egg", "own"]
    assert programme.levels[1].difficulty_highest == 5
    assert programme.movements == ("close", "pinch")
    assert programme.profile.ranges == {"close": 0.6}
    (tmp_path / "own.toml").unlink()
    assert load_programme(written(tmp_path, tomli_w.dumps(programme.model_dump()))) == programme
    assert Programme.model_validate_json(programme.model_dump_json()) == programme


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('levels = ["match"]', "'profile' is missing"),
        ('levels = ["mach"]\n' + PROFILE, "Did you mean match?"),
        ('levels = ["follow"]\n' + PROFILE, "is for watching a recording"),
        ("levels = [3]\n" + PROFILE, "levels, item 1"),
        ('levels = [{ based_on = "egg", hold_s = 99 }]\n' + PROFILE, "levels, item 1: hold_s should be"),
        ('levels = ["match"]\nminutes = 600\n' + PROFILE, "minutes should be"),
        ('levels = ["match"]\n' + PROFILE + "minutes = 20", "no field 'profile, minutes'"),
        ('levels = ["match"]\n' + PROFILE + "ranges = { clsoe = 0.5 }", "no movement 'clsoe'"),
        ('levels = ["match"]\n' + PROFILE + 'language = "xx"', "no words in 'xx'"),
    ],
)
def test_a_bad_programme_names_the_file_and_the_field(tmp_path, content, words):
    with pytest.raises(UserError, match=r"week 1\.toml") as error:
        load_programme(written(tmp_path, content))
    assert words in str(error.value)


def test_a_level_starts_as_hard_as_it_last_ended(tmp_path):
    programme = load_programme(written(tmp_path, 'levels = ["match", "egg", "tac"]\n' + PROFILE))
    later = programme.continued_from([result_of("match", TOPPED), result_of("match", MIDDLING)])
    assert [level.difficulty_start for level in later.levels[:2]] == [6, 3]


@pytest.mark.parametrize(
    ("history", "suggested"),
    [
        ([], None),
        ([TOPPED], None),
        ([TOPPED, TOPPED], 3),
        ([TOPPED, MIDDLING, TOPPED], 3),
        ([TOPPED, TOPPED, STRUGGLED], None),
        ([STRUGGLED], None),
        ([STRUGGLED, STRUGGLED], 1),
        ([STRUGGLED, MIDDLING, STRUGGLED], None),
        ([HALF, HALF], None),
    ],
)
def test_two_sessions_at_the_top_suggest_the_next_stage_and_two_poor_ones_the_last(history, suggested):
    sessions = [
        [result_of("match", reached), result_of("egg", TOPPED), result_of("tac", None)] for reached in history
    ]
    suggestion = suggest_stage(2, sessions)
    assert (suggestion and suggestion.stage) == suggested


def test_no_stage_is_suggested_past_either_end_or_from_one_session():
    assert suggest_stage(5, [[result_of("pour", TOPPED)]] * 2) is None
    assert suggest_stage(0, [[result_of("left-right", STRUGGLED)]] * 2) is None
    assert suggest_stage(2, [[result_of("match", TOPPED)] * 2]) is None


@pytest.mark.parametrize("above_elbow", [False, True])
@pytest.mark.parametrize("stage", range(6))
def test_each_first_programme_reaches_its_stage_with_a_level_that_adapts(stage, above_elbow):
    levels = [load_level(name) for name in starter_levels(stage, above_elbow)]
    assert max(level.stage for level in levels) == stage
    assert any(level.stage == stage and hasattr(level, "difficulty_start") for level in levels)


def test_the_manual_names_every_field_and_level_and_its_examples_work(tmp_path):
    manual = (shipped("levels").parent / "docs/levels.md").read_text(encoding="utf-8")
    models = [Programme, Profile, *(exercise_named(name).level_model for name in NAMES)]
    names = {field for model in models for field in model.model_fields} - {"profile"}
    names |= {level.name for level in builtin_levels()}
    assert {name for name in names if f"`{name}`" not in manual} == set()
    level, changed, programme = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "gentle-wrist.toml").write_text(level, encoding="utf-8")
    assert load_level(written(tmp_path, changed)).hold_s == 4
    assert load_programme(written(tmp_path, programme)).levels[-1].title == "Gentle wrist"
