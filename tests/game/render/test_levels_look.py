from dataclasses import replace

import pytest

from game.exercises.level import builtin_levels
from game.exercises.preview import preview_scene
from game.scene import Hud


def first_of_each_kind():
    """Levels that differ only in their movements and settings share a picture."""
    kinds = {}
    for level in builtin_levels():
        scene = replace(preview_scene(level), hud=Hud())
        kind = (level.exercise, scene.framing, frozenset(prop.shape for prop in scene.props))
        kinds.setdefault(kind, (level.name, scene))
    return dict(kinds.values())


SCENES = first_of_each_kind()


@pytest.mark.parametrize("name", SCENES)
def test_each_kind_of_scene_looks_as_it_should(picture_of, looks_like, name):
    looks_like(picture_of(SCENES[name]), f"level-{name}")
