"""A small picture of the pose to match. The ghost shows how far off that is, but less well what it is."""

import moderngl

from game.render.hud_layout import TARGET_SIDE
from game.render.opengl import Size, Target
from game.render.sketch import Sketch
from game.render.stage import Stage
from game.render.viewpoints import SHOTS, Shot, eye_for, light_for
from game.scene import Limb, Scene
from intent.hand.joints import JOINT_INDEX, REST_POSE
from intent.hand.kinematics import KNUCKLES, landmarks

_GROUND = (0.80, 0.87, 0.86)
_SAMPLES = 4
_ELBOW = JOINT_INDEX["elbow_flex"]


def _hand_to_match(scene: Scene) -> Limb | None:
    """A faint ghost only shows what is coming, and one that bends the elbow is plain enough from afar."""
    for limb in scene.limbs:
        hand_alone = scene.framing == "arm" and limb.pose[_ELBOW] == REST_POSE[_ELBOW]
        if limb.role == "ghost" and limb.opacity == 1 and (scene.framing == "hand" or hand_alone):
            return limb
    return None


class TargetPicture:
    def __init__(self, context: moderngl.Context, stage: Stage) -> None:
        self._stage = stage
        self._target = Target(context, (1, 1))
        self._shown: tuple[object, ...] = ()

    def of(self, scene: Scene, size: Size) -> moderngl.Texture | None:
        """Return the picture, if there is a hand's pose to match now. It is kept until that changes."""
        ghost = _hand_to_match(scene)
        if ghost is None:
            return None
        side_px = max(1, round(TARGET_SIDE * Sketch.filling(size).scale))
        if self._shown != (wanted := (ghost.pose.tobytes(), scene.appearance, side_px)):
            self._shown = wanted
            pose = ghost.pose.copy()
            pose[_ELBOW] = REST_POSE[_ELBOW]
            points_m = landmarks(pose) * scene.appearance.size
            x, y, z = 0.5 * points_m[list(KNUCKLES)].mean(axis=0) + 0.4 * points_m.mean(axis=0)
            shot = Shot((x, y, z), 0.6 * scene.appearance.size, SHOTS["hand"].yaw_deg, 52, 14, 0.45)
            cast = self._stage.light(Scene((Limb(pose),), appearance=scene.appearance), light_for(shot))
            self._target = self._target.refitted((side_px, side_px), _SAMPLES)
            self._target.framebuffer.use()
            self._target.framebuffer.clear(*_GROUND)
            self._stage.draw(cast, eye_for(shot, scene.appearance.side, 1.0), None, fine=False)
            self._target.resolve()
        return self._target.texture
