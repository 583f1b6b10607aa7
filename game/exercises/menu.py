"""Choosing among options by arrows, by number, or with a single switch."""

from dataclasses import replace

from game.scene import Panel
from game.words import text
from intent.messages import Command

SCAN_S = 1.2


class Menu:
    """A press of the switch sets the mark moving from option to option, and a second press chooses."""

    def __init__(self, panel: Panel, scan_s: float = SCAN_S) -> None:
        self._panel = panel
        self._scan_s = scan_s
        self._marked = panel.marked
        self._scanned_s: float | None = None

    @property
    def scanning(self) -> bool:
        return self._scanned_s is not None

    def advance(self, step_s: float) -> None:
        if self._scanned_s is not None:
            steps, self._scanned_s = divmod(self._scanned_s + step_s, self._scan_s)
            self._move(int(steps))

    def _move(self, steps: int) -> None:
        self._marked = (self._marked + steps) % len(self._panel.options)

    def press(self, command: Command) -> int | None:
        """Return the index of the option that this command chooses, if any."""
        count = len(self._panel.options)
        if command.action in ("next", "previous"):
            self._scanned_s = None
            self._move(1 if command.action == "next" else -1)
        elif command.action == "choose":
            chosen = self._marked if command.value is None else command.value
            return chosen if isinstance(chosen, int) and 0 <= chosen < count else None
        elif command.action == "switch":
            if self.scanning or count == 1:
                return self._marked
            self._scanned_s = 0.0
        return None

    def panel(self) -> Panel:
        return replace(self._panel, marked=self._marked)

    def keys(self) -> str:
        if len(self._panel.options) == 1:
            return text("keys.one_option")
        return text("keys.scanning" if self.scanning else "keys.options")
