"""Commands that come back by OSC."""

import re
from collections import Counter
from collections.abc import Sequence

from intent.messages import Action, Command
from intent.osc.packets import MOST_NAME_LETTERS, Message
from intent.osc.receiving import Allowance, Listener

BUTTONS: dict[str, Action] = {
    "/control/start": "start",
    "/control/pause": "pause",
    "/control/stop": "stop",
    "/control/skip": "skip",
    "/control/calibrate": "calibrate",
}
NAMED: dict[str, Action] = {"/control/level": "level", "/control/trial/begin": "begin_trial"}
END_TRIAL = "/control/trial/end"

MOST_COMMANDS_PER_S = 20.0
_STOP = Command("stop")
_SAME_STOP_S = 0.5
"""Senders repeat a stop in case one is lost. Obeyed twice, it would also close the screen that follows it."""
# No dots or slashes: what comes off the wire can never be taken for a file.
_NAME = re.compile(rf"[A-Za-z0-9_+ -]{{1,{MOST_NAME_LETTERS}}}")


class ControlListener:
    """Turns messages into the same `Command`s as the keyboard's."""

    def __init__(self, where: str, allowed: Sequence[str] = ()) -> None:
        self._listener = Listener(where, allowed)
        self._allowance = Allowance(MOST_COMMANDS_PER_S)
        self._last: Command | None = None
        self._last_s = 0.0

    @property
    def dropped(self) -> Counter[str]:
        """The listener's counts, and `unknown` for messages that are no command."""
        return self._listener.dropped

    def commands(self, now_s: float) -> list[Command]:
        commands: list[Command] = []
        for message in self._listener.messages(now_s):
            if message.address in BUTTONS and message.arguments == (0,):
                continue  # A control surface sends 1 when a button goes down, and 0 when it comes up.
            command = _command(message)
            if command is None:
                self.dropped["unknown"] += 1
            elif command == _STOP == self._last and now_s - self._last_s < _SAME_STOP_S:
                continue
            elif self._allowance.take(now_s) or command == _STOP:
                commands.append(command)
                self._last, self._last_s = command, now_s
            else:
                self.dropped["too frequent"] += 1
        return commands

    def close(self) -> None:
        self._listener.close()


def _command(message: Message) -> Command | None:
    match message:
        case Message(address, _) if address in BUTTONS:
            return Command(BUTTONS[address])
        case Message(address, (str(name),)) if address in NAMED and _NAME.fullmatch(name):
            return Command(NAMED[address], name)
        case Message(address, () | (0 | 1,)) if address == END_TRIAL:
            return Command("end_trial", int(message.arguments != (0,)))
    return None
