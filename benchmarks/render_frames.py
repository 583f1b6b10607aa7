"""Frames a second for every level in a real 1280×720 window, and Python's share of a frame.

    python benchmarks/render_frames.py
    xvfb-run -s "-screen 0 1280x720x24" python benchmarks/render_frames.py      (with no desktop)

A made-up hand plays each level. Python's share is the rules, the scene and all of drawing, with the calls
that only a GPU would spend time on (draw, clear and copy) left out.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import moderngl
import numpy as np
import pygame

from game.exercises.level import builtin_levels, load_level
from game.render.ar import ArCanvas
from game.render.opengl import Target
from game.render.quality import LADDER
from game.render.screen import WindowView, has_display
from game.render.stereo import EyeView, StereoPainter, Tracking
from game.render.transforms import frustum, placed
from game.scene import Scene
from tests.game.render import stump_video
from tests.game.render.playthrough import scenes_of

SETTLING_FRAMES, TIMED_FRAMES = 20, 50


def timed(scenes: Iterator[Scene], draw: Callable[[Scene], None], clock: Callable[[], float]) -> list[float]:
    times_s = [clock()]
    for scene in islice(scenes, TIMED_FRAMES):
        pygame.event.pump()
        draw(scene)
        times_s.append(clock())
    return [later - earlier for earlier, later in pairwise(times_s)]


def python_ms(draw: Callable[[Scene], None], scenes: Iterator[Scene]) -> float:
    def nothing(*_: object, **__: object) -> None:
        return None

    with (
        patch.object(moderngl.VertexArray, "render", nothing),
        patch.object(moderngl.Framebuffer, "clear", nothing),
        patch.object(moderngl.Context, "copy_framebuffer", nothing),
    ):
        return 1000 * median(timed(scenes, draw, time.thread_time))


def on_screen(view: WindowView, scene: Scene) -> None:
    view.canvas.draw(scene, None, view.canvas.context.screen, view.sdl.size_px(), view.governor.quality)


def in_stereo(view: WindowView) -> Callable[[Scene], None]:
    painter = StereoPainter(view.canvas, LADDER[1])
    eyes = [EyeView(placed((x_m, 0.0, 0.0)), frustum(-1, 1, -1, 1)) for x_m in (-0.032, 0.032)]
    outputs = [Target(view.canvas.context, (64, 64)).resolved for _ in eyes]
    return lambda scene: painter.draw(scene, None, Tracking(eyes, {}), outputs)


def augmented_reality() -> None:
    times_s = np.arange(SETTLING_FRAMES + TIMED_FRAMES) / stump_video.RATE_HZ
    pictures = iter(
        [stump_video.frame_of(each, stump_video.stump_pose(each), stump_video.MARKER) for each in times_s]
    )
    with closing(WindowView(canvas_type=ArCanvas)) as view:
        scenes = scenes_of(load_level("open-close"))
        for scene in islice(scenes, SETTLING_FRAMES):
            view.draw(scene, next(pictures))
        cpu_s = time.process_time()
        frames_s = timed(scenes, lambda scene: view.draw(scene, next(pictures)), time.perf_counter)
        cpu_ms = 1000 * (time.process_time() - cpu_s) / len(frames_s)
        print(f"AR: {len(frames_s) / sum(frames_s):.0f} frames a second, {cpu_ms:.1f} CPU ms")


def main() -> None:
    if not has_display():
        sys.exit(__doc__)
    began_s, rows = time.perf_counter(), []
    with closing(WindowView()) as view:
        view.draw(Scene())
        print(view.canvas.context.info["GL_RENDERER"], view.sdl.size_px())
        print(f"First frame {time.perf_counter() - began_s:.2f} s after asking for the window\n")
        print(f"{'level':18} frames/s  CPU ms  Python ms  quality step")
        stereo = in_stereo(view)
        for level in builtin_levels():
            scenes = scenes_of(level)
            for scene in islice(scenes, SETTLING_FRAMES):
                view.draw(scene)
            cpu_s = time.process_time()
            frames_s = timed(scenes, view.draw, time.perf_counter)
            cpu_ms = 1000 * (time.process_time() - cpu_s) / len(frames_s)
            step = LADDER.index(view.governor.quality)
            rate, share_ms = (
                len(frames_s) / sum(frames_s),
                python_ms(partial(on_screen, view), scenes_of(level)),
            )
            print(f"{level.name:18} {rate:8.0f} {cpu_ms:7.1f} {share_ms:10.2f} {step:13}")
            rows.append((rate, cpu_ms, share_ms, python_ms(stereo, scenes_of(level))))
    for name, values in zip(
        ("Frames a second", "CPU ms", "Python ms", "Python ms in stereo"),
        zip(*rows, strict=True),
        strict=True,
    ):
        print(f"{name}: least {min(values):.1f}, median {median(values):.1f}, most {max(values):.1f}")
    augmented_reality()


if __name__ == "__main__":
    main()
