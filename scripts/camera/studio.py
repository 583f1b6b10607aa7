"""Draws shots of the arm with no window, and says what is truly in each picture."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import moderngl
import numpy as np

from intent.arrays import Floats, Image
from intent.hand.skeleton import BONE_INDEX
from scripts.camera.shots import HAND, Shot, digit_ends, skinning

ASSETS = Path(__file__).resolve().parents[2] / "assets"
_COLUMNS = ("positions", "normals", "uvs", "weights", "bones")
_UNCOVERED = np.round(255 - np.arange(256) % 5 * 255 / 4).astype(np.uint8)


@dataclass(frozen=True)
class Render:
    shot: Shot
    arm: Image
    """(side, side, 4) BGR on black, and the alpha that halve.frag describes."""
    points_px: Floats
    """(21, 2) landmarks."""
    forearm: Floats
    """(2, 3) where the forearm points and where its thumb side faces, in the camera's axes."""

    def parts(self) -> Image:
        """Return (side, side): 0 where there is no arm, else 1 more than the bone's number."""
        return cv2.extractChannel(self.arm, 3) // 5

    def over(self, background: Image) -> Image:
        uncovered = cv2.cvtColor(cv2.LUT(cv2.extractChannel(self.arm, 3), _UNCOVERED), cv2.COLOR_GRAY2BGR)
        behind = cv2.multiply(background, uncovered, scale=1 / 255)
        return cv2.add(behind, cv2.cvtColor(self.arm, cv2.COLOR_BGRA2BGR))


class Studio:
    """Draws `batch` pictures at a time, since each wait for a graphics card costs more than a picture."""

    def __init__(self, side_px: int = 256, batch: int = 1) -> None:
        backend = {"backend": "egl"} if sys.platform == "linux" else {}
        self._context = context = moderngl.create_standalone_context(**backend)
        self._side_px = side_px
        self._program = self._shader("arm")
        with np.load(ASSETS / "arm.npz") as arm:
            columns = [(context.buffer(arm[name].astype("f4")), name) for name in _COLUMNS]
            self._mesh = context.vertex_array(
                self._program,
                [(buffer, f"{arm[name].shape[1]}f", name) for buffer, name in columns],
                context.buffer(arm["triangles"]),
                index_element_size=2,
            )
        marks = cv2.cvtColor(cv2.imread(str(ASSETS / "skin.png"), cv2.IMREAD_UNCHANGED), cv2.COLOR_BGRA2RGBA)
        self._marks = context.texture(marks.shape[1::-1], 4, marks)
        self._marks.build_mipmaps(max_level=3)
        context.enable(moderngl.DEPTH_TEST)
        fine_size = (2 * side_px, 2 * side_px * batch)
        self._fine = context.framebuffer(context.texture(fine_size, 4), context.depth_renderbuffer(fine_size))
        self._strip = context.framebuffer(context.renderbuffer((side_px, side_px * batch)))
        self._halving = context.vertex_array(self._shader("halve"), [])

    def _shader(self, name: str) -> moderngl.Program:
        files = (Path(__file__).with_name(f"{name}.{stage}") for stage in ("vert", "frag"))
        return self._context.program(*(file.read_text(encoding="utf-8") for file in files))

    def draw(self, shots: Sequence[Shot]) -> list[Render]:
        side_px = self._side_px
        arms = np.empty((len(shots), side_px, side_px, 4), np.uint8)
        bones = [shot.bones() for shot in shots]
        with self._context:
            self._fine.use()
            self._fine.clear()
            self._marks.use()
            for row, shot in enumerate(shots):
                self._fine.viewport = (0, 2 * side_px * row, 2 * side_px, 2 * side_px)
                self._draw(shot, bones[row])
            self._strip.use()
            self._fine.color_attachments[0].use()
            self._halving.render(vertices=3)
            self._strip.read_into(arms, (0, 0, side_px, len(shots) * side_px), components=4)
        return [self._render(*each) for each in zip(shots, bones, arms, strict=True)]

    def _draw(self, shot: Shot, bones: Floats) -> None:
        settings = vars(shot.look) | {
            "skinning": skinning(bones).swapaxes(1, 2),
            "digit_ends": digit_ends(bones),
            "focal": 2 * shot.distance_m / shot.width_m,
        }
        for name, value in settings.items():
            self._program[name].write(np.asarray(value, "f4").tobytes())
        self._mesh.render()

    def _render(self, shot: Shot, bones: Floats, arm: Image) -> Render:
        ends = digit_ends(bones).reshape(5, 3, 2, 3)
        digits = np.concatenate([ends[:, :1, 0], ends[:, :, 1]], axis=1).reshape(20, 3)
        points = np.vstack([bones[HAND, :3, 3], digits])
        points_px = self._side_px * (0.5 + points[:, :2] / points[:, 2:] * shot.distance_m / shot.width_m)
        _, thumb_side, elbowward = bones[BONE_INDEX["forearm_end"], :3, :3].T
        forearm = np.array([-elbowward / np.linalg.norm(elbowward), thumb_side / np.linalg.norm(thumb_side)])
        return Render(shot, arm, points_px, forearm)
