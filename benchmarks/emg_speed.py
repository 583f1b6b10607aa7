"""CPU time of one live EMG step beside LibEMG, of a calibration, and of decoding a long file.

    python benchmarks/emg_speed.py [--minutes 100] [--libemg FOLDER]

The signal is the simulated arm's: 8 channels at 1 kHz, and every fifth sample of it for 200 Hz.
LibEMG 2.0.3 is installed with uv into FOLDER if it is not there yet.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from intent.calibration.schedule import USUAL_MOVEMENTS, full_schedule, labels_of
from intent.emg.decoder import EmgDecoder
from intent.emg.learner import EmgLearner
from intent.emg.windows import step_samples, window_samples
from intent.simulation.emg import RATE_HZ, SimulatedEmg
from intent.simulation.person import SimulatedPerson
from intent.sources.source import Samples
from intent.tables.writing import table_writer

ROUNDS = 7
TWO_MINUTES_S = 120


def simulated_calibration():
    person, steps = SimulatedPerson(), full_schedule(USUAL_MOVEMENTS, 4)[: TWO_MINUTES_S // 3]
    arm, runs = SimulatedEmg(person), []
    starts_s = np.cumsum([0, *(step.duration_s for step in steps)])
    for start_s, step in zip(starts_s, steps, strict=False):
        person.hear(step.prompt, start_s)
        runs += arm.read(start_s + step.duration_s - 1 / RATE_HZ)
    samples = Samples(np.concatenate([run.time_s for run in runs]), np.vstack([run.values for run in runs]))
    return samples, labels_of(list(zip(starts_s, steps, strict=False)))


def libemg_python(folder):
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        subprocess.run(["uv", "venv", "-q", "--python", "3.11", folder], check=True)
        subprocess.run(
            ["uv", "pip", "install", "-q", "--python", python, "libemg==2.0.3", "numpy<2"], check=True
        )
    return python


def compare_steps(samples, labels, rate_hz, python, folder):
    stride = round(RATE_HZ / rate_hz)
    time_s, values = samples.time_s[::stride], samples.values[::stride]
    learner = EmgLearner(SimpleNamespace(name="sim", rate_hz=rate_hz, channels=SimulatedEmg.channels), None)
    learner.push(Samples(time_s, values))
    decoder = EmgDecoder(learner.fit(labels), rate_hz)
    step, length = step_samples(rate_hz), window_samples(rate_hz)
    chunks = [
        Samples(time_s[at : at + step], values[at : at + step].copy()) for at in range(0, 1440 * step, step)
    ]
    windows = values.reshape(-1, length, values.shape[1]).transpose(0, 2, 1).copy()
    classes = np.unique(labels.at(time_s[::length]), return_inverse=True)[1]
    np.savez(folder / "windows.npz", windows=windows, classes=classes)

    serve = f"import emg_libemg; emg_libemg.serve({str(folder / 'windows.npz')!r})"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    rounds = []
    with subprocess.Popen([python, "-B", "-c", serve], cwd=Path(__file__).parent, **pipes) as peer:
        for _ in range(ROUNDS):
            print(file=peer.stdin, flush=True)
            theirs = json.loads(peer.stdout.readline())
            start_s = time.process_time()
            count = sum(len(decoder.push(chunk)) for chunk in chunks)
            rounds.append([1e6 * (time.process_time() - start_s) / count, theirs["HTD"], theirs["LS4"]])
    ours, default, ls4 = np.median(rounds, axis=0)
    print(
        f"One step at {rate_hz:.0f} Hz: {ours:.0f} µs; "
        f"LibEMG's default {default:.0f} µs ({default / ours:.1f}×), its LS4 {ls4:.0f} µs ({ls4 / ours:.1f}×)"
    )


def write_recording(path, samples, copies, labels=None):
    channels = dict(zip(SimulatedEmg.channels, samples.values.T.round(2), strict=True))
    cues = {"label": labels.at(samples.time_s)} if labels else {}
    with table_writer(path) as write:
        for copy in range(copies):
            write({"time_s": (samples.time_s + copy * TWO_MINUTES_S).round(3), **channels, **cues})


def run(folder, *words):
    """Return a whole command's CPU seconds and peak megabytes."""
    command = subprocess.Popen([sys.executable, "-m", "game", *words], cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"mirrorhand {words[0]} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=int, default=20, help="of the long file")
    parser.add_argument("--libemg", type=Path, default=Path(tempfile.gettempdir()) / "mirrorhand-libemg")
    arguments = parser.parse_args()
    samples, labels = simulated_calibration()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_recording(folder / "train.csv", samples, 1, labels)
        cpu_s = np.median([run(folder, "calibrate", "emg:train.csv", "-o", "arm.model")[0] for _ in range(3)])
        print(f"`calibrate` on two minutes, start-up and signal check included: {cpu_s:.2f} s")
        copies = max(1, arguments.minutes * 60 // TWO_MINUTES_S)
        write_recording(folder / "long.csv", samples, copies)
        cpu_s, peak_mb = run(folder, "decode", "emg:long.csv", "--model", "arm.model", "-o", "decoded.csv")
        length_s = copies * TWO_MINUTES_S
        print(f"`decode` on {length_s // 60} minutes: {length_s / cpu_s:.0f}× real time, {peak_mb:.0f} MB")
        for rate_hz in (200.0, RATE_HZ):
            compare_steps(samples, labels, rate_hz, libemg_python(arguments.libemg.resolve()), folder)


if __name__ == "__main__":
    main()
