"""Plays in Monado's simulated headset, checks it, and saves pictures. try_vr_on_monado.sh runs it."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pygame

from game.render.canvas import save_png
from game.render.opening import open_view
from game.render.stereo import StereoPainter
from game.scene import Appearance, Gauge, Hud, Limb, Scene
from intent.errors import UserError
from intent.hand.movements import pose_of

FRAMES = 25
PATIENCE_S = 120
SIMULATION = {
    "SIMULATED_ENABLE": "1",
    "SIMULATED_LEFT": "simple",
    "SIMULATED_RIGHT": "simple",
    "XRT_NO_STDIN": "1",
    "XRT_COMPOSITOR_FORCE_XCB": "1",
    "VK_ICD_FILENAMES": str(next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))),
}
SCENE = Scene(
    (Limb(pose_of({"open": 0.6})), Limb(pose_of({"close": 1.0}), "ghost")),
    hud=Hud("Open and close", "1 of 6", "Close your hand", ring=0.4, gauges=(Gauge("Effort", 0.5),)),
    appearance=Appearance(),
)


def check(passed: bool, claim: str) -> None:
    print(f"{'ok' if passed else 'FAILED'}: {claim}", flush=True)
    if not passed:
        raise SystemExit(1)


def record_frames() -> list:
    """Note the tracking and both eyes' pictures of each frame that the view hands to the runtime."""
    frames, draw = [], StereoPainter.draw

    def recording(painter, scene, picture, tracking, outputs) -> None:
        draw(painter, scene, picture, tracking, outputs)
        eyes = [np.frombuffer(each.read(), np.uint8).reshape(each.height, -1, 3)[::-1] for each in outputs]
        frames.append((tracking, eyes))

    StereoPainter.draw = recording
    return frames


def play(folder: Path, service: subprocess.Popen) -> None:
    frames, view = record_frames(), open_view("vr", headless=False)
    deadline_s = time.monotonic() + PATIENCE_S
    while len(frames) < FRAMES and time.monotonic() < deadline_s:
        pygame.event.pump()
        view.draw(SCENE)
    check(len(frames) == FRAMES, f"the runtime took {FRAMES} stereo frames")
    (first, _), (last, (left, right)) = frames[0], frames[-1]
    save_png(np.hstack([left, right]), folder / "eyes.png")
    subprocess.run(["xwd", "-root", "-silent", "-out", folder / "desktop.xwd"], check=True)
    check(left.std() > 20 and not np.array_equal(left, right), "each eye has a picture of its own")
    check(not np.allclose(first.eyes[0].pose, last.eyes[0].pose), "the head is tracked")
    check(set(last.controllers) == {"left", "right"}, "both controllers are tracked")
    view.recentre()
    view.draw(SCENE)
    check(len(frames) == FRAMES + 1, "drawing goes on after recentring")

    service.kill()
    service.wait()
    for _ in range(3):
        view.draw(SCENE)
    pauses = [event for event in pygame.event.get(pygame.KEYDOWN) if event.key == pygame.K_p]
    check(bool(pauses), "losing the runtime pauses the game, which goes on in the window")
    view.close()


def main(folder: Path) -> None:
    os.environ |= SIMULATION
    try:
        open_view("vr", headless=False)
        check(False, "with no runtime there is a message")
    except UserError as error:
        check(True, f"with no runtime there is a message: {error}")

    with (
        (folder / "monado.log").open("w") as log,
        subprocess.Popen("monado-service", stdout=log, stderr=log) as service,
    ):
        try:
            deadline_s = time.monotonic() + PATIENCE_S
            while not Path(os.environ["XDG_RUNTIME_DIR"], "monado_comp_ipc").exists():
                if service.poll() is not None or time.monotonic() > deadline_s:
                    check(False, "Monado starts")
                time.sleep(0.1)
            play(folder, service)
        finally:
            service.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
