import shutil

import pytest

from game import words
from game.exercises.kinds import NAMES
from game.exercises.level import load_level
from game.scoring.quality import HINTS
from intent.advice import ADVICE
from intent.errors import UserError
from intent.hand.movements import MOVEMENTS
from tests.game.exercises.playing import edited


@pytest.fixture
def translate(tmp_path, monkeypatch):
    def to_spanish(content):
        shutil.copytree(words.shipped("assets") / "words", tmp_path / "words")
        (tmp_path / "words/es").mkdir()
        (tmp_path / "words/es/all.toml").write_text(content, encoding="utf-8")
        monkeypatch.setattr(words, "shipped", lambda _folder: tmp_path)
        monkeypatch.setenv("MIRRORHAND_LANGUAGE", "es")

    yield to_spanish
    words.catalogue.cache_clear()


def test_every_movement_exercise_hint_and_piece_of_advice_has_words():
    keys = [f"movement.{movement}.{part}" for movement in MOVEMENTS for part in ("name", "do")]
    keys += [f"{name}.how" for name in NAMES] + [f"hint.{hint}" for hint in HINTS]
    assert {*keys, *(f"advice.{key}" for key in ADVICE)} <= words.catalogue().keys()


def test_combined_and_unnamed_movements_read_as_sentences():
    assert words.movement_instruction("close+pronation") == "Close your hand and turn your palm down"
    assert words.movement_instruction("{wave}") == "Make the movement “{wave}”"
    assert words.movement_name("Hand Open+wave") == "Open + wave"


def test_a_translation_is_used_where_it_has_words_but_never_over_a_therapists_title(translate):
    translate('play.counter = "{number} de {count}"\nlevel.egg = "El huevo"')
    assert words.text("play.counter", number=1, count=2) == "1 de 2"
    assert words.text("play.relax") == "Relax"
    assert load_level("egg").shown_title == "El huevo"
    assert edited("egg", title="Breakfast").shown_title == "Breakfast"


@pytest.mark.parametrize("phrase", ["{numero} de {count}", "{number de"])
def test_a_translation_with_a_wrong_blank_is_refused_before_play(translate, phrase):
    translate(f'play.counter = "{phrase}"')
    with pytest.raises(UserError, match=r"play\.counter must keep"):
        words.text("play.relax")
