"""Draws a scene for each eye of a headset, with the HUD standing in the room."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import moderngl
import numpy as np

from game.render.canvas import Canvas
from game.render.opengl import Size, Target
from game.render.quality import Quality
from game.render.seat import HUD_FROM_EYES_M, HUD_HALF_SIZE_M, SHOULDER_M, Seat
from game.render.transforms import placed, yawed
from game.render.viewpoints import SHOTS, Eye, light_for
from game.scene import MIDLINE_X_M, TABLE_HEIGHT_M, Scene
from intent.arrays import Floats
from intent.hand.joints import Side
from intent.sources.source import Frame

_RIDES_ON_THE_STUMP = ("hand", "arm")
"""In the other framings the rules carry the arm to things, and a controller would pull it off them."""
_TABLE_CENTRE_Z_M = -0.1
_UNDER_A_STRAIGHT_ARM_M = -0.4
_ANGLED_INWARD = placed((-0.02, 0.0, 0.02), yawed(math.radians(32)))
"""Pointing straight ahead, a hand is seen edge on."""


@dataclass(frozen=True, slots=True)
class EyeView:
    pose: Floats
    projection: Floats


@dataclass(frozen=True, slots=True)
class Tracking:
    """Where things will be when the frame is shown, in the headset's tracking space."""

    eyes: Sequence[EyeView]
    controllers: Mapping[Side, Floats]


def _hud_size(eye: EyeView, eye_width_px: int) -> Size:
    """Return about as many pixels as the HUD covers in the headset, so that its letters stay sharp."""
    width_px = eye_width_px * eye.projection[0, 0] * HUD_HALF_SIZE_M[0] / -HUD_FROM_EYES_M[2]
    steps = math.ceil(width_px / 64)
    return 64 * steps, 36 * steps


class StereoPainter:
    def __init__(self, canvas: Canvas, quality: Quality) -> None:
        self._canvas, self._quality = canvas, quality
        self.last_eye = Target(canvas.context, (1, 1))
        self._seat: Seat | None = None
        self._seated_for: tuple[Side, bool] | None = None
        self._carried: Floats | None = None

    def recentre(self) -> None:
        self._seat = None

    def _seated(self, scene: Scene, tracking: Tracking) -> Seat:
        appearance = scene.appearance
        controller = tracking.controllers.get(appearance.side)
        if self._seat is None or self._seated_for != (appearance.side, appearance.above_elbow):
            head = np.mean([eye.pose for eye in tracking.eyes], axis=0)
            self._seat, self._carried = Seat(head, controller, appearance), None
            self._seated_for = (appearance.side, appearance.above_elbow)
        # A controller that drops out of view leaves the limb where it was.
        if (carried := self._seat.carried_by(controller)) is not None:
            self._carried = carried
        return self._seat

    def draw(
        self, scene: Scene, picture: Frame | None, tracking: Tracking, outputs: Sequence[moderngl.Framebuffer]
    ) -> None:
        canvas, shot, seat = self._canvas, SHOTS[scene.framing], self._seated(scene, tracking)
        carried = self._carried if scene.framing in _RIDES_ON_THE_STUMP else None
        limb_to_scene = _ANGLED_INWARD if scene.framing == "hand" else np.eye(4)
        if carried is not None:
            limb_to_scene = carried
        x, y, z, _ = np.linalg.solve(limb_to_scene, (*SHOULDER_M, 1.0))
        shoulder_m = None if scene.appearance.above_elbow else (x, y, z)
        hud_size = _hud_size(tracking.eyes[0], outputs[0].width)
        insets = canvas.insets(scene, picture, hud_size)
        cast = canvas.stage.light(scene, light_for(replace(shot, yaw_deg=0)), shoulder_m)
        table_m = _UNDER_A_STRAIGHT_ARM_M if scene.framing in ("arm", "elbows") else TABLE_HEIGHT_M
        room = placed((MIDLINE_X_M, table_m, _TABLE_CENTRE_Z_M))
        for eye, output in zip(tracking.eyes, outputs, strict=True):
            target = self.last_eye = self.last_eye.refitted(output.size, self._quality.samples)
            target.framebuffer.use()
            target.framebuffer.clear()
            from_tracking = np.linalg.inv(eye.pose)
            view = from_tracking @ seat.scene
            canvas.stage.draw_room(Eye(view, eye.projection), room)
            canvas.hud.draw(
                scene.hud,
                scene.appearance.side,
                insets,
                hud_size,
                eye.projection @ from_tracking @ seat.hud,
            )
            table_height_m = table_m if carried is None else None
            canvas.stage.draw(
                cast, Eye(view @ limb_to_scene, eye.projection), table_height_m, self._quality.fine_mesh
            )
            target.resolve()
            output.use()
            canvas.fill_with(target.texture)
