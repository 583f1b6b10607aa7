"""Every command's time and peak memory, on an input of the usual size and on one ten times that.

    python benchmarks/commands.py [WORD...]        # only the rows whose names hold one of the words

The inputs are made here, from a simulated person that nothing was tuned on. Linux or macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from game.render.headless import HeadlessView
from game.scene import Limb, Scene
from intent.calibration.schedule import USUAL_MOVEMENTS, full_schedule, labels_of
from intent.hand.movements import pose_of
from intent.simulation.emg import SimulatedEmg
from intent.simulation.person import SimulatedPerson
from intent.simulation.tags import RATE_HZ, SimulatedCamera
from intent.tables.writing import write_table

SEED = 77
SCALES = (1, 10)
# A child's peak memory starts from its parent's size, so a bare interpreter stands in between.
MEASURER = (
    "import os, subprocess, sys; child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "_, status, used = os.wait4(child.pid, 0); print(used.ru_maxrss); sys.exit(bool(status))"
)
ONE_SIZE = {
    "help": "--help",
    "levels": "levels",
    "doctor": "doctor",
    "tags sheet": "tags sheet -o sheet.pdf",
    "demo, EMG, no window": "demo --headless",
    "demo, tags, no window": "demo --headless --input tags",
}
TWO_SIZES = {
    "calibrate EMG (2 min)": "calibrate emg:arm.csv -o emg.model",
    "calibrate EMG, synergy": "calibrate emg:arm.csv --method synergy -o synergy.model",
    "synergies": "synergies synergy.model -o synergies.png",
    "decode EMG": "decode emg:arm.csv --model emg.model -o decoded.csv",
    "evaluate EMG": "evaluate emg:arm.csv",
    "play follow, EMG": "play follow --input emg:arm.csv --model emg.model --headless",
    "record EMG from a file": "record emg:arm.csv -o copy.csv",
    "calibrate tags (40 s)": "calibrate tags:arm.avi --cues cues.csv -o tags.model",
    "decode tags": "decode tags:arm.avi --model tags.model -o tags.csv",
    "tags find": "tags find arm.avi -o found.csv",
    "decode camera (10 s)": "decode camera:hand.avi -o angles.csv",
    "decode camera, direct": "decode camera:hand.avi --method direct -o direct.csv",
    "range, camera": "range camera:hand.avi -o range.csv",
    "score (300 trials)": "score trials.csv --reference reference.csv -o scores.csv",
    "compare": "compare reference.csv trials.csv -o cells.csv",
}


def performed(source_type, movements, repetitions):
    """Return a simulated source's items over a calibration, lazily, and the calibration's labels."""
    steps = full_schedule(movements, repetitions)
    starts_s = np.cumsum([0, *(step.duration_s for step in steps)])
    person = SimulatedPerson(SEED)
    source = source_type(person)

    def items():
        for start_s, step in zip(starts_s, steps, strict=False):
            person.hear(step.prompt, start_s)
            yield from source.read(start_s + step.duration_s - 1e-3)

    return items(), labels_of(list(zip(starts_s, steps, strict=False)))


def write_video(path, pictures, rate_hz):
    writer = None
    for picture in pictures:
        writer = writer or cv2.VideoWriter(
            str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate_hz, picture.shape[1::-1]
        )
        writer.write(picture)
    writer.release()


def write_trials(path, people, random):
    joints = ("shoulder_flex", "elbow_flex", "wrist_flex", "trunk_flex")
    parts = []
    for person, task, trial in np.ndindex(people, 5, 6):
        share = np.linspace(0, 1, random.integers(150, 300))[:, None]
        angles = random.normal([60, 40 + 5 * task, 20, 5], 3) * np.sin(np.pi * share) ** 2
        names = np.tile([person, task, trial], (len(share), 1))
        parts.append(np.hstack([names, np.arange(len(share))[:, None] / 100, angles]))
    columns = ("person", "task", "trial", "time_s", *joints)
    write_table(path, dict(zip(columns, np.vstack(parts).round(3).T, strict=True)))


def make_inputs(folder, scale):
    items, labels = performed(SimulatedEmg, USUAL_MOVEMENTS, 3 * scale)
    values = np.vstack([samples.values for samples in items]).round(1)
    time_s = np.arange(len(values)) / SimulatedEmg.rate_hz
    channels = dict(zip(SimulatedEmg.channels, values.T, strict=True))
    write_table(folder / "arm.csv", {"time_s": time_s, **channels, "label": labels.at(time_s)})

    frames, labels = performed(SimulatedCamera, ("open", "close"), 3 * scale)
    write_video(folder / "arm.avi", (frame.image for frame in frames), RATE_HZ)
    time_s = np.arange(0, labels.time_s[-1], 1 / RATE_HZ)
    write_table(folder / "cues.csv", {"time_s": time_s, "label": labels.at(time_s)})

    cycle = []
    with closing(HeadlessView()) as view:
        for amount in np.sin(np.linspace(0, np.pi, 30)) ** 2:
            view.draw(Scene((Limb(pose_of({"open": 1 - amount, "close": amount})),)))
            cycle.append(view.image()[..., ::-1].copy())
    write_video(folder / "hand.avi", cycle * 10 * scale, 30)

    for number, name in enumerate(("trials.csv", "reference.csv")):
        write_trials(folder / name, 10 * scale, np.random.default_rng([SEED, number]))


def measure(words, folder, runs=1):
    """Return the best wall time of a Python command line, and its peak memory, as table cells."""
    times_s = []
    for _ in range(runs):
        began_s = time.perf_counter()
        command = [sys.executable, "-S", "-c", MEASURER, sys.executable, *words]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        times_s.append(time.perf_counter() - began_s)
        if done.returncode:
            return f"failed: {done.stderr.strip().splitlines()[-1]}"
    return f"{min(times_s):6.2f} s {int(done.stdout) / 2 ** (20 if sys.platform == 'darwin' else 10):5.0f} MB"


def main():
    def chosen(rows):
        return {
            name: words for name, words in rows.items() if any(word in name for word in sys.argv[1:] or [""])
        }

    with tempfile.TemporaryDirectory() as name:
        os.environ.setdefault("MIRRORHAND_HOME", name)
        print(f"{'import numpy':26}", measure(["-c", "import numpy"], name, runs=5))
        for title, words in chosen(ONE_SIZE).items():
            print(f"{title:26}", measure(["-m", "game", *words.split()], name, runs=2), flush=True)
        folders = [Path(name, str(scale)) for scale in SCALES]
        for folder, scale in zip(folders, SCALES, strict=True):
            folder.mkdir()
            make_inputs(folder, scale)
        measure(["-m", "game", "models"], name)
        print(f"\n{'':26} {'usual size':>17}   {'ten times that':>17}")
        for title, words in chosen(TWO_SIZES).items():
            cells = [measure(["-m", "game", *words.split()], folder) for folder in folders]
            print(f"{title:26}", "   ".join(cells), flush=True)


if __name__ == "__main__":
    main()
