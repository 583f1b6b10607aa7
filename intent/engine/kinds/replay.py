"""Intents that were decoded earlier."""

from collections.abc import Sequence
from pathlib import Path

from intent.decoding import Reading
from intent.engine.kinds import Kind
from intent.messages import Prompt, Signal, Status
from intent.sources.replay import Replay


class _AlreadyDecoded:
    def __init__(self, source: Replay) -> None:
        self._rate_hz = source.rate_hz
        self._signal: Signal = "ok"

    def push(self, item: Reading) -> Sequence[Reading]:
        self._signal = item.signal
        return (item,)

    def prompt(self, prompt: Prompt) -> None:
        """What was done then does not depend on what is asked now."""

    def status(self) -> Status:
        return Status("replay", self._signal, self._rate_hz, "as recorded")


KIND: Kind[Reading] = Kind(
    open=lambda where, options, person: Replay(Path(where).expanduser(), options.loop),
    decoder=lambda source, model, options: _AlreadyDecoded(source),
)
