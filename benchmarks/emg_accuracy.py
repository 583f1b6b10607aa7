"""EMG decoding on eight public data sets; docs/emg.md names them and gives the protocol.

    python benchmarks/emg_accuracy.py [TASK...] [--method synergy] [--data FOLDER]

FOLDER has a folder for each set, with one .npz a person: `emg` (samples, channels), `scale`, `fs`, `classes`
(rest first), and for each sample `label`, `rep`, `session`, `segment`, and in Ninapro the glove's `target`.
Defaults were tuned on the first, third, fifth… person of each set; the others are reported apart.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from intent.calibration.cues import Amounts, Labels
from intent.emg.cueing import lesson_from
from intent.emg.decoder import EmgDecoder
from intent.emg.evaluation import after_onset
from intent.emg.held_out import hold_out, repetition_count
from intent.emg.learner import EmgLearner
from intent.sources.source import Samples

# The set; sessions and repetitions below these numbers calibrate; seconds unscored after each prompt.
TASKS = {
    "sessions": ("myo_sessions", 1, None, 0.0),
    "one_rep": ("myo_sessions", 1, 1, 0.0),
    "shift": ("myo_shift", 1, None, 0.0),
    "stream": ("myo_stream", 1, None, 1.0),
    "fingers": ("myo_fingers", None, 3, 0.3),
    "ninapro": ("ninapro_fingers", None, 6, 0.3),
    "grips": ("biopatrec_grips", None, 2, 1.0),
    "effort": ("effort_levels", 1, None, 0.0),
    "long_term": ("long_term", 3, None, 0.0),
    "glove": ("ninapro_fingers", None, 6, 0.0),
    "onset": ("myo_stream", 1, None, 0.0),
}
FINGER_FLEXIONS = [1, 2, 4, 5, 7, 8, 11, 12, 15, 16]
DIRECTIONS = ["rest", "wrist_flexion", "wrist_extension", "radial_deviation", "ulnar_deviation"]


def excerpt(person, wanted, gap_between):
    """Return the wanted samples on a new clock, and the index at which each unbroken piece of them starts."""
    index = np.flatnonzero(wanted)
    pieces = np.flatnonzero(
        (np.diff(index, prepend=-2) > 1) | (np.diff(person["segment"][index], prepend=-1) != 0)
    )
    jumps = np.zeros(len(index))
    jumps[pieces if gap_between == "pieces" else np.diff(person["session"][index], prepend=-1) != 0] = 2.0
    time_s = np.arange(len(index)) / person["fs"] + jumps.cumsum()
    return Samples(time_s, person["emg"][index] * float(person["scale"])), pieces


def classified(truth, decided, since_s, trials, unscored_s):
    scored = since_s >= unscored_s
    errors = {label: np.mean(decided[scored & (truth == label)] != label) for label in np.unique(truth)}
    hits = (decided == truth) & (truth != "rest")
    waits_s = [since_s[hits & (trials == trial)].min() for trial in np.unique(trials[hits])]
    return {
        "error %": 100 * np.mean(list(errors.values())),
        "moves at rest %": 100 * errors["rest"],
        "wait ms": 1000 * np.median(waits_s),
    }


def onsets(learner, labels, method):
    lesson = lesson_from(learner.recording(), labels)
    curve = after_onset(hold_out(method or "pattern", lesson, repetition_count(lesson)))
    at = {time_ms: curve["time_s"].index(time_ms / 1000) for time_ms in (100, 300)}
    return {
        f"{name} at {ms} ms %": 100 * curve[name][at[ms]] for ms in at for name in ("right", "still_resting")
    }


def measure(task, method, path):
    _, sessions, repetitions, unscored_s = TASKS[task]
    person = dict(np.load(path))
    rate_hz, names = float(person["fs"]), person["classes"][person["label"]]
    calibrating = (person["session"] < (sessions or np.inf)) & (person["rep"] < (repetitions or np.inf))
    testing = person["session"] >= sessions if sessions else ~calibrating
    if task == "onset":
        calibrating &= ~np.isin(person["segment"], person["segment"][~np.isin(names, DIRECTIONS)])

    samples, _ = excerpt(person, calibrating, "pieces")
    channels = tuple(map(str, range(samples.values.shape[1])))
    learner = EmgLearner(SimpleNamespace(name=path.name, rate_hz=rate_hz, channels=channels), method)
    learner.push(samples)
    cues = Labels(samples.time_s, names[calibrating], person["rep"][calibrating].astype(int))
    if task == "onset":
        return onsets(learner, cues, method)
    if task == "glove":
        glove = person["target"][:, FINGER_FLEXIONS].astype(float)
        cues = Amounts(samples.time_s, tuple(map(str, FINGER_FLEXIONS)), glove[calibrating])
    decoder = EmgDecoder(learner.fit(cues), rate_hz)

    samples, pieces = excerpt(person, testing, "sessions")
    readings = decoder.push(samples)
    count, truth = len(samples.time_s), names[testing]
    looks = np.concatenate(
        [
            piece[round(0.2 * rate_hz) - 1 :: round(0.05 * rate_hz)]
            for piece in np.split(np.arange(count), pieces[1:])
        ]
    )
    newest = np.searchsorted([reading.time_s for reading in readings], samples.time_s[looks], "right") - 1
    if task == "glove":
        missed = np.array([list(readings[index].values.values()) for index in newest]) - glove[testing][looks]
        return {"R²": np.mean(1 - (missed**2).mean(axis=0) / glove[testing][looks].var(axis=0))}
    prompts = np.union1d(pieces, np.flatnonzero(truth[1:] != truth[:-1]) + 1)
    trials = np.searchsorted(prompts, looks, "right") - 1
    decided = np.array([readings[index].label for index in newest])
    return classified(truth[looks], decided, (looks - prompts[trials]) / rate_hz, trials, unscored_s)


def show(title, rows):
    """Print (all, tuned on, others) for each figure."""
    print(
        f"{title:10}",
        *(f"{name} {a:.3g} ({b:.3g}, {c:.3g})" for name, (a, b, c) in rows.items()),
        sep="  ",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=", ".join(TASKS))
    parser.add_argument("--method")
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared/data/emg")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        print(f"This needs the public recordings, which are not in {arguments.data}.")
        return
    print("Each figure: everyone (those tuned on, the others)")
    results = []
    with ProcessPoolExecutor(arguments.workers) as pool:
        for task in arguments.tasks or [task for task in TASKS if task != "glove" or not arguments.method]:
            people = sorted((arguments.data / TASKS[task][0]).glob("*.npz"))
            each = list(pool.map(partial(measure, task, arguments.method), people))
            halves = (each, each[::2], each[1::2] or each)
            results.append(
                {name: [np.mean([one[name] for one in half]) for half in halves] for name in each[0]}
            )
            show(task, results[-1])
    if tasks := [rows for rows in results if "error %" in rows]:
        show("mean", {name: np.mean([rows[name] for rows in tasks], axis=0) for name in tasks[0]})


if __name__ == "__main__":
    main()
