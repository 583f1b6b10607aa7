"""One person's calibration: a section for each kind of input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from numpy.typing import NDArray

from intent.calibration.signal_check import SignalCheck
from intent.errors import UserError
from intent.hand.spellings import movement_named


@dataclass(frozen=True)
class Section:
    """What one decoder family learnt, as plain arrays and JSON values."""

    method: str
    labels: tuple[str, ...]
    """The labels or cue columns that the decoder puts out, spelt as in the cues."""
    settings: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    check: SignalCheck
    errors: Mapping[str, float] = field(default_factory=dict)
    """For each label, the held-out RMS error of its activation. Fusion weighs inputs by it."""


@dataclass(frozen=True)
class Model:
    sections: Mapping[str, Section] = field(default_factory=dict)
    """By kind of input: `emg`, `tags`, `camera`."""
    mapping: Mapping[str, str] = field(default_factory=dict)
    """Labels that the user gave another movement than their spelling implies."""
    name: str = "the model"
    """What messages call it: the name of the file it came from."""

    def movement_of(self, label: str) -> str:
        """Return the movement that a label drives, or the label itself if it has no pose."""
        return self.mapping.get(label) or movement_named(label) or label

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(label for section in self.sections.values() for label in section.labels))

    def labels_without_pose(self) -> list[str]:
        return [label for label in self.labels if movement_named(self.movement_of(label)) is None]

    def with_mapping(self, mapping: Mapping[str, str], labels: Sequence[str] = ()) -> "Model":
        """Return the model with some labels, in any letter case, driving other movements.

        `labels` are those that it is about to learn, if not its own.
        """
        labels = labels or self.labels
        spelt = {label.casefold(): label for label in labels}
        for label in mapping:
            if label.casefold() not in spelt:
                raise UserError(f"There is no label '{label}' to map. The labels are: {', '.join(labels)}.")
        changes = {spelt[label.casefold()]: movement for label, movement in mapping.items()}
        return replace(self, mapping={**self.mapping, **changes})

    def merged_with(self, other: "Model") -> "Model":
        """Return both models' sections; `other` wins where both have one."""
        return Model({**self.sections, **other.sections}, {**self.mapping, **other.mapping}, other.name)
