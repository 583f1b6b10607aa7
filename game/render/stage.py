"""Draws the 3D part of a scene for any eye: the screen's, the webcam's or a headset's."""

import math
from dataclasses import dataclass

import moderngl
import numpy as np

from game.render.arm import ArmPainter, Fade
from game.render.opengl import VIEWING_BLOCK
from game.render.props import PropPainter
from game.render.room import FURNISHINGS, RoomPainter
from game.render.shadows import Shadows
from game.render.skinning import PosedLimb, posed
from game.render.transforms import for_gl, is_mirrored
from game.render.viewpoints import Eye, Light, light_on
from game.scene import Appearance, Prop, Scene, Vector
from intent.arrays import Floats
from intent.hand.skeleton import BONES

_CASTS_A_SHADOW_FROM = 0.5
"""Things less opaque than this cast none."""
_BONE_RADII_M = np.array([[0.1 if "arm" in bone.name else 0.03] for bone in BONES])
_ROOM_LIGHT = light_on((0.0, 0.0, -0.6), 1.6, np.array([-0.48, 0.83, 0.28]))
_VIEWING_BYTES = 160


def _bounding_balls(props: tuple[Prop, ...], limbs: list[PosedLimb]) -> Floats:
    balls = np.array([(*prop.position_m, math.hypot(*prop.size_m) / 2) for prop in props]).reshape(-1, 4)
    return np.vstack([balls, *(np.hstack([arm.bone_ends_m, _BONE_RADII_M]) for arm in limbs)])


@dataclass(frozen=True, slots=True)
class Cast:
    """A scene's limbs and props, posed and lit once however many eyes look at them."""

    solid: list[PosedLimb]
    ghosts: list[PosedLimb]
    props: tuple[Prop, ...]
    appearance: Appearance
    light: Light
    casters_m: Floats


class Stage:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._viewing = context.buffer(reserve=_VIEWING_BYTES, dynamic=True)
        self._arms, self._props, self._room = ArmPainter(context), PropPainter(context), RoomPainter(context)
        self._shadows, self._room_shadows = Shadows(context), Shadows(context)
        self._eye_m: list[float] = [0.0] * 3
        self._mirrored = False
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        context.depth_func = "<="
        self._look(None, _ROOM_LIGHT)
        with self._room_shadows.casting():
            for prop in FURNISHINGS:
                self._props.cast_shadow(prop)

    def _look(self, eye: Eye | None, light: Light) -> None:
        """Look through an eye, or with None from the light."""
        to_clip = np.eye(4)
        if eye:
            to_clip, self._eye_m = eye.projection @ eye.view, np.linalg.inv(eye.view)[:3, 3].tolist()
        self._mirrored = eye is not None and is_mirrored(eye.view)
        vectors = np.array([*self._eye_m, light.span_m, *light.toward, 0.0], np.float32)
        self._viewing.write(for_gl(to_clip) + for_gl(light.to_map) + vectors.tobytes())
        self._viewing.bind_to_uniform_block(VIEWING_BLOCK)
        self._wind()

    def _wind(self, mirrored: bool = False) -> None:
        self._context.front_face = "cw" if mirrored != self._mirrored else "ccw"

    def light(self, scene: Scene, light: Light, shoulder_m: Vector | None = None) -> Cast:
        """Pose the limbs and make the shadow map. This changes the framebuffer in use."""
        limbs = [posed(limb, scene.appearance, shoulder_m) for limb in scene.limbs if limb.opacity > 0]
        solid = [arm for arm in limbs if arm.limb.role != "ghost"]
        ghosts = [arm for arm in limbs if arm.limb.role == "ghost"]
        casting_limbs = [arm for arm in solid if arm.limb.opacity >= _CASTS_A_SHADOW_FROM]
        casting_props = tuple(prop for prop in scene.props if prop.opacity >= _CASTS_A_SHADOW_FROM)
        self._look(None, light)
        with self._shadows.casting():
            for prop in casting_props:
                self._props.cast_shadow(prop)
            for arm in casting_limbs:
                self._wind(arm.mirrored)
                self._arms.cast_shadow(arm, scene.appearance)
        casters_m = _bounding_balls(casting_props, casting_limbs)
        return Cast(solid, ghosts, scene.props, scene.appearance, light, casters_m)

    def draw_room(self, eye: Eye, placement: Floats) -> None:
        self._look(Eye(eye.view @ placement, eye.projection), _ROOM_LIGHT)
        self._room_shadows.use()
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._room.draw()
        self._context.enable_only(moderngl.BLEND)
        self._room_shadows.fall_on_table(_ROOM_LIGHT, 0.0, _bounding_balls(FURNISHINGS, []))
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for prop in FURNISHINGS:
            self._props.draw(prop)

    def draw(
        self, cast: Cast, eye: Eye, table_height_m: float | None, fine: bool, fade: Fade | None = None
    ) -> None:
        """Draw over a background. With no table there is no shadow on it, and with a `fade` no sleeve."""
        self._look(eye, cast.light)
        self._shadows.use()
        if table_height_m is not None and len(cast.casters_m):
            self._context.enable_only(moderngl.BLEND)
            self._shadows.fall_on_table(cast.light, table_height_m, cast.casters_m)

        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        for prop in cast.props:
            if prop.opacity >= 1:
                self._props.draw(prop)
        self._context.enable(moderngl.BLEND)
        for arm in cast.solid:
            self._wind(arm.mirrored)
            self._arms.draw(arm, cast.appearance, fine, fade)
        self._wind()
        glassy = [prop for prop in cast.props if 0 < prop.opacity < 1]
        for prop in sorted(glassy, key=lambda prop: -math.dist(prop.position_m, self._eye_m)):
            self._props.draw(prop)
        for ghost in cast.ghosts:
            self._wind(ghost.mirrored)
            self._arms.draw_ghost(ghost, cast.solid, fine)
