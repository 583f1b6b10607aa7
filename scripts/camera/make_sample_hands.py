"""Make assets/sample_hands.jpg, the renders that set the landmark network's integer ranges.

python -m scripts.camera.make_sample_hands
"""

import cv2
import numpy as np

from intent.camera.landmarks import SIDE_PX, region_around
from scripts.camera import rooms
from scripts.camera.poses import random_pose
from scripts.camera.shots import random_shot
from scripts.camera.studio import ASSETS, Studio

COUNT = 16
RENDER_PX = 320

if __name__ == "__main__":
    random = np.random.default_rng(0)
    studio = Studio(RENDER_PX)
    renders = [studio.draw(random_shot(random, random_pose(random, "everyday"))) for _ in range(COUNT)]
    crops = [
        region_around(render.points_px).cut(render.over(rooms.room(random, RENDER_PX, RENDER_PX)), SIDE_PX)
        for render in renders
    ]
    cv2.imwrite(str(ASSETS / "sample_hands.jpg"), np.vstack(crops), [cv2.IMWRITE_JPEG_QUALITY, 85])
