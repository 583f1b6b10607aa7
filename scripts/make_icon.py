"""Draw assets/icon.png and icon.ico: the game's own hand, open, on a rounded tile.

python scripts/make_icon.py
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial.transform import Rotation

from game.render.headless import windowless_context
from game.render.opengl import Target
from game.render.sketch import ACCENT
from game.render.stage import Stage
from game.render.viewpoints import Shot, eye_for, light_for
from game.scene import Limb, Scene
from intent.hand.movements import pose_of
from intent.messages import Placement

ASSETS = Path(__file__).resolve().parents[1] / "assets"
DRAWN_PX, ICON_PX = 1024, 256
SHOT = Shot((0.016, 0.082, 0.0), distance_m=0.8, yaw_deg=0, pitch_deg=0, field_deg=12, lit_m=0.5)


def main() -> None:
    context = windowless_context()
    stage, film = Stage(context), Target(context, (DRAWN_PX, DRAWN_PX))
    palm_to_viewer = Rotation.from_euler("xy", (90, 90), degrees=True).as_quat()
    hand = Limb(pose_of({"open": 0.8}), placement=Placement((0.0, 0.0, 0.0), tuple(palm_to_viewer)))
    cast = stage.light(Scene((hand,)), light_for(SHOT))
    film.framebuffer.use()
    film.framebuffer.clear(*ACCENT)
    stage.draw(cast, eye_for(SHOT, "right", 1.0), None, fine=True)

    icon = Image.fromarray(np.frombuffer(film.resolved.read(), np.uint8).reshape(DRAWN_PX, -1, 3)[::-1])
    tile = Image.new("L", icon.size)
    ImageDraw.Draw(tile).rounded_rectangle((0, 0, DRAWN_PX - 1, DRAWN_PX - 1), DRAWN_PX // 5, fill=255)
    icon.putalpha(tile)
    icon = icon.resize((ICON_PX, ICON_PX), Image.Resampling.LANCZOS)
    for suffix in ("png", "ico"):
        icon.save(ASSETS / f"icon.{suffix}")


if __name__ == "__main__":
    main()
