"""What a guided calibration asks of the engine."""

from typing import Protocol

from intent.calibration.cues import Cues
from intent.learning.model import Model


class Trainer(Protocol):
    @property
    def model(self) -> Model:
        """The model in use."""

    def begin_calibration(self, refresh: bool = False) -> None:
        """Start gathering signals afresh. A refresh adjusts the model in use instead of replacing it."""

    def learn(self, cues: Cues) -> Model:
        """Fit on all that was gathered, with cues on the engine's clock. Raises `UserError` if it cannot."""

    def end_calibration(self, keep: bool) -> None:
        """Stop gathering, and decode with the last model learnt if `keep`."""
