"""Both camera methods on new renders of our arm: by kind of pose, by skin tone and by light. All simulated.

    python benchmarks/camera_renders.py [PICTURES_PER_ROW]

Each picture is judged alone, from the palm finder on, as a photo would be.
"""

import sys
from dataclasses import replace

import cv2
import numpy as np

from game.places import networks_folder, shipped
from intent.camera.angles import FINGER_JOINTS, TURN, AngleMeter
from intent.camera.direct import DirectMeter
from intent.camera.following import hand_in_photo
from intent.camera.forearm import turn_deg
from intent.camera.methods import SEEN_ABOVE
from intent.camera.search import HandSearch
from scripts.camera import rooms
from scripts.camera.poses import random_pose
from scripts.camera.shots import frontal_shot, random_look, random_shot
from scripts.camera.studio import Studio

SIDE_PX = 512
"""As in the paper."""
FINGERS = FINGER_JOINTS.ravel()


class Trial:
    def __init__(self) -> None:
        self.studio, self.search = Studio(SIDE_PX), HandSearch(networks_folder(), shipped("assets"))
        self.meters = {"landmarks": AngleMeter(shipped("assets")), "direct": DirectMeter(shipped("assets"))}

    def pictures(self, family, shoot, count, tone=None, light=None):
        """Yield renders, in a room and then through a camera: varied, or else of one tone in one light."""
        random = np.random.default_rng(2**40)  # Training seeds are below 2**32.
        for _ in range(count):
            shot = shoot(random, random_pose(random, family))
            render = self.studio.draw(shot if tone is None else replace(shot, look=random_look(random, tone)))
            image = render.over(rooms.room(random, SIDE_PX, SIDE_PX))
            if light is None:
                yield render, image, rooms.through_webcam(random, image)
            else:
                yield render, image, rooms.with_noise(random, cv2.convertScaleAbs(image, alpha=light), 2.0)

    def errors(self, *kind, **conditions) -> dict[str, np.ndarray]:
        """Return, for each picture in which the hand was found, each method's errors and what was seen."""
        rows = {name: [] for name in (*self.meters, "seen", "direct seen")}
        for render, _, image in self.pictures(*kind, **conditions):
            if hand := hand_in_photo(self.search, image, "right"):
                truth = render.shot.pose.copy()
                truth[TURN] = np.clip(turn_deg(*render.forearm), -90, 90)
                measures = {name: meter.measure(image, hand) for name, meter in self.meters.items()}
                for name, measure in measures.items():
                    rows[name].append(np.abs(measure.pose - truth))
                rows["seen"].append(measures["landmarks"].seen >= SEEN_ABOVE)
                rows["direct seen"].append(measures["direct"].seen >= SEEN_ABOVE)
        return {name: np.array(values) for name, values in rows.items()}

    def row(self, title: str, family: str, shoot, count: int, **conditions) -> dict[str, np.ndarray]:
        errors = self.errors(family, shoot, count, **conditions)
        means = "".join(f"{errors[name][:, FINGERS].mean():10.1f}°" for name in self.meters)
        seen = errors["direct seen"]
        on_seen = f"{errors['direct'][seen].mean():10.1f}° of {seen[:, FINGERS].mean():.0%}"
        print(f"{title:36}{len(seen) / count:6.0%}{means}{on_seen}", flush=True)
        return errors


def papers_test(trial: Trial, count: int) -> None:
    """The hand's place is known, as it is for the paper's fixed camera, so no picture is left out."""
    look, rows = trial.meters["direct"].look, []
    for render, *images in trial.pictures("paper", frontal_shot, count):
        truth = render.shot.pose[FINGER_JOINTS]
        rows.append([look(image, render.points_px, "right").angles_deg - truth for image in images])
    for name, off in zip(("perfect camera", "poor camera"), np.abs(np.swapaxes(rows, 0, 1)), strict=True):
        print(
            f"direct, the paper's test, {name}: {off.mean():.2f}° (standard error "
            f"{off.mean(axis=(1, 2)).std() / count**0.5:.2f}°), RMS {np.sqrt(np.mean(off**2)):.2f}°; "
            f"knuckle, middle and last joint {off.mean(axis=(0, 1)).round(1)}"
        )


def main(count: int) -> None:
    cv2.setNumThreads(1)
    trial = Trial()
    papers_test(trial, 20 * count)
    print(f"\n{'Finger angles':36}{'found':>6}{'landmarks':>11}{'direct':>11}  on joints it takes as seen")
    for family in ("paper", "everyday", "stiff", "unusual"):
        trial.row(f"{family} poses, palm to camera", family, frontal_shot, 2 * count)
    errors = trial.row("everyday poses, any view", "everyday", random_shot, 4 * count)
    for tone in (0.0, 0.5, 1.0):
        for light in (1.0, 0.4, 0.15):
            trial.row(
                f"skin tone {tone}, light {light:.0%}",
                "everyday",
                frontal_shot,
                count,
                tone=tone,
                light=light,
            )
    print("\nlandmarks, everyday poses, any view")
    parts = {
        "fingers": FINGERS,
        "thumb": slice(4),
        "wrist flexion": [20],
        "wrist deviation": [21],
        "forearm": [TURN],
    }
    for part, joints in parts.items():
        off, seen = errors["landmarks"][:, joints], errors["seen"][:, joints]
        hidden = f"{off[~seen].mean():.1f}°" if not seen.all() else "none"
        print(
            f"{part:16} seen {seen.mean():4.0%}, error {off[seen].mean():4.1f}° "
            f"(median {np.median(off[seen]):.1f}°); hidden: {hidden}"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50)
