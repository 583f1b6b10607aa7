"""What a guided calibration asks of the engine."""

from typing import Literal, Protocol

from intent.calibration.cues import Cues
from intent.learning.model import Model

Manner = Literal["full", "refresh", "taught"]
"""A refresh adjusts the model in use. When taught, a camera on the intact hand gives the cues."""


class Trainer(Protocol):
    @property
    def model(self) -> Model:
        """The model in use."""

    def begin_calibration(self, manner: Manner) -> None:
        """Start gathering signals afresh. No intents come until it ends."""

    def learn(self, cues: Cues | None) -> Model:
        """Fit on all that was gathered, or raise `UserError`. Cues are on the engine's clock."""

    def end_calibration(self, keep: bool) -> None:
        """Stop gathering, and decode with the last model learnt if `keep`."""
