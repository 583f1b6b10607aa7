import numpy as np
import pytest

from intent.hand.spellings import movement_named


@pytest.mark.parametrize(
    ("label", "movement"),
    [
        ("Hand Close", "close"),
        ("fist", "close"),
        ("No Motion", "rest"),
        ("index", "index_flexion"),
        ("WRIST-FLEXION", "wrist_flexion"),
        ("pinky extension", "little_extension"),
        ("Pronate + Hand Close", "close+pronation"),
        ("wiggle", None),
        ("close+wiggle", None),
        ("", None),
    ],
)
def test_labels_are_understood_as_people_spell_them(label, movement):
    assert movement_named(label) == movement


def test_every_label_in_the_public_recordings_has_a_pose(shared):
    labels = set()
    for folder in (shared / "data" / "emg").iterdir():
        for path in sorted(folder.glob("*.npz"))[:1]:
            with np.load(path) as data:
                labels |= set(data["classes"].tolist())
    assert len(labels) > 20
    assert [label for label in labels if movement_named(label) is None] == []
