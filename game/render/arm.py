"""Draws limbs: skin and sleeve, the see-through ghost, and their shadows."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import moderngl
import numpy as np
import pygame

from game.places import shipped
from game.render.opengl import Shader, Unit
from game.render.skinning import FLESH_BALLS, PosedLimb
from game.render.transforms import for_gl
from game.scene import Appearance
from intent.arrays import Floats
from intent.hand.skeleton import BONES, FOREARM_M

Fade = tuple[float, float]
"""Where, in metres up the arm from the wrist, a limb starts to fade and where it is gone."""

_GHOST_FADE: Fade = (0.01, 0.10)
_PICTURE_FADE: Fade = (0.05, 0.11)
_SHOULDER_FADE: Fade = (0.46, 0.53)
_UNDER_CUFF_M = 0.012
_SAME_PLACE_M, _OTHER_PLACE_M = 0.003, 0.016
"""The ghost is faint where it lies on the own hand, and full this far from it."""

# sRGB of the back of the hand, the palm and the nails, from the lightest tone to the darkest.
_TONES = np.array(
    [
        [(228, 189, 170), (232, 190, 174), (230, 186, 180)],
        [(210, 166, 139), (222, 179, 157), (224, 180, 170)],
        [(178, 130, 98), (210, 166, 138), (208, 162, 148)],
        [(128, 88, 63), (188, 144, 114), (180, 135, 119)],
        [(76, 53, 42), (156, 118, 94), (142, 105, 93)],
    ]
)

_LAYOUT = ("3f4 position", "3f4 normal", "2f4 uv", "4f4 weights", "4u1 bones")
_VERTEX = np.dtype(
    [("positions", "3f4"), ("normals", "3f4"), ("uvs", "2f4"), ("weights", "4f4"), ("bones", "4u1")]
)


@lru_cache(maxsize=4)
def _linear_tones(skin_tone: float) -> bytes:
    steps = np.linspace(0, 1, len(_TONES))
    srgb = np.array([np.interp(skin_tone, steps, channel) for channel in _TONES.reshape(len(_TONES), -1).T])
    return np.square(srgb / 255).astype(np.float32).tobytes()


class _Mesh:
    def __init__(
        self, context: moderngl.Context, arrays: Mapping[str, Floats], prefix: str, triangles_name: str
    ) -> None:
        # Only the vertices in use are sent, in order of first use: software GL shades whole ranges of them.
        triangles = arrays[prefix + triangles_name].astype(np.intp)
        used = triangles.ravel()[np.sort(np.unique(triangles, return_index=True)[1])]
        numbers = np.empty(used.max() + 1, np.uint16)
        numbers[used] = np.arange(len(used))
        vertices = np.empty(len(used), _VERTEX)
        for name in _VERTEX.names or ():
            vertices[name] = arrays[prefix + name][used]
        self._vertices = context.buffer(vertices.tobytes())
        self._triangles = context.buffer(numbers[triangles].tobytes())
        lowest_m = arrays[prefix + "positions"][triangles, 2].min(1)
        self._lowest_from_here_m = np.minimum.accumulate(lowest_m[::-1])[::-1].astype(np.float64)
        self.start_m = float(lowest_m.min())
        self._bound: dict[Shader, moderngl.VertexArray] = {}

    def draw(self, shader: Shader, up_to_m: float) -> None:
        if shader not in self._bound:
            self._bound[shader] = shader.mesh(self._vertices, _LAYOUT, self._triangles)
        self._bound[shader].render(vertices=3 * int(self._lowest_from_here_m.searchsorted(up_to_m)))


class ArmPainter:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        with np.load(shipped("assets") / "arm.npz") as file:
            arrays = dict(file)
        self._fine = _Mesh(context, arrays, "", "triangles")
        self._coarse = _Mesh(context, arrays, "", "coarse_triangles")
        self._long_sleeve = _Mesh(context, arrays, "long_sleeve_", "triangles")
        self._short_sleeve = _Mesh(context, arrays, "short_sleeve_", "triangles")
        self._skin, self._cloth, self._ghost, self._ghost_depth, self._depth, self._shadow = (
            Shader(
                context,
                "arm",
                *variant.split(),
                BONES=len(BONES),
                FLESH_BALLS=FLESH_BALLS,
                FOREARM_M=FOREARM_M,
            )
            for variant in ("SKIN", "CLOTH", "GHOST IN_FRONT", "DEPTH IN_FRONT", "DEPTH", "SHADOW")
        )
        markings = pygame.image.load(shipped("assets") / "skin.png")
        self._markings = context.texture(markings.size, 4, pygame.image.tobytes(markings, "RGBA"))
        self._markings.build_mipmaps(max_level=3)
        self._markings.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)

    def _sleeve(self, appearance: Appearance) -> _Mesh:
        return self._short_sleeve if appearance.above_elbow else self._long_sleeve

    def _draw(self, mesh: _Mesh, shader: Shader, arm: PosedLimb, fade: Fade, up_to_m: float = 1.0) -> None:
        shader.set(
            to_world=for_gl(arm.to_world),
            dual_quaternions=arm.dual_quaternions,
            limb=(arm.limb.opacity, arm.shortening_m, *fade),
        )
        mesh.draw(shader, min(up_to_m, fade[1]))

    def _lay_depth(
        self, mesh: _Mesh, shader: Shader, arm: PosedLimb, fade: Fade, up_to_m: float = 1.0
    ) -> None:
        """Mark the nearest surface, so that a see-through limb does not show its own far side."""
        self._context.blend_func = moderngl.ZERO, moderngl.ONE
        self._draw(mesh, shader, arm, fade, up_to_m)
        self._context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA

    def cast_shadow(self, arm: PosedLimb, appearance: Appearance) -> None:
        if arm.limb.role == "picture":
            self._draw(self._coarse, self._shadow, arm, _PICTURE_FADE, _PICTURE_FADE[0])
        else:
            self._draw(self._coarse, self._shadow, arm, _SHOULDER_FADE, self._sleeve(appearance).start_m)
            self._draw(self._sleeve(appearance), self._shadow, arm, _SHOULDER_FADE)

    def draw(self, arm: PosedLimb, appearance: Appearance, fine: bool, fade: Fade | None = None) -> None:
        """Draw a limb in skin. One that fades out has no sleeve."""
        fade = _PICTURE_FADE if arm.limb.role == "picture" else fade
        skin, sleeve = self._fine if fine else self._coarse, self._sleeve(appearance)
        up_to_m = 1.0 if fade else sleeve.start_m + _UNDER_CUFF_M
        if not fade:
            self._draw(sleeve, self._cloth, arm, _SHOULDER_FADE)
        if arm.limb.opacity < 1:
            self._lay_depth(skin, self._depth, arm, fade or _SHOULDER_FADE, up_to_m)
        self._markings.use(Unit.MARKINGS)
        self._skin.set(tones=_linear_tones(appearance.skin_tone), flesh=arm.flesh)
        self._draw(skin, self._skin, arm, fade or _SHOULDER_FADE, up_to_m)

    def draw_ghost(self, ghost: PosedLimb, solid: Sequence[PosedLimb], fine: bool) -> None:
        """Draw a target: in front of everything, since a part that was hidden could not be aimed at."""
        apart_m = np.full(len(BONES), _OTHER_PLACE_M)
        for arm in solid:
            apart_m = np.minimum(apart_m, np.linalg.norm(ghost.bone_ends_m - arm.bone_ends_m, axis=1))
        difference = np.interp(apart_m, (_SAME_PLACE_M, _OTHER_PLACE_M), (0.0, 1.0))
        mesh = self._fine if fine else self._coarse
        for shader in (self._ghost_depth, self._ghost):
            shader.set(difference=difference.astype(np.float32).tobytes())
        self._lay_depth(mesh, self._ghost_depth, ghost, _GHOST_FADE)
        self._draw(mesh, self._ghost, ghost, _GHOST_FADE)
