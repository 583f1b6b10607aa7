import os
import subprocess
import sys
import wave
from pathlib import Path
from typing import get_args

import cv2
import numpy as np
import pytest

from game.places import shipped
from game.scene import Sound

ROOT = Path(__file__).resolve().parents[3]
OPEN_A_WINDOW = """
import sys
from pathlib import Path
import numpy as np, pygame
from game.render.canvas import save_png
from game.render.screen import WindowView
from game.scene import Hud, Limb, Panel, Scene
from intent.hand.joints import REST_POSE

view = WindowView()
view.window.size = (700, 500)
scene = Scene((Limb(REST_POSE),), hud=Hud(panel=Panel("Which?", options=("This", "That"), place="bottom")))
for _ in range(3):
    pygame.event.pump()
    view.draw(scene)
view.play(["go"])
view.canvas.draw(scene, None, view.canvas.context.screen, (700, 500), view.governor.quality)
pixels = view.canvas.context.screen.read((0, 0, 700, 500))
save_png(np.frombuffer(pixels, np.uint8).reshape(500, 700, 3)[::-1], Path(sys.argv[1], "window.png"))
print(view.window.title, view.option_at((250, 435)), view.option_at((450, 435)))
view.screenshot(Path(sys.argv[1], "é shot.png"))
view.toggle_full_screen()
view.draw(scene)
view.close()
"""


def test_a_resized_window_shows_the_scene_and_is_silent_with_no_sound_card(display, tmp_path):
    environment = os.environ | {"DISPLAY": display, "SDL_AUDIODRIVER": "alsa", "AUDIODEV": "no-such-card"}
    done = subprocess.run(
        [sys.executable, "-c", OPEN_A_WINDOW, tmp_path],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (done.stdout.split(), done.stderr) == (["mirrorhand", "0", "1"], "")
    window, shot = (
        cv2.imdecode(np.fromfile(tmp_path / name, np.uint8), 1) for name in ("window.png", "é shot.png")
    )
    assert shot.shape == (500, 700, 3)
    assert cv2.absdiff(window, shot).mean() < 2


def test_with_no_display_the_message_says_what_to_do(mirrorhand):
    done = mirrorhand("play", fails=True, env={"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_VIDEODRIVER": ""})
    assert "--headless" in done.stderr
    assert len(done.stderr.splitlines()) <= 2


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux packages")
def test_with_no_opengl_the_message_names_the_packages(mirrorhand):
    words = ("play", "imagine", "--headless", "--screenshot", "hand.png")
    done = mirrorhand(*words, fails=True, env={"GLCONTEXT_LINUX_LIBEGL": "libmissing.so"})
    assert "libegl1" in done.stderr


def test_with_no_vr_runtime_the_message_offers_the_screen(mirrorhand, display, tmp_path):
    environment = {"DISPLAY": display, "XR_RUNTIME_JSON": str(tmp_path / "none.json")}
    done = mirrorhand("play", "--view", "vr", fails=True, env=environment)
    assert "--view screen" in done.stderr
    assert len(done.stderr.splitlines()) <= 2


@pytest.mark.parametrize("name", get_args(Sound))
def test_every_sound_is_short_and_soft_and_has_no_click(name):
    with wave.open(str(shipped("assets") / "sounds" / f"{name}.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
        assert len(samples) / file.getframerate() < 2.5
    assert 0.1 < np.abs(samples).max() < 0.35
    assert np.abs(samples[[0, 1, -2, -1]]).max() < 0.01
