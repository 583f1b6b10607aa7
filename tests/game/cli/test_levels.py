import json


def test_levels_lists_the_built_in_ones_as_json(mirrorhand):
    levels = json.loads(mirrorhand("levels", "--json").stdout)["levels"]
    assert ("match", "match", 2) in [(level["name"], level["exercise"], level["stage"]) for level in levels]


def test_a_level_can_be_printed_edited_and_checked_and_every_bad_file_is_named(mirrorhand, tmp_path):
    copy = mirrorhand("levels", "egg", "--toml").stdout
    (tmp_path / "good.toml").write_text(copy, encoding="utf-8")
    (tmp_path / "bad.toml").write_text(copy.replace("hold_s = 2.5", "hold_s = -1"), encoding="utf-8")
    assert "Lift the egg" in mirrorhand("levels", "good.toml").stdout
    first, second = mirrorhand("levels", "good.toml", "bad.toml", "gone.toml", fails=True).stderr.splitlines()
    assert first.startswith("bad.toml: hold_s should be")
    assert second.startswith("gone.toml cannot be read")
