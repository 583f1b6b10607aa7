"""Draw the pictures of the game that the README and docs/views.md show.

python scripts/make_pictures.py
"""

import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from PIL import Image

from game.exercises.level import load_level
from game.render.ar import ArCanvas
from game.render.headless import HeadlessView
from game.scene import Appearance, Hud, Limb, Scene
from game.words import movement_instruction
from intent.hand.movements import pose_of
from tests.game.exercises.playing import STEP_S
from tests.game.render import stump_video
from tests.game.render.playthrough import scenes_of

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
CLIPS_S = {"open-close": (0.0, 1.6), "pour": (2.2, 8.0), "river": (1.5, 4.5)}
TICKS_A_FRAME = 2
GRIPS = ("open", "close", "pinch", "tripod", "key_grip", "point", "thumb_up", "supination")


def drawn(view: HeadlessView, scene: Scene) -> np.ndarray:
    view.draw(scene)
    return view.image()


def animation() -> None:
    frames = []
    with closing(HeadlessView((720, 405))) as view:
        for name, (start_s, end_s) in CLIPS_S.items():
            scenes = islice(
                scenes_of(load_level(name)), round(start_s / STEP_S), round(end_s / STEP_S), TICKS_A_FRAME
            )
            frames += [Image.fromarray(drawn(view, scene)) for scene in scenes]
    duration_ms = round(1000 * STEP_S * TICKS_A_FRAME)
    frames[0].save(
        FOLDER / "play.webp", save_all=True, append_images=frames[1:], duration=duration_ms, quality=80
    )


def stills() -> None:
    with closing(HeadlessView()) as view:
        Image.fromarray(drawn(view, next(islice(scenes_of(load_level("egg")), 24, None)))).save(
            FOLDER / "game.jpg", quality=90
        )
    with closing(HeadlessView((800, 450))) as view:
        tones = np.linspace(0, 1, len(GRIPS))
        scenes = (
            Scene((Limb(pose_of({grip: 1})),), appearance=Appearance(skin_tone=tone))
            for grip, tone in zip(GRIPS, tones, strict=True)
        )
        tiles = [drawn(view, scene)[70:350, 230:570] for scene in scenes]
        Image.fromarray(np.vstack([np.hstack(tiles[:4]), np.hstack(tiles[4:])])).save(
            FOLDER / "grips.jpg", quality=90
        )
    with closing(HeadlessView((800, 450), ArCanvas)) as view:
        scene = Scene((Limb(pose_of({"open": 0.8})),), hud=Hud(instruction=movement_instruction("open")))
        view.draw(scene, stump_video.frame_of(0.0, stump_video.stump_pose(0.0), stump_video.MARKER))
        Image.fromarray(view.image()).save(FOLDER / "ar.jpg", quality=85)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    stills()
    animation()
