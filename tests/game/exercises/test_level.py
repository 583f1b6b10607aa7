import tomllib

import pytest

from game.exercises.kinds import NAMES
from game.exercises.level import builtin_levels, exercise_named, level_from_fields, level_to_toml, load_level
from game.exercises.settings_files import LARGEST_FILE_BYTES
from game.words import catalogue
from intent.errors import UserError

GOOD = 'exercise = "match"\nmovements = ["open", "close"]\n'


def saved(tmp_path, content, name="níveau un.toml"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_the_built_in_levels_cover_every_stage_and_exercise_and_an_above_elbow_track():
    levels = builtin_levels()
    assert len(levels) >= 24
    assert {level.stage for level in levels} == set(range(6))
    assert {level.exercise for level in levels} == set(NAMES)
    assert {level.stage for level in levels if level.track == "above_elbow"} == set(range(6))
    assert all(level.about and level.title == catalogue()[f"level.{level.name}"] for level in levels)


def test_every_level_survives_being_written_out_and_read_back():
    for level in builtin_levels():
        assert level_from_fields(tomllib.loads(level_to_toml(level)), "copy") == level


@pytest.mark.parametrize("exercise", NAMES)
def test_every_field_says_enough_to_build_a_form_from(exercise):
    for name, field in exercise_named(exercise).level_model.model_json_schema()["properties"].items():
        assert field["title"] and field["description"], name
        if field.get("type") in ("number", "integer"):
            assert field["minimum"] <= field["default"] <= field["maximum"], name


def test_a_level_typed_in_a_persons_own_way_means_the_same(tmp_path):
    typed = '\ufeffExercise = "Match"\r\rMovements\xa0= [" Hand Open", "FIST"]\r\nrepetitions = "3"\r\n'
    assert load_level(saved(tmp_path, typed)) == load_level(saved(tmp_path, GOOD))
    assert load_level(saved(tmp_path, GOOD)).title == "níveau un"


def test_a_level_can_change_a_few_fields_of_a_built_in_one(tmp_path):
    level = load_level(saved(tmp_path, 'based_on = "egg"\nhold_s = 4\n', "maria.toml"))
    assert (level.name, level.exercise, level.hold_s, level.movements) == ("maria", "fragile", 4, ("close",))
    assert (level.public_name, load_level("egg").public_name) == ("fragile", "egg")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "'exercise' is missing"),
        ('exercise = "mach"', "Did you mean match?"),
        ("exercise = [1]", "no exercise"),
        ('exercise = "match"', "'movements' is missing"),
        ('exercise = "match"\nmovements = "open"', "movements should be a list"),
        ('exercise = "match"\nmovements = []', "movements should have at least 1"),
        ('exercise = "match"\nmovements = ["open", "clsoe"]', "item 2: there is no movement 'clsoe'"),
        ('exercise = "match"\nmovements = ["open+close"]', "at the same time"),
        ('exercise = "match"\nmovements = ["rest"]', "rest is not a movement"),
        (GOOD + "hold = 2", "no field 'hold'. Did you mean hold_s?"),
        (GOOD + "hold_s = 200", "hold_s should be less than or equal to 10, not 200"),
        (GOOD + "hold_s = nan", "hold_s should be a finite number"),
        (GOOD + "hold_s = 1,5", "line 3"),
        (GOOD + "repetitions = 2.5", "repetitions should be"),
        (GOOD + "difficulty_lowest = 8\ndifficulty_highest = 2", "difficulty_lowest is above"),
        ('based_on = "tac"\ndifficulty_start = 2', "no field 'difficulty_start'"),
        ('based_on = "tac"\nmovements = ["close"]', "Add open"),
        ('based_on = "tac"\ntolerance_deg = 20\ndistance_deg = 15', "tolerance_deg must be less"),
        ('based_on = "tac"\nmovements = ["radial", "ulnar"]', "distance_deg is further"),
        ('based_on = "pour"\nmovements = ["pinch"]', "needs close"),
        ('based_on = "../levels/match"', "no built-in level '../levels/match'"),
        (b"\xff\xfe\x00", "not UTF-8"),
        pytest.param("a = " + "[" * 50_000, "nested too deeply", id="deep"),
        pytest.param("#" * (LARGEST_FILE_BYTES + 1), "larger than 256 kB", id="large"),
    ],
)
def test_a_bad_level_gets_one_line_that_names_the_file_and_the_cause(tmp_path, content, words):
    with pytest.raises(UserError) as error:
        load_level(saved(tmp_path, content))
    assert "níveau un.toml" in str(error.value)
    assert words in str(error.value)
    assert "\n" not in str(error.value)


def test_a_built_in_level_can_be_named_in_any_case_and_with_spaces(tmp_path):
    assert load_level("Motion Test").name == "motion-test"
    assert load_level(saved(tmp_path, 'based_on = "First_Boat"')).exercise == "steering"


def test_a_misspelt_name_offers_the_nearest_level():
    with pytest.raises(UserError, match="Did you mean river"):
        load_level("rivre")
