"""How closely and how steadily AR holds the limb on a simulated stump, in pixels of a 1280×720 picture.

python benchmarks/render_anchor.py
"""

import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from game.render.anchor import AnchorFinder
from tests.game.render import stump_video as video

FRAMES = 120
SETTLING_FRAMES = 15
PLACES_M = {"anchor": (0.0, 0.0, 0.0), "wrist": (0.035, 0.0, -0.14), "fingertip": (0.035, 0.0, -0.33)}


def follow(tags: dict, sway: float, distance_m: float) -> tuple[np.ndarray, np.ndarray, float]:
    """Return (frames, places, 2) drawn and true pixels, and the CPU milliseconds a frame."""
    finder, drawn, true, spent_s = AnchorFinder(), [], [], []
    places_m = np.array(list(PLACES_M.values()))
    # The stickers' anchor is the middle of their corners, a little under the top of the skin.
    centre_m = np.mean(list(tags.values()), axis=(0, 1))
    for number in range(FRAMES):
        pose = video.stump_pose(number / video.RATE_HZ, sway, distance_m)
        frame = video.frame_of(number / video.RATE_HZ, pose, tags)
        began_s = time.process_time()
        anchor = finder.find(frame)
        spent_s.append(time.process_time() - began_s)
        drawn.append(video.pixels_of(places_m, anchor.to_camera, anchor.lens.matrix))
        true.append(video.pixels_of(places_m + centre_m, pose))
    return (
        np.array(drawn)[SETTLING_FRAMES:],
        np.array(true)[SETTLING_FRAMES:],
        1000 * float(np.median(spent_s)),
    )


def main() -> None:
    for name, tags, distance_m in (
        ("marker", video.MARKER, 0.55),
        ("marker", video.MARKER, 0.9),
        ("stickers", video.STICKERS, 0.35),
        ("stickers", video.STICKERS, 0.55),
    ):
        drawn, true, cpu_ms = follow(tags, 1.0, distance_m)
        errors = np.linalg.norm(drawn - true, axis=-1)
        still = follow(tags, 0.0, distance_m)[0]
        jitter = np.sqrt(still.var(axis=0).sum(axis=-1))
        print(f"{name} at {distance_m} m, {cpu_ms:.1f} ms of CPU a frame")
        for place, error, shake in zip(PLACES_M, errors.T, jitter, strict=True):
            print(f"  {place:10} error {error.mean():5.2f}, at worst {error.max():5.2f}; jitter {shake:.3f}")


if __name__ == "__main__":
    main()
