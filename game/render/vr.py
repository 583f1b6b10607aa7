"""The VR view: the scene in a headset, and a window that mirrors it for the therapist."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pygame
import xr

from game.render.controllers import Button
from game.render.headset import Headset
from game.render.hud import Insets
from game.render.screen import WindowView
from game.render.stereo import StereoPainter
from game.scene import Hud, Scene
from game.words import text
from intent.errors import UserError
from intent.hand.joints import other_side
from intent.messages import Status
from intent.sources.source import Frame

_KEYS: dict[Button, int] = {"select": pygame.K_SPACE, "menu": pygame.K_ESCAPE}
_IDLE_FRAME_S = 1 / 60
_MIRROR_CENTRE = 0.36
"""The window shows a band of one eye's picture, a little below its middle, where the hand is."""


def _press(key: int) -> None:
    """The controller and the headset give their orders as the keyboard does."""
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, unicode=""))


class VrView(WindowView):
    """`draw` waits for the headset's next frame, so the caller should not pace it."""

    def __init__(self) -> None:
        super().__init__()
        try:
            self._headset: Headset | None = Headset(self.canvas.context)
        except UserError:
            super().close()
            raise
        self.sdl.wait_for_refresh(False)
        self._stereo = StereoPainter(self.canvas, self.governor.quality)
        self._has_been_worn = self._taken_off = False

    def recentre(self) -> None:
        self._stereo.recentre()

    def draw(self, scene: Scene, picture: Frame | None = None, statuses: Sequence[Status] = ()) -> None:
        try:
            shown = self._headset is not None and self._show(self._headset, scene, picture)
        except xr.XrException:
            # A pulled cable must not end the session or lose its results.
            self._close_headset()
            shown, self._taken_off = False, True
        # The pause key also resumes, so it is pressed once, and not while a card is up.
        if self._taken_off and not scene.hud.panel:
            _press(pygame.K_p)
        self._taken_off = False
        if shown:
            self.last_drawn = (scene, picture)
            self._mirror(scene)
        else:
            notice = text("view.headset_waiting" if self._headset else "view.headset_lost")
            super().draw(replace(scene, hud=replace(scene.hud, notice=scene.hud.notice or notice)), picture)
            time.sleep(_IDLE_FRAME_S)

    def _show(self, headset: Headset, scene: Scene, picture: Frame | None) -> bool:
        for news in headset.news():
            if news == "exit":
                pygame.event.post(pygame.Event(pygame.QUIT))
            elif news == "unfocused":
                self._taken_off = True
            elif news == "recentred" or not self._has_been_worn:
                self._has_been_worn = True
                self.recentre()
        if not headset.running:
            return False
        # Only the intact hand's buttons count: a strap could press those on the stump.
        for button in headset.controllers.pressed(other_side(scene.appearance.side)):
            _press(_KEYS[button])
        return headset.show(partial(self._stereo.draw, scene, picture))

    def _mirror(self, scene: Scene) -> None:
        """Show what the patient sees, with any panel laid flat over it for the mouse."""
        size, eye = self.sdl.size_px(), self._stereo.last_eye
        tallness = size[1] / size[0] * eye.size[0] / eye.size[1]
        width, height = min(1.0, 1 / tallness), min(1.0, tallness)
        bottom = max(0.0, _MIRROR_CENTRE - height / 2)
        self.canvas.begin(self.canvas.context.screen, size)
        self.canvas.fill_with(eye.texture, (0.5 - width / 2, bottom, 0.5 + width / 2, bottom + height))
        self.canvas.hud.draw(Hud(panel=scene.hud.panel), scene.appearance.side, Insets(), size)
        self.window.flip()

    def _close_headset(self) -> None:
        if self._headset:
            self._headset.close()
            self._headset = None

    def close(self) -> None:
        self._close_headset()
        super().close()
