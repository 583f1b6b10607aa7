"""Pictures of levels, limbs and clusters. None is written to disk: a title may say who a level is for."""

import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from game.exercises.level import Level
from game.scene import Framing, Hud, Limb, Scene
from game.scoring.trial import Trial
from game.session.programme import Profile
from intent.hand.movements import pose_of

if TYPE_CHECKING:
    from game.render.headless import HeadlessView

SIZE = (640, 360)
_KEPT = 256
_PLOT_DPI = 130
_JPEG_QUALITY = 88


def _plot_clusters(trials: Sequence[Trial], reference: Sequence[Trial]) -> bytes:
    from game.scoring.pictures import cluster_figure

    file = io.BytesIO()
    cluster_figure(trials, reference).savefig(
        file, format="png", dpi=_PLOT_DPI, pil_kwargs={"compress_level": 1}
    )
    return file.getvalue()


class Studio:
    def __init__(self) -> None:
        # A GL context belongs to one thread, and matplotlib is not safe in two, so this one draws it all.
        self._painter = ThreadPoolExecutor(1)
        self._view: HeadlessView | None = None
        self.level = lru_cache(_KEPT)(self._level)

    def _level(self, level: Level, with_words: bool) -> bytes:
        from game.exercises.preview import preview_scene

        scene = preview_scene(level)
        return self._picture(scene if with_words else replace(scene, hud=Hud()))

    def limb(self, profile: Profile) -> bytes:
        limb = Limb(pose_of(profile.felt_posture))
        framing: Framing = "arm" if profile.above_elbow else "hand"
        return self._picture(Scene((limb,), framing=framing, appearance=profile.appearance))

    def clusters(self, trials: Sequence[Trial], reference: Sequence[Trial]) -> bytes:
        return self._painter.submit(_plot_clusters, trials, reference).result()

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
        self._painter.submit(self._release)
        self._painter.shutdown()

    def _release(self) -> None:
        if self._view:
            self._view.close()
