"""Soft shadows: a small map of what the light sees, blurred."""

from collections.abc import Iterator
from contextlib import contextmanager

import moderngl
import numpy as np

from game.render.opengl import Quad, Target, Unit
from game.render.viewpoints import Light
from intent.arrays import Floats

_MAP_PX = 256
"""The shadows are meant to be soft, so a finer map would only be blurred away."""
_PENUMBRA_SHARE = 0.02


class Shadows:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._map, self._scratch = (Target(context, (_MAP_PX, _MAP_PX)) for _ in range(2))
        self._blur = Quad(context, "picture", "SHADOW_BLUR")
        self._patch = Quad(context, "table_shadow")

    @contextmanager
    def casting(self) -> Iterator[None]:
        """Whatever is drawn inside this block casts a shadow."""
        self._map.framebuffer.use()
        self._map.framebuffer.clear()
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        yield
        self._context.enable_only(moderngl.NOTHING)
        for source, result, stride in (
            (self._map, self._scratch, (1.2 / _MAP_PX, 0.0)),
            (self._scratch, self._map, (0.0, 1.2 / _MAP_PX)),
        ):
            result.resolved.use()
            source.texture.use(Unit.PICTURE)
            self._blur.draw(stride=stride)

    def use(self) -> None:
        self._map.texture.use(Unit.SHADOW_MAP)

    def fall_on_table(self, light: Light, height_m: float, casters_m: Floats) -> None:
        """Darken the table under (n, 4) balls, each a centre and a radius, that hold every caster."""
        drops = (casters_m[:, 1:2] - height_m) / light.toward[1]
        centres_m = (casters_m[:, :3] - drops * light.toward)[:, ::2]
        radii_m = casters_m[:, 3:] / light.toward[1] + _PENUMBRA_SHARE * light.span_m
        patch_m = np.concatenate([(centres_m - radii_m).min(0), (centres_m + radii_m).max(0)])
        self._patch.draw(patch_m=tuple(patch_m), height_m=height_m)
