"""The verdict on a calibration, the same for every kind of input."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

ChannelFault = Literal["dead", "clipped", "noisy"]


@dataclass(frozen=True)
class SignalCheck:
    """Labels are spelt as in the cues. Every figure comes from repetitions held out of the fit."""

    working: tuple[str, ...]
    """The largest set of labels that works together, rest left out."""
    confused: tuple[tuple[str, str], ...] = ()
    """Pairs of labels that are taken for each other."""
    weak: tuple[str, ...] = ()
    """Labels that cannot be told from rest, or that do no better than guessing."""
    channels: Mapping[str, ChannelFault] = field(default_factory=dict)
    accuracy: float | None = None
    """Class-balanced, 0 to 1, where labels were classified and there were repetitions to hold out."""
