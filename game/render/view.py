"""What the play loop asks of a screen, an AR picture or a headset."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from game.scene import Scene, Sound
from intent.messages import Status
from intent.sources.source import Frame


class View(Protocol):
    def draw(self, scene: Scene, picture: Frame | None = None, statuses: Sequence[Status] = ()) -> None:
        """Show a scene, with the camera's newest picture and what the inputs see in it."""

    def screenshot(self, path: Path) -> None:
        """Save the last scene drawn as a PNG, at full quality."""

    def play(self, sounds: Sequence[Sound]) -> None: ...

    def option_at(self, pixel: tuple[int, int]) -> int | None:
        """Return the number of the panel's option under the mouse, if there is one."""

    def toggle_full_screen(self) -> None: ...

    def recentre(self) -> None:
        """In a headset, lay the scene out afresh in front of the patient."""

    def close(self) -> None: ...
