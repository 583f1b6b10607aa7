"""Pictures of levels and limbs. They are kept in memory only: a level's title may say who it is for."""

import io
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from game.exercises.level import Level
from game.scene import Hud, Limb, Scene
from game.session.programme import Profile
from intent.errors import UserError
from intent.hand.movements import pose_of

if TYPE_CHECKING:
    from game.render.headless import HeadlessView

SIZE = (640, 360)
_KEPT = 256
_JPEG_QUALITY = 88


class Studio:
    def __init__(self) -> None:
        # A GL context belongs to one thread, so all drawing is handed to this one.
        self._painter = ThreadPoolExecutor(1)
        self._view: HeadlessView | None = None
        self._preparing = threading.Lock()
        self.level = lru_cache(_KEPT)(self._level)

    def _level(self, level: Level, with_words: bool) -> bytes:
        from game.exercises.preview import preview_scene

        scene = preview_scene(level)
        return self._picture(scene if with_words else replace(scene, hud=Hud()))

    def limb(self, profile: Profile) -> bytes:
        limb = Limb(pose_of(profile.felt_posture))
        framing = "arm" if profile.above_elbow else "hand"
        return self._picture(Scene((limb,), framing=framing, appearance=profile.appearance))

    def prepare(self, levels: Callable[[], Iterable[Level]]) -> None:
        """Draw the gallery in the background, the first time that this is called."""

        def draw_all() -> None:
            with suppress(UserError, RuntimeError):  # There is no OpenGL, or the console has closed.
                for level in levels():
                    self.level(level, False)

        if self._preparing.acquire(blocking=False):
            threading.Thread(target=draw_all, daemon=True).start()

    def _picture(self, scene: Scene) -> bytes:
        return self._painter.submit(self._paint, scene).result()

    def _paint(self, scene: Scene) -> bytes:
        from PIL import Image

        from game.render.headless import HeadlessView

        self._view = self._view or HeadlessView(SIZE)
        self._view.draw(scene)
        file = io.BytesIO()
        Image.fromarray(self._view.image()).save(file, "JPEG", quality=_JPEG_QUALITY)
        return file.getvalue()

    def close(self) -> None:
        self._painter.submit(lambda: self._view and self._view.close())
        self._painter.shutdown()
