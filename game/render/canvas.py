"""Composes a flat picture of a scene: the room, the limbs and props, then the HUD."""

from dataclasses import replace
from pathlib import Path

import moderngl
import numpy as np
import pygame

from game.render.hud import HudPainter, Insets
from game.render.opengl import Quad, Size, Target, Unit
from game.render.quality import BEST, Quality
from game.render.stage import Stage
from game.render.target_picture import TargetPicture
from game.render.viewpoints import SHOTS, Shot, eye_for, light_for, room_placement
from game.scene import Scene
from intent.arrays import Image
from intent.hand.joints import Side
from intent.output_files import replacing
from intent.sources.source import Frame

_ROOM_HEIGHT_PX = 540
"""The room is out of focus, so it is drawn no larger than this."""
_DEFOCUS_SHARE = 0.006
"""The blur's radius at the far wall, as a share of the picture's height."""


def save_png(image: Image, path: Path) -> None:
    surface = pygame.image.frombytes(image.tobytes(), (image.shape[1], image.shape[0]), "RGB")
    with replacing(path) as scratch, scratch.open("wb") as file:
        pygame.image.save(surface, file, "png")


class Canvas:
    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.stage, self.hud = Stage(context), HudPainter(context)
        self._copy, self._defocus = Quad(context, "picture", "COPY"), Quad(context, "picture", "DEFOCUS")
        self._target_picture = TargetPicture(context, self.stage)
        self._target = Target(context, (1, 1))
        self._backdrop = Target(context, (1, 1))
        self._backdrop_of: tuple[object, ...] = ()

    def draw(
        self, scene: Scene, picture: Frame | None, output: moderngl.Framebuffer, size: Size, quality: Quality
    ) -> None:
        inner = (max(1, round(size[0] * quality.scale)), max(1, round(size[1] * quality.scale)))
        self._target = self._target.refitted(inner, quality.samples)
        insets = self.insets(scene, picture, size)
        self.draw_world(scene, picture, self._target, quality)
        self._target.resolve()
        self.begin(output, size)
        self._target.texture.filter = (moderngl.NEAREST if inner == size else moderngl.LINEAR,) * 2
        self.fill_with(self._target.texture)
        self.hud.draw(scene.hud, self.busy_side(scene), insets, size)

    def insets(self, scene: Scene, picture: Frame | None, size: Size) -> Insets:
        """This draws with the stage, so it must come before the scene itself is lit."""
        return Insets(picture, self._target_picture.of(scene, size))

    def busy_side(self, scene: Scene) -> Side:
        """Return the side of the picture that the meters should leave clear."""
        return scene.appearance.side

    def photograph(self, scene: Scene, picture: Frame | None, size: Size, quality: Quality = BEST) -> Image:
        """Return (height, width, 3) RGB."""
        film = Target(self.context, size)
        self.draw(scene, picture, film.resolved, size, quality)
        pixels = np.frombuffer(film.resolved.read(), np.uint8).reshape(size[1], size[0], 3)[::-1].copy()
        film.release()
        return pixels

    def begin(self, output: moderngl.Framebuffer, size: Size) -> None:
        """Draw to all of `output`. moderngl does not notice when a window changes size."""
        output.viewport = output.scissor = (0, 0, *size)
        output.use()

    def fill_with(self, texture: moderngl.Texture, region: tuple[float, ...] = (0.0, 0.0, 1.0, 1.0)) -> None:
        self.context.enable_only(moderngl.NOTHING)
        texture.use(Unit.PICTURE)
        self._copy.draw(region=region)

    def draw_world(self, scene: Scene, picture: Frame | None, target: Target, quality: Quality) -> None:
        shot = SHOTS[scene.framing]
        eye = eye_for(shot, scene.appearance.side, target.size[0] / target.size[1])
        if self._backdrop_of != (shown := (shot, scene.appearance.side, target.size)):
            self._paint_backdrop(shot, scene.appearance.side, target.size)
            self._backdrop_of = shown
        cast = self.stage.light(shot.arranged(scene), light_for(shot), shot.shoulder_m)
        target.framebuffer.use()
        target.framebuffer.clear()
        if target.samples:
            self.fill_with(self._backdrop.texture)
        else:
            # On software GL a plain copy costs almost nothing, and drawing the same pixels costs 7 ms.
            self.context.copy_framebuffer(target.resolved, self._backdrop.resolved)
        self.stage.draw(cast, eye, shot.table_height_m, quality.fine_mesh)

    def _paint_backdrop(self, shot: Shot, side: Side, size: Size) -> None:
        """The eye never moves, so the room is drawn once."""
        shrink = min(1.0, _ROOM_HEIGHT_PX / size[1])
        sharp = Target(self.context, (max(1, round(size[0] * shrink)), round(size[1] * shrink)))
        sharp.framebuffer.use()
        sharp.framebuffer.clear()
        eye = eye_for(replace(shot, pitch_deg=shot.room_pitch_deg or shot.pitch_deg), side, size[0] / size[1])
        self.stage.draw_room(eye, room_placement(shot))
        self._backdrop = self._backdrop.refitted(size)
        self._backdrop.resolved.use()
        self.context.enable_only(moderngl.NOTHING)
        sharp.texture.use(Unit.PICTURE)
        self._defocus.draw(stride=(_DEFOCUS_SHARE * size[1] / size[0], _DEFOCUS_SHARE))
        sharp.release()
