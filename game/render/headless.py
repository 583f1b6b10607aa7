"""A view with no window, for tests, screenshots and machines with no display."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import moderngl

from game.render.canvas import Canvas, save_png
from game.render.opengl import GL_VERSION, Size, needing_opengl
from game.scene import Scene, Sound
from intent.arrays import Image
from intent.messages import Status
from intent.sources.source import Frame


def windowless_context() -> moderngl.Context:
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    with needing_opengl():
        return moderngl.create_context(GL_VERSION, standalone=True, **settings)


class HeadlessView:
    """`draw` only keeps the scene; the work is done when a picture is asked for."""

    def __init__(self, size: Size = (1280, 720), canvas_type: type[Canvas] = Canvas) -> None:
        self._size = size
        self._context = windowless_context()
        self._canvas = canvas_type(self._context)
        self._scene = Scene()
        self._picture: Frame | None = None

    def draw(self, scene: Scene, picture: Frame | None = None, statuses: Sequence[Status] = ()) -> None:
        self._scene, self._picture = scene, picture

    def about(self) -> str:
        with self._context:
            return f"OpenGL {self._context.info['GL_VERSION']} on {self._context.info['GL_RENDERER']}"

    def image(self) -> Image:
        """Return the last scene drawn, as (height, width, 3) RGB."""
        with self._context:
            return self._canvas.photograph(self._scene, self._picture, self._size)

    def screenshot(self, path: Path) -> None:
        save_png(self.image(), path)

    def play(self, sounds: Sequence[Sound]) -> None:
        """Nobody is listening."""

    def option_at(self, pixel: tuple[int, int]) -> int | None:
        self.image()
        return self._canvas.hud.option_at(*pixel)

    def toggle_full_screen(self) -> None:
        """There is no screen to fill."""

    def recentre(self) -> None:
        """There is no head to follow."""

    def close(self) -> None:
        self._context.release()
