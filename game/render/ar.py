"""The AR picture: the webcam's view, as in a mirror, with the limb growing from the stump."""

from dataclasses import replace

import moderngl
import numpy as np

from game.render.anchor import Anchor, AnchorFinder
from game.render.arm import Fade
from game.render.camera_picture import CameraPicture
from game.render.canvas import Canvas
from game.render.opengl import Quad, Size, Target
from game.render.quality import Quality
from game.render.transforms import frustum, placed
from game.render.viewpoints import Eye, light_on
from game.scene import AT_ORIGIN, Appearance, Limb, Scene
from game.words import text
from intent.arrays import Floats
from intent.hand.joints import JOINT_INDEX, REST_POSE, Side, other_side
from intent.hand.kinematics import bone_transforms
from intent.hand.skeleton import FOREARM_M, UPPER_ARM_M
from intent.sources.source import Frame

STUMP_RADIUS_M = 0.035
MARKER_ABOVE_ELBOW_M = 0.12
_BLEND_M = 0.06
"""The limb comes in over this length of the stump, beyond the anchor."""
_INSET_SHARE = 0.4
_SURROUND = (0.11, 0.17, 0.22)
_CAMERA_TO_MIRROR = np.diag([-1.0, -1.0, -1.0, 1.0])
_TOWARD_LIGHT = np.array([-0.28, 0.72, 0.635])
_ELBOW = JOINT_INDEX["elbow_flex"]
_UPPER_ARM_AT_ELBOW = bone_transforms(REST_POSE)[0] @ placed((0.0, 0.0, -UPPER_ARM_M))


def _limb_on(anchor: Anchor, appearance: Appearance) -> tuple[Floats, Fade]:
    """Return the matrix from the scene to the axes on the skin, and where on the limb it fades out."""
    size, length = appearance.size, appearance.length
    if appearance.above_elbow:
        to_elbow = np.linalg.inv(_UPPER_ARM_AT_ELBOW)
        to_elbow[:3, 3] *= size
        to_elbow = to_elbow @ placed((0.0, 0.0, size * FOREARM_M * (1 - length)))
        elbow_m, gone_m = -MARKER_ABOVE_ELBOW_M, FOREARM_M + MARKER_ABOVE_ELBOW_M / size
    else:
        to_elbow = placed((0.0, 0.0, -size * FOREARM_M * length))
        elbow_m, gone_m = anchor.from_elbow_m, FOREARM_M - anchor.from_elbow_m / (size * length)
    # The palm side faces out of the skin for either arm, so a left arm is mirrored the other way across.
    handed = np.diag([1.0, -1.0 if appearance.side == "left" else 1.0, 1.0, 1.0])
    gone_m = max(gone_m, _BLEND_M)
    return placed((STUMP_RADIUS_M, 0.0, elbow_m)) @ handed @ to_elbow, (gone_m - _BLEND_M, gone_m)


def mirror_eye(anchor: Anchor, appearance: Appearance) -> Eye:
    """Return the eye that draws the scene into the mirrored picture."""
    (focal_px, _, x_px), (_, _, y_px), _ = anchor.lens.matrix
    left, top = (anchor.lens.width - 0.5 - x_px) / focal_px, (y_px + 0.5) / focal_px
    projection = frustum(-left, anchor.lens.width / focal_px - left, top - anchor.lens.height / focal_px, top)
    return Eye(_CAMERA_TO_MIRROR @ anchor.to_camera @ _limb_on(anchor, appearance)[0], projection)


def _on_stump(limb: Limb, appearance: Appearance, opacity: float) -> Limb:
    """The real arm carries the limb, and below the elbow it also bends it."""
    pose = limb.pose.copy()
    if not appearance.above_elbow:
        pose[_ELBOW] = REST_POSE[_ELBOW]
    return replace(limb, pose=pose, placement=AT_ORIGIN, opacity=limb.opacity * opacity)


def _fitted(picture: Size, window: Size) -> tuple[int, int, int, int]:
    """Return the largest viewport that shows the whole picture."""
    zoom = min(window[0] / picture[0], window[1] / picture[1])
    width, height = round(zoom * picture[0]), round(zoom * picture[1])
    return (window[0] - width) // 2, (window[1] - height) // 2, width, height


class ArCanvas(Canvas):
    """A level that is played with objects or pictures shows them, as on a screen, in a corner."""

    def __init__(self, context: moderngl.Context) -> None:
        super().__init__(context)
        self._finder = AnchorFinder()
        self._anchor: Anchor | None = None
        self._picture = CameraPicture(context)
        self._mirror = Quad(context, "picture", "COPY")
        self._inset = Target(context, (1, 1))
        self._inset_for: str | None = None

    def draw(
        self, scene: Scene, picture: Frame | None, output: moderngl.Framebuffer, size: Size, quality: Quality
    ) -> None:
        self._anchor = self._finder.find(picture) if picture else None
        if scene.limbs and not self._anchor and not scene.hud.notice:
            notice = text("view.no_marker" if picture else "advice.no_picture")
            scene = replace(scene, hud=replace(scene.hud, notice=notice))
        super().draw(scene, picture, output, size, quality)

    def busy_side(self, scene: Scene) -> Side:
        """The stump comes in on its own side, so the inset takes the other."""
        if self._inset_for is None:
            return scene.appearance.side
        return other_side(scene.appearance.side)

    def draw_world(self, scene: Scene, picture: Frame | None, target: Target, quality: Quality) -> None:
        if picture is None:
            super().draw_world(scene, picture, target, quality)
            return
        has_inset = self._prepare_inset(scene, target, quality)
        whole = (0, 0, *target.size)
        viewport = _fitted((picture.image.shape[1], picture.image.shape[0]), target.size)
        cast = None
        if anchor := self._anchor:
            eye = mirror_eye(anchor, scene.appearance)
            limbs = tuple(
                _on_stump(limb, scene.appearance, anchor.opacity)
                for limb in scene.limbs
                if limb.role != "picture" and limb.side in (None, scene.appearance.side)
            )
            light = light_on((0.0, 0.0, 0.0), 0.8, _TOWARD_LIGHT @ eye.view[:3, :3])
            cast = self.stage.light(Scene(limbs, appearance=scene.appearance), light)

        target.framebuffer.use()
        target.framebuffer.clear(*_SURROUND)
        target.framebuffer.viewport = viewport
        self.context.enable_only(moderngl.NOTHING)
        self._picture.use(picture, viewport[3])
        self._mirror.draw(region=(1.0, 1.0, 0.0, 0.0))
        if anchor and cast:
            self.stage.draw(cast, eye, None, quality.fine_mesh, _limb_on(anchor, scene.appearance)[1])
        if has_inset:
            left = target.size[0] - self._inset.size[0] if self.busy_side(scene) == "right" else 0
            target.framebuffer.viewport = (left, 0, *self._inset.size)
            self.fill_with(self._inset.texture)
        target.framebuffer.viewport = whole

    def _prepare_inset(self, scene: Scene, target: Target, quality: Quality) -> bool:
        """Once a level has needed the inset it keeps it, so that it does not come and go between trials."""
        if scene.props or any(limb.role == "picture" for limb in scene.limbs):
            self._inset_for = scene.hud.title
        if self._inset_for != scene.hud.title:
            self._inset_for = None
            return False
        size = (max(1, round(_INSET_SHARE * target.size[0])), max(1, round(_INSET_SHARE * target.size[1])))
        self._inset = self._inset.refitted(size, target.samples)
        super().draw_world(scene, None, self._inset, quality)
        self._inset.resolve()
        return True
