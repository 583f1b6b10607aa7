"""A screen of a session that only asks or tells something. The limb is hidden."""

import math
from dataclasses import replace

from game.activity import Effects, Tick
from game.exercises.menu import Menu
from game.scene import Appearance, Hud, Panel, Scene
from intent.messages import Command, Control, Prompt


class Card:
    """An `Activity`. It ends with `chosen`, which stays None if it is skipped or its countdown runs out."""

    control = Control()

    def __init__(
        self,
        panel: Panel,
        appearance: Appearance,
        scan_s: float,
        *,
        countdown_s: float | None = None,
        starts: bool = False,
    ) -> None:
        """With `starts`, the command `start` takes the first option. It must never answer a question."""
        self.finished = False
        self.chosen: int | None = None
        self.prompt = Prompt(resting=countdown_s is not None)
        self._menu = Menu(panel, scan_s)
        self._appearance, self._left_s, self._starts = appearance, countdown_s, starts
        self._now_s: float | None = None

    def update(self, tick: Tick) -> Effects:
        step_s = 0.0 if self._now_s is None else tick.now_s - self._now_s
        self._now_s = tick.now_s
        for command in tick.commands:
            if not self.finished:
                self.chosen = 0 if self._starts and command.action == "start" else self._menu.press(command)
                self.finished = self.chosen is not None or command.action == "skip"
        self._menu.advance(step_s)
        if self._left_s is not None and not self._menu.scanning:
            self._left_s -= step_s
            self.finished |= self._left_s <= 0
        return Effects(sounds=() if self.chosen is None else ("tick",))

    def scene(self) -> Scene:
        panel = self._menu.panel()
        if self._left_s is not None:
            panel = replace(panel, figure=str(max(math.ceil(self._left_s), 0)))
        return Scene(hud=Hud(panel=panel, keys=self._menu.keys()), appearance=self._appearance)

    def unattended_choice(self) -> Command | None:
        return Command("choose") if self._left_s is None else None
