"""One person's calibration: a section for each kind of input."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from intent.calibration.signal_check import SignalCheck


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
