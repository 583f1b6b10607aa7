"""`keys`: effort made with the keyboard, mouse or gamepad, taken as it is."""

import math
from collections.abc import Sequence

from intent.decoding import Reading
from intent.engine.kinds import Kind
from intent.messages import Prompt, Status
from intent.simulation.person import SimulatedPerson

RATE_HZ = 100.0


class _Keys:
    name = "the keyboard"
    live = False
    start_s = 0.0
    finished = False
    progress = 0.0

    def __init__(self, person: SimulatedPerson) -> None:
        self._person = person
        self._last_tick = -1

    def read(self, until_s: float) -> Sequence[Reading]:
        tick = math.floor(until_s * RATE_HZ)
        if tick == self._last_tick:
            return ()
        self._last_tick = tick
        return (Reading(until_s, "ok", activations=self._person.keys),)

    def close(self) -> None:
        pass


class _AsGiven:
    def push(self, item: Reading) -> Sequence[Reading]:
        return (item,)

    def prompt(self, prompt: Prompt) -> None:
        pass

    def status(self) -> Status:
        return Status("keys", "ok", RATE_HZ)


KIND = Kind[Reading](open=lambda _where, _options, person: _Keys(person), decoder=lambda *_: _AsGiven())
