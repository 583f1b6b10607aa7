"""The questions of a guided screen, and what the pause and stop controls do there."""

from collections.abc import Callable, Sequence

from game.exercises.menu import Menu
from game.scene import Panel
from intent.messages import TOGGLE_PAUSE, Command

Choices = dict[str, Callable[[], None]]
"""Each option's words, and what choosing it does. `start` chooses the first."""


class Dialogue:
    def __init__(self, scan_s: float, halt: Callable[[bool], None]) -> None:
        """`halt` is called on a pause, with False, and on a stop, with True."""
        self.menu: Menu | None = None
        """The question that is waiting for an answer."""
        self.choices: Choices = {}
        self.paused = False
        """The question is whether to carry on, which only a person may answer."""
        self._scan_s, self._halt = scan_s, halt

    def ask(self, title: str, lines: Sequence[str], choices: Choices, *, paused: bool = False) -> None:
        self.menu = Menu(Panel(title, tuple(lines), tuple(choices)), self._scan_s)
        self.choices, self.paused = choices, paused

    def close(self) -> None:
        self.menu, self.choices, self.paused = None, {}, False

    def obey(self, command: Command) -> None:
        """A second plain `pause`, as from a double click, changes nothing."""
        if command.action == "stop" or (not self.menu and command.action in ("pause", "switch")):
            self._halt(command.action == "stop")
        elif self.menu:
            carrying_on = command.action == "start" or (self.paused and command == TOGGLE_PAUSE)
            chosen = 0 if carrying_on else self.menu.press(command)
            if chosen is not None:
                answer = list(self.choices.values())[chosen]
                self.close()
                answer()
