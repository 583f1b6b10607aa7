"""Draws shots of the arm with no window, and says what is truly in each picture."""

import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import moderngl
import numpy as np

from intent.arrays import Floats, Image
from intent.hand.skeleton import BONE_INDEX
from scripts.camera.shots import Shot, digit_ends, landmarks_m, skinning

ASSETS = Path(__file__).resolve().parents[2] / "assets"
_COLUMNS = ("positions", "normals", "uvs", "weights", "bones")
_TEXTURES = ("marks", "surfaces", "spots")
_TEXEL_M = 0.00025
"""About how much of the hand one texel of skin.png covers."""
_UNCOVERED = np.round(255 - np.arange(256) % 5 * 255 / 4).astype(np.uint8)


@dataclass(frozen=True)
class Render:
    shot: Shot
    arm: Image
    """(side, side, 4) BGR on black, and the alpha that shade.frag describes."""
    points_m: Floats
    """(21, 3) landmarks, in the camera's axes."""
    points_px: Floats
    """(21, 2) the same in the picture."""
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
    """Notes what lies at each sample, and then lights each pixel once."""

    def __init__(self, side_px: int = 256, fineness: int = 2) -> None:
        """`fineness` is the samples along a pixel's side: 2 for smooth edges, or 1 for speed."""
        backend = {"backend": "egl"} if sys.platform == "linux" else {}
        self._context = context = moderngl.create_standalone_context(**backend)
        self._side_px = side_px
        with np.load(ASSETS / "arm.npz") as arm:
            columns = [(context.buffer(arm[name].astype("f4")), name) for name in _COLUMNS]
            self._mesh = context.vertex_array(
                self._shader("arm"),
                [(buffer, f"{arm[name].shape[1]}f", name) for buffer, name in columns],
                context.buffer(arm["triangles"]),
                index_element_size=2,
            )
        self._shading = context.vertex_array(self._shader("shade"), [])
        skin = cv2.cvtColor(cv2.imread(str(ASSETS / "skin.png"), cv2.IMREAD_UNCHANGED), cv2.COLOR_BGRA2RGBA)
        marks = context.texture(skin.shape[1::-1], 4, skin)
        marks.build_mipmaps(max_level=3)
        fine_size = (fineness * side_px, fineness * side_px)
        samples = [context.texture(fine_size, 4, dtype="f4") for _ in range(2)]
        self._fine = context.framebuffer(samples, context.depth_renderbuffer(fine_size))
        self._picture = context.framebuffer(context.renderbuffer((side_px, side_px)))
        for unit, (name, texture) in enumerate(zip(_TEXTURES, (marks, *samples), strict=True)):
            texture.use(unit)
            self._shading.program[name] = unit
        self._shading.program["fineness"] = fineness
        context.front_face = "cw"

    def _shader(self, name: str) -> moderngl.Program:
        files = (Path(__file__).with_name(f"{name}.{stage}") for stage in ("vert", "frag"))
        return self._context.program(*(file.read_text(encoding="utf-8") for file in files))

    def draw(self, shot: Shot) -> Render:
        bones, lens = shot.bones(), shot.lens()
        half_pixel_m = shot.width_m * shot.window.size_px / (2 * self._side_px)
        settings = vars(shot.look) | {
            "skinning": skinning(bones).swapaxes(1, 2),
            "digit_ends": digit_ends(bones),
            "lens": lens.T,
            "rays": np.linalg.inv(lens).T,
            "mark_level": np.log2(half_pixel_m / _TEXEL_M),
        }
        arm = np.empty((self._side_px, self._side_px, 4), np.uint8)
        with self._context:
            self._pass(self._mesh, self._fine, settings, moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            self._pass(self._shading, self._picture, settings, moderngl.NOTHING, vertices=3)
            self._picture.read_into(arm, components=4)
        _, thumb_side, elbowward = bones[BONE_INDEX["forearm_end"], :3, :3].T
        forearm = np.array([-elbowward / np.linalg.norm(elbowward), thumb_side / np.linalg.norm(thumb_side)])
        points_m = landmarks_m(bones)
        return Render(shot, arm, points_m, self._side_px * (0.5 + shot.seen_at(points_m)), forearm)

    def _pass(
        self,
        shapes: moderngl.VertexArray,
        target: moderngl.Framebuffer,
        settings: dict,
        tests: int,
        vertices: int = -1,
    ) -> None:
        for name in settings.keys() & set(shapes.program):
            shapes.program[name].write(np.asarray(settings[name], "f4").tobytes())
        self._context.enable_only(tests)
        target.use()
        target.clear()
        shapes.render(vertices=vertices)
